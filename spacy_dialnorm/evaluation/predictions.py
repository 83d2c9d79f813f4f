"""Runs a model over a gold corpus."""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from typing import Any

from spacy.language import Language

from ..core.texts import Result
from ..corpus.aligned import Aligned
from ..corpus.docs import from_doc, make_docs
from .measures import score_dialects

# A pipeline, or what `api.load_model` gives.
Model = Language | Callable[[Iterable[str], Iterable[str | None]], list[Result]]


class Dialects(StrEnum):
    """What the normalizer is told."""

    predicted = "predicted"
    gold = "gold"
    none = "none"


def predict(
    model: Model, gold: Sequence[Aligned], dialects: Dialects = Dialects.predicted
) -> list[Aligned]:
    """What a model makes of the source of each gold sentence.

    dialects: for `none`, a model that is no pipeline must have been loaded without `use_dialect`.
    """
    pipes = [pipe for _, pipe in getattr(model, "pipeline", ()) if dialects == Dialects.none]
    muted = [pipe for pipe in pipes if getattr(pipe, "use_dialect", False)]
    try:
        for pipe in muted:
            pipe.use_dialect = False
        given = [sentence.dialect if dialects == Dialects.gold else None for sentence in gold]
        return normalize_texts(model, [sentence.source for sentence in gold], given)
    finally:
        for pipe in muted:
            pipe.use_dialect = True


def normalize_texts(
    model: Model, texts: Iterable[str], dialects: Iterable[str | None]
) -> list[Aligned]:
    """A text whose dialect is None has it identified."""
    if isinstance(model, Language):
        return [from_doc(doc) for doc in model.pipe(make_docs(model, texts, dialects))]
    results = model(texts, dialects)
    return [Aligned(r.text, r.starts, r.pieces, r.scores, r.dialect) for r in results]


def score_identification(gold: Sequence[Aligned], predicted: Sequence[Aligned]) -> dict[str, Any]:
    """The scores of `score_dialects`, or none if no dialect was predicted."""
    if not any(sentence.dialect for sentence in predicted):
        return {}
    return score_dialects((truth.dialect, guess.dialect) for truth, guess in zip(gold, predicted))
