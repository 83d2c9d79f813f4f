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


def identify_documents(
    probabilities: np.ndarray, sizes: Sequence[int], labels: Sequence[str]
) -> list[Identification]:
    """Combine the sentences' own probabilities, of which each `sizes[i]` in turn are a document.

    Rows of zeros are sentences with no words.
    """
    names = [None if label == FOREIGN else label for label in labels]
    found, start = [], 0
    for size in sizes:
        own = probabilities[start : start + size]
        start += size
        rows = (_pooled(own) if size > 1 else own).tolist()
        sentences = [names[row.index(max(row))] if any(row) else None for row in rows]
        if not any(sentences):
            found.append(Identification(None, {}, sentences))
            continue
        overall = _overall(own[list(map(bool, sentences))]).tolist() if size > 1 else rows[0]
        if None in names:
            overall[names.index(None)] = 0.0
        total = sum(overall)
        scores = {name: score / total for name, score in zip(names, overall) if name}
        found.append(Identification(names[overall.index(max(overall))], scores, sentences))
    return found


def _pooled(own: np.ndarray) -> np.ndarray:
    votes = _votes(own)
    others = _normalize(votes.sum(0) - votes)
    return own * ((1 - _STRAY) * others + _STRAY / max(own.shape[1], 1))


def _overall(own: np.ndarray) -> np.ndarray:
    return own[0] if len(own) == 1 else _normalize(_votes(own).sum(0))


def _votes(probabilities: np.ndarray) -> np.ndarray:
    """The log likelihood of each sentence under each dialect of the document."""
    return np.log((1 - _STRAY) * probabilities + _STRAY / max(probabilities.shape[1], 1))


def _normalize(logs: np.ndarray) -> np.ndarray:
    odds = np.exp(np.maximum(logs - logs.max(-1, keepdims=True, initial=-np.inf), -500))
    return odds / odds.sum(-1, keepdims=True)
