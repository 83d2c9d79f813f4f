"""Keeps the surviving candidates of each distinct word in arrays, ready for ranking in context."""

from collections.abc import Sequence

import numpy as np

from ...learning.hashing import hash_strings
from ...learning.ranker import ranges
from .candidates import Query, edge_words

# A word's candidates with their probabilities, the likeliest first.
Shortlist = list[tuple[str, float]]
# Two of these stand on each side of every sentence.
EDGE = "\x05"
# The columns of `Shortlists.keys`: hashes of aspects of a candidate.
HEAD, TAIL, FORM, WHOLE, EDIT, ENDING = range(6)
_NO_EDIT = "="
_NO_EDIT_KEY = hash_strings([_NO_EDIT])[0]


def _aspects(form: str, spelling: str) -> tuple[str, ...]:
    edit = _NO_EDIT
    if form != spelling:
        start, end, limit = 0, 0, min(len(form), len(spelling))
        while start < limit and form[start] == spelling[start]:
            start += 1
        while start + end < limit and form[~end] == spelling[~end]:
            end += 1
        old, new = form[start : len(form) - end], spelling[start : len(spelling) - end]
        edit = f"{'-' if start else ''}{old}>{new}{'-' if end else ''}"
    return *edge_words(spelling), form, spelling + "\n", edit, spelling[-2:] + "\n"


def _appended(array: np.ndarray, used: int, rows: np.ndarray) -> np.ndarray:
    """Write rows after the first `used`, doubling the array if they do not fit."""
    if used + len(rows) > len(array):
        array = np.resize(array, (2 * used + len(rows), *array.shape[1:]))
    array[used : used + len(rows)] = rows
    return array


class Shortlists:
    """Words are numbered as they are added. Each has `sizes[word]` rows from `starts[word]`."""

    def __init__(self) -> None:
        self.count = 0
        self.starts, self.sizes = np.zeros(0, np.int64), np.zeros(0, np.int64)
        self.dialects = np.zeros(0, np.uint32)
        self.spellings: list[str] = []
        self.priors = np.zeros(0, np.float32)
        self.keys = np.zeros((0, ENDING + 1), np.uint32)

    def extend(self, queries: Sequence[Query], shortlists: Sequence[Shortlist]) -> None:
        sizes, rows = np.array([len(shortlist) for shortlist in shortlists]), len(self.spellings)
        self.starts = _appended(self.starts, self.count, rows + sizes.cumsum() - sizes)
        self.sizes = _appended(self.sizes, self.count, sizes)
        self.dialects = _appended(self.dialects, self.count, np.array([q.dialect for q in queries]))
        self.count += len(queries)
        spellings, priors = zip(*(item for shortlist in shortlists for item in shortlist))
        aspects = [
            aspect
            for query, shortlist in zip(queries, shortlists)
            for spelling, _ in shortlist
            for aspect in _aspects(query.form, spelling)
        ]
        self.keys = _appended(self.keys, rows, hash_strings(aspects).reshape(len(spellings), -1))
        self.priors = _appended(self.priors, rows, np.array(priors))
        self.spellings += spellings


class Lattice:
    """Running text in which each position is a word of some shortlists."""

    def __init__(self, shortlists: Shortlists, words: np.ndarray) -> None:
        self.keys, self.priors = shortlists.keys, shortlists.priors
        self.starts, self.sizes = shortlists.starts[words], shortlists.sizes[words]
        self.dialects = shortlists.dialects[words]
        # In training, the hashes of the first and last word of each position's gold.
        self.gold_edges: np.ndarray | None = None

    def rows(self, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The candidates at some positions, and how many each has."""
        sizes = self.sizes[positions]
        return ranges(self.starts[positions], sizes), sizes

    def is_unchanged(self, rows: np.ndarray) -> np.ndarray:
        return self.keys[rows, EDIT] == _NO_EDIT_KEY

    def best(self, positions: np.ndarray) -> np.ndarray:
        return self.keys[self.starts[positions]]
