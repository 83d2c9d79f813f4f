"""Lets the sentences of a document inform each other's dialect."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from thinc.api import NumpyOps

from ..labels import FOREIGN, LEFT_ALONE

# The chance that a sentence's dialect is drawn afresh, and not taken from its document.
_STRAY = 0.1
_STANDS_ALONE, _SHORTEST_ALONE = 0.6, 4
_softmax = NumpyOps().softmax


class Identification(NamedTuple):
    """A document's main dialect, each label's probability, and each sentence's dialect."""

    dialect: str | None
    scores: dict[str, float]
    sentences: list[str | None]


def identify_documents(
    probabilities: np.ndarray,
    sizes: Sequence[int],
    labels: Sequence[str],
    regions: Mapping[str, str] | None = None,
    lengths: Sequence[int] = (),
) -> list[Identification]:
    """Combine the sentences' own probabilities, of which each `sizes[i]` in turn are a document.

    Rows of zeros are sentences with no words. Where `regions` gives labels a region, the likeliest
    region is chosen first, and then the likeliest label in it. `lengths` has each sentence's
    number of words.
    """
    if not set(labels) - {FOREIGN}:
        return [Identification(None, {}, [None] * size) for size in sizes]
    is_native = np.array([label != FOREIGN for label in labels])
    names = [label if label != FOREIGN else None for label in labels] + [None]
    areas = np.array([(regions or {}).get(label, label) for label in labels])
    if all(size == 1 for size in sizes):
        best = _best(probabilities, areas)
        overall = probabilities
    else:
        owners = np.arange(len(sizes)).repeat(sizes)
        votes = _votes(probabilities)
        others = _softmax(_sums(votes, owners, len(sizes))[owners] - votes)
        best = _best(probabilities * ((1 - _STRAY) * others + _STRAY / len(labels)), areas)
        if lengths:
            # Neighbours must not talk a standard or foreign sentence into being respelled.
            own = probabilities * [label in LEFT_ALONE for label in labels]
            stands = (own.max(1) > _STANDS_ALONE) & (np.array(lengths) >= _SHORTEST_ALONE)
            best[stands] = own.argmax(1)[stands]
        kept = np.append(is_native, False)[best]
        owners = owners[kept]
        overall = np.where(
            np.bincount(owners, minlength=len(sizes))[:, None] == 1,
            _sums(probabilities[kept], owners, len(sizes)),
            _softmax(_sums(votes[kept], owners, len(sizes))),
        )
    overall = overall.compress(is_native, 1)
    overall /= np.maximum(overall.sum(1, keepdims=True), 1e-300)
    native, dialects = list(filter(None, names)), [names[index] for index in best.tolist()]
    main = _best(overall, areas[is_native]).tolist()
    found, start = [], 0
    for size, row, index in zip(sizes, overall.tolist(), main):
        sentences = dialects[start : start + size]
        start += size
        if any(sentences):
            found.append(Identification(native[index], dict(zip(native, row)), sentences))
        else:
            found.append(Identification(None, {}, sentences))
    return found


def _best(probabilities: np.ndarray, regions: np.ndarray) -> np.ndarray:
    """The likeliest label of each row's likeliest region, or -1 for a row of zeros."""
    same = regions[:, None] == regions
    within = probabilities * same[(probabilities @ same).argmax(1)]
    return np.where(probabilities.any(1), within.argmax(1), -1)


def _sums(rows: np.ndarray, owners: np.ndarray, count: int) -> np.ndarray:
    return np.column_stack([np.bincount(owners, column, count) for column in rows.T])


def _votes(probabilities: np.ndarray) -> np.ndarray:
    """The log likelihood of each sentence under each dialect of the document."""
    return np.log((1 - _STRAY) * probabilities + _STRAY / probabilities.shape[1])
