"""Spellings of many words at once, in flat arrays."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from ...learning.arrays import objects


class Spellings(NamedTuple):
    """Each spelling has the index of its word, and a value or a row of values."""

    owners: np.ndarray
    texts: np.ndarray
    values: np.ndarray

    def select(self, rows: np.ndarray) -> "Spellings":
        return Spellings(self.owners[rows], self.texts[rows], self.values[rows])

    def places(self) -> np.ndarray:
        """Each spelling's place among those of its word. The owners must be in order."""
        return np.arange(len(self.owners)) - self.owners.searchsorted(self.owners)


NO_SPELLINGS = Spellings(np.zeros(0, np.int64), objects([]), np.zeros(0, np.float32))


def distinct(owners: np.ndarray, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The first row of each distinct pair of an owner and a text, in the order of the owners, and
    for every row the index of its pair among these."""
    size, numbers = len(texts), dict[str, int]()
    keys = np.fromiter(map(numbers.setdefault, texts, count()), np.int64, size) + owners * size
    order = keys.argsort(kind="stable")
    keys = keys.take(order)
    is_first = np.ones(size, bool)
    np.not_equal(keys[1:], keys[:-1], out=is_first[1:])
    firsts = order[is_first]
    by_row = (owners.take(firsts) * size + firsts).argsort(kind="stable")
    places, inverse = np.empty_like(by_row), np.empty_like(order)
    places[by_row] = np.arange(len(by_row))
    inverse[order] = places.take(is_first.cumsum() - 1)
    return firsts.take(by_row), inverse
