"""Lets the sentences of a document inform each other's dialect."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..labels import FOREIGN

# The chance that a sentence's dialect is drawn afresh, and not taken from its document.
_STRAY = 0.1


class Identification(NamedTuple):
    dialect: str | None
    scores: dict[str, float]
    sentences: list[str | None]


def identify_document(probabilities: np.ndarray, labels: Sequence[str]) -> Identification:
    """Combine the sentences' own probabilities. Rows of zeros are sentences with no words."""
    pooled = own = probabilities
    if len(own) > 1:
        votes = _votes(own)
        others = _normalize(votes.sum(0) - votes)
        pooled = own * ((1 - _STRAY) * others + _STRAY / len(labels))
    rows = pooled.tolist()
    found = [labels[row.index(best)] if (best := max(row, default=0)) else FOREIGN for row in rows]
    sentences = [None if label == FOREIGN else label for label in found]
    if not any(sentences):
        return Identification(None, {}, sentences)
    overall = rows[0]
    if len(own) > 1:
        native = own[[label is not None for label in sentences]]
        overall = (native[0] if len(native) == 1 else _normalize(_votes(native).sum(0))).tolist()
    scores = {label: score for label, score in zip(labels, overall) if label != FOREIGN}
    total = sum(scores.values())
    scores = {label: score / total for label, score in scores.items()}
    return Identification(max(scores, key=scores.__getitem__), scores, sentences)


def _votes(probabilities: np.ndarray) -> np.ndarray:
    """The log likelihood of each sentence under each dialect of the document."""
    return np.log((1 - _STRAY) * probabilities + _STRAY / max(probabilities.shape[1], 1))


def _normalize(logs: np.ndarray) -> np.ndarray:
    odds = np.exp(np.maximum(logs - logs.max(-1, keepdims=True), -500))
    return odds / odds.sum(-1, keepdims=True)
