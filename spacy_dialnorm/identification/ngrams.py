"""The character and word n-grams of a batch of sentences."""

import numpy as np
from thinc.api import NumpyOps

from ..learning.hashing import Strings

_CHARACTER_SIZES = np.array([[1], [2], [3], [4], [5]])
_WORD_SIZES = (1, 2)
# A view is one kind and size of n-gram.
VIEWS = len(_CHARACTER_SIZES) + len(_WORD_SIZES)
_VIEW_NUMBERS = np.arange(VIEWS)[:, None]
# An ending's characters, with the space after it.
_ENDING = 4
_WORD_AND_ENDING_VIEWS = np.array([[len(_CHARACTER_SIZES)], [_ENDING - 1]], np.uint32)
_CELL = 2**32
_OPS = NumpyOps()


class NGrams:
    """The hashes of each sentence's distinct n-grams, ordered by sentence and view."""

    def __init__(self, texts: list[str], edge: str) -> None:
        strings = Strings(texts, edge, edge)
        size = len(strings.codes)
        starts, spaces = np.arange(size), (strings.codes == ord(" ")).nonzero()[0]
        # Each view has an end for each start. One beyond the sentence means no n-gram.
        ends = np.full((VIEWS, size), size + 1)
        np.add(starts, _CHARACTER_SIZES, out=ends[: len(_CHARACTER_SIZES)])
        for view, words in enumerate(_WORD_SIZES, len(_CHARACTER_SIZES)):
            ends[view][spaces[:-words]] = spaces[words:] + 1
        keys = strings.hashes(starts, np.minimum(ends, size)) + _VIEW_NUMBERS
        cells = np.arange(0, (len(texts) * VIEWS + 1) * _CELL, _CELL)
        keys &= _CELL - 1
        keys += cells[:-1].reshape(-1, VIEWS).T.repeat(strings.lengths, 1)
        keys = keys[ends <= strings.ends.repeat(strings.lengths)]
        keys.sort()
        keys = np.concatenate([keys[:1], keys[1:][keys[1:] != keys[:-1]]])
        self.keys = keys.astype(np.uint32)
        bounds = keys.searchsorted(cells)
        self.sizes = (bounds[1:] - bounds[:-1]).astype(np.int32)

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Add up a row of values for each n-gram, by sentence and view."""
        return _OPS.reduce_sum(values, self.sizes).reshape(-1, VIEWS, values.shape[1])


def word_keys(words: list[str]) -> np.ndarray:
    """Two rows of keys, as `NGrams` makes them: of each word, and of its last three letters."""
    strings = Strings(words, " ", " ")
    starts = np.array([strings.starts, np.maximum(strings.ends - _ENDING, strings.starts)])
    return strings.hashes(starts, strings.ends) + _WORD_AND_ENDING_VIEWS
