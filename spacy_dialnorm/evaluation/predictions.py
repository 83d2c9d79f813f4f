"""Runs a pipeline over a gold corpus."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..corpus.aligned import Aligned
from ..corpus.docs import from_doc
from .measures import score_dialects


class Dialects(StrEnum):
    """What the normalizer is told."""

    predicted = "predicted"
    gold = "gold"
    none = "none"


def predict(
    nlp: Language, gold: Sequence[Aligned], dialects: Dialects = Dialects.predicted
) -> list[Aligned]:
    """What a pipeline makes of the source of each gold sentence."""
    pipes: list[Any] = [pipe for _, pipe in nlp.pipeline if dialects == Dialects.none]
    muted = [pipe for pipe in pipes if getattr(pipe, "use_dialect", False)]
    try:
        for pipe in muted:
            pipe.use_dialect = False
        given = [sentence.dialect if dialects == Dialects.gold else None for sentence in gold]
        return normalize_texts(nlp, [sentence.source for sentence in gold], given)
    finally:
        for pipe in muted:
            pipe.use_dialect = True


def normalize_texts(
    nlp: Language, texts: Iterable[str], dialects: Iterable[str | None]
) -> list[Aligned]:
    """A text whose dialect is None has it identified."""

    def make_doc(text: str, dialect: str | None) -> Doc:
        doc = nlp.make_doc(text)
        if dialect:
            doc._.dialect = dialect
        return doc

    return [from_doc(doc) for doc in nlp.pipe(map(make_doc, texts, dialects))]


def score_identification(gold: Sequence[Aligned], predicted: Sequence[Aligned]) -> dict[str, Any]:
    if not any(sentence.dialect for sentence in predicted):
        return {}
    return score_dialects((truth.dialect, guess.dialect) for truth, guess in zip(gold, predicted))
