"""Keeps the surviving candidates of each distinct word in arrays, ready for ranking in context."""

from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Postfix, Prefix

from ...learning.hashing import hash_strings
from ...learning.ranker import ranges, starts_of
from .candidates import Query, all_edge_words

EDGE = "\x05"
# This stands on each side of every sentence.
PADDING = (EDGE, 0), (EDGE, 0)
# The columns of `Shortlists.keys`: hashes of aspects of a candidate.
HEAD, TAIL, FORM, WHOLE, EDIT, ENDING = range(6)
_NO_EDIT = "="
_NO_EDIT_KEY = hash_strings([_NO_EDIT])[0]


class Survivors(NamedTuple):
    """Each query has `sizes[i]` spellings in turn, the likeliest first."""

    queries: Sequence[Query]
    spellings: list[str]
    priors: np.ndarray
    sizes: np.ndarray
    support: np.ndarray


def _edit(form: str, spelling: str) -> str:
    if form == spelling:
        return _NO_EDIT
    start = Prefix.similarity(form, spelling)
    old, new = form[start:], spelling[start:]
    if end := Postfix.similarity(old, new):
        return f"{'-' if start else ''}{old[:-end]}>{new[:-end]}-"
    return f"{'-' if start else ''}{old}>{new}"


def _keys(found: Survivors) -> np.ndarray:
    spellings, sizes, forms = found.spellings, found.sizes, [form for form, _ in found.queries]
    words, edges = all_edge_words(spellings)
    # What a candidate is, and what it does to its word, matter only where it has rivals.
    rivals = np.flatnonzero(sizes.repeat(sizes) > 1)
    owners = np.arange(len(sizes)).repeat(sizes)
    pairs = [(forms[i], spellings[j]) for i, j in zip(owners[rivals].tolist(), rivals.tolist())]
    hashes = hash_strings(
        [
            *words,
            *forms,
            *[spelling[-2:] + "\n" for spelling in spellings],
            *[spelling + "\n" for _, spelling in pairs],
            *[_edit(*pair) for pair in pairs],
        ]
    )
    keys = np.zeros((ENDING + 1, len(spellings)), np.uint32)
    rest = hashes[len(words) + len(forms) :]
    keys[:FORM], keys[FORM] = hashes[edges], hashes[len(words) + owners]
    keys[ENDING] = rest[: len(spellings)]
    keys[EDIT] = (
        np.array([forms[i] == s for i, s in zip(owners.tolist(), spellings)]) * _NO_EDIT_KEY
    )
    keys[WHOLE:ENDING, rivals] = rest[len(spellings) :].reshape(2, -1)
    return keys.T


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
        self.dialects, self.support = np.zeros(0, np.uint32), np.zeros((0, 2), np.float32)
        self.spellings: list[str] = []
        self.priors = np.zeros(0, np.float32)
        self.keys = np.zeros((0, ENDING + 1), np.uint32)

    def extend(self, found: Survivors) -> None:
        sizes, words, rows = found.sizes, self.count, len(self.spellings)
        self.starts = _appended(self.starts, words, rows + starts_of(sizes))
        self.sizes = _appended(self.sizes, words, sizes)
        self.support = _appended(self.support, words, found.support)
        self.dialects = _appended(self.dialects, words, np.array([d for _, d in found.queries]))
        self.keys = _appended(self.keys, rows, _keys(found))
        self.priors = _appended(self.priors, rows, found.priors)
        self.spellings += found.spellings
        self.count += len(sizes)


def lay_out(sentences: Iterable[tuple[Sequence[str], int]]) -> list[Query]:
    """Sentences of forms, each with its dialect, as padded running text."""
    queries = [*PADDING]
    for forms, dialect in sentences:
        queries += zip(forms, repeat(dialect))
        queries += PADDING
    return queries


class Lattice:
    """Running text in which each position is a word of some shortlists."""

    def __init__(self, shortlists: Shortlists, words: np.ndarray) -> None:
        self.keys, self.priors = shortlists.keys, shortlists.priors
        self.spellings = shortlists.spellings
        self.starts, self.sizes = shortlists.starts[words], shortlists.sizes[words]
        self.dialects, self.support = shortlists.dialects[words], shortlists.support[words]

    def rows(self, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The candidates at some positions, and how many each has."""
        sizes = self.sizes[positions]
        return ranges(self.starts[positions], sizes), sizes

    def is_unchanged(self, rows: np.ndarray) -> np.ndarray:
        return self.keys[:, EDIT][rows] == _NO_EDIT_KEY

    def best(self, positions: np.ndarray) -> np.ndarray:
        return self.keys.take(self.starts.take(positions), axis=0)
