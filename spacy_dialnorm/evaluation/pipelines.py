"""Runs a pipeline over a gold corpus."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..components.normalizer import DialectNormalizer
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
    def make_doc(sentence: Aligned) -> Doc:
        doc = nlp.make_doc(sentence.source)
        if dialects == Dialects.gold:
            doc._.dialect = sentence.dialect
        return doc

    normalizers = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, DialectNormalizer)]
    muted = [pipe for pipe in normalizers if pipe.use_dialect and dialects == Dialects.none]
    try:
        for pipe in muted:
            pipe.use_dialect = False
        return [from_doc(doc) for doc in nlp.pipe(map(make_doc, gold))]
    finally:
        for pipe in muted:
            pipe.use_dialect = True


def score_identification(gold: Sequence[Aligned], predicted: Sequence[Aligned]) -> dict[str, Any]:
    if not any(sentence.dialect for sentence in predicted):
        return {}
    return score_dialects((truth.dialect, guess.dialect) for truth, guess in zip(gold, predicted))
