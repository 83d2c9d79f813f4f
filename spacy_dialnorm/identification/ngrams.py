"""The character and word n-grams of a batch of sentences."""

import numpy as np
from thinc.api import NumpyOps

from ..learning.hashing import Strings

_CHARACTER_VIEWS = 5
_WORD_SIZES = np.array([[1], [2]])
# A view is one kind and size of n-gram. Its number is added to the hashes.
VIEWS = _CHARACTER_VIEWS + len(_WORD_SIZES)
_CELL_SHIFT = np.array(32, np.uint64)
_VIEW_CELLS = np.arange(VIEWS, dtype=np.uint64)[:, None] << _CELL_SHIFT
# The views, and the distances from a sentence's end, at which a character n-gram would overrun it.
_OVERRUNS = np.array([(v, -back) for v in range(_CHARACTER_VIEWS) for back in range(1, v + 1)]).T
_NO_NGRAM = np.iinfo(np.uint64).max
# An ending's characters, with the space after it.
_ENDING = 4
_WORD_AND_ENDING_VIEWS = np.array([[_CHARACTER_VIEWS], [_ENDING - 1]], np.uint32)
_OPS = NumpyOps()


class NGrams:
    """The hashes of each sentence's distinct n-grams, ordered by sentence and view."""

    def __init__(self, texts: list[str], edge: str) -> None:
        strings = self._strings = Strings(texts, edge, edge)
        self._edge = len(edge)
        spaces = self._spaces = (strings.codes == ord(" ")).nonzero()[0]
        # A key's upper half is its cell: the number of its sentence and view.
        cells = np.arange(len(texts) * VIEWS + 1, dtype=np.uint64) << _CELL_SHIFT
        sentences = cells[:-1:VIEWS].repeat(strings.lengths)
        characters = _keys(strings.ngram_hashes(_CHARACTER_VIEWS), sentences, 0)
        characters[_OVERRUNS[0], strings.ends[:, None] + _OVERRUNS[1]] = _NO_NGRAM
        ends = spaces.take(np.arange(len(spaces)) + _WORD_SIZES, mode="clip")
        own = sentences.take(spaces)
        words = _keys(strings.long_hashes(spaces, ends + 1), own, _CHARACTER_VIEWS)
        words[sentences.take(ends) != own] = words[:, -1] = words[1, -2] = _NO_NGRAM
        keys = np.concatenate([characters, words], axis=None)
        keys.sort()
        keys = keys.compress(keys[1:] != keys[:-1])
        self.keys = keys.astype(np.uint32)
        bounds = keys.searchsorted(cells)
        self.sizes = (bounds[1:] - bounds[:-1]).astype(np.int32)

    def word_keys(self) -> np.ndarray:
        """Two rows of keys: of each word in turn, and of its last three letters."""
        strings, spaces = self._strings, self._spaces
        # A word follows each space, but for those that are followed by an edge.
        is_inner = np.ones(len(strings.codes), bool)
        is_inner[strings.ends[:, None] + np.arange(-self._edge, 0)] = False
        is_inner[strings.starts[:, None] + np.arange(self._edge - 1)] = False
        words = is_inner.take(spaces).nonzero()[0]
        starts, ends = spaces.take(words), spaces.take(words + 1) + 1
        starts = np.array([starts, np.maximum(ends - _ENDING, starts)])
        return strings.hashes(starts, ends) + _WORD_AND_ENDING_VIEWS

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Add up a row of values for each n-gram: an array of views by columns by sentences."""
        sums = _OPS.reduce_sum(values, self.sizes).reshape(-1, VIEWS, values.shape[1])
        return sums.transpose(1, 2, 0).copy()


def _keys(hashes: np.ndarray, sentences: np.ndarray, first_view: int) -> np.ndarray:
    """In place, from a row of long hashes for each view, and the first cell of each's sentence."""
    views = _VIEW_CELLS[first_view : first_view + len(hashes)]
    hashes += views
    hashes >>= _CELL_SHIFT
    hashes += sentences
    hashes += views
    return hashes
