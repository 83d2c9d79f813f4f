"""The scorers that spaCy calls."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from spacy.training import Example

from ..attributes.norms import has_norms
from ..corpus.docs import from_doc
from ..corpus.m2 import edits_for
from .measures import score_dialects, score_norms


def score_identifier(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """The accuracy of `doc._.dialect`, overall and by gold dialect."""
    return score_dialects((eg.reference._.dialect, eg.predicted._.dialect) for eg in examples)


def score_normalizer(
    examples: Iterable[Example], *, m2: Path | None = None, **_: Any
) -> dict[str, Any]:
    """The scores of the norms and the dialects. `m2` is a file of gold edits."""
    examples = [example for example in examples if has_norms(example.reference)]
    if not examples:
        return dict.fromkeys(score_norms([], []))
    gold = [from_doc(example.reference) for example in examples]
    predicted = [from_doc(example.predicted) for example in examples]
    edits = edits_for(Path(m2), [sentence.source for sentence in gold]) if m2 else None
    return score_norms(gold, predicted, edits) | score_identifier(examples)


def make_identifier_scorer() -> Callable:
    """The scorer of the identifier."""
    return score_identifier


def make_normalizer_scorer(m2: Path | None = None) -> Callable:
    """The scorer of the normalizer.

    m2: a file of gold edits for the same sentences, to use in place of the aligner's.
    """
    return partial(score_normalizer, m2=m2)
