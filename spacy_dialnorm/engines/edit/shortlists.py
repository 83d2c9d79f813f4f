"""Keeps the surviving candidates of each distinct word in arrays, ready for ranking in context."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Postfix, Prefix

from ...learning.arrays import apply, objects, ranges, starts_of
from ...learning.hashing import HashTable, Strings, hash_strings
from ...text.runs import PADDING
from ..forms import JOIN
from .candidates import edge_words

# The columns of `Shortlists.keys`: hashes of aspects of a candidate.
_COLUMNS = 12
HEAD, TAIL, FORM, WHOLE, EDIT, ENDING, CLASS, TAIL_CLASS, PREFIX, SUFFIX, LETTER, FORM_LETTER = (
    range(_COLUMNS)
)
# Last letters are hashed to this many values.
_LETTERS = 64
_ENDINGS = np.array([[3], [4]])
_NO_EDIT_KEY = hash_strings(["="])[0]


class Survivors(NamedTuple):
    """Each query has `sizes[i]` spellings in turn, the likeliest first."""

    forms: np.ndarray
    conditions: np.ndarray
    spellings: np.ndarray
    priors: np.ndarray
    frequencies: np.ndarray
    sizes: np.ndarray
    support: np.ndarray

    @classmethod
    def concatenate(cls, parts: Sequence["Survivors"]) -> "Survivors":
        return cls(*map(np.concatenate, zip(*parts))) if len(parts) > 1 else parts[0]


def _edit(form: str, spelling: str) -> str:
    start = Prefix.similarity(form, spelling)
    old, new = form[start:], spelling[start:]
    if end := Postfix.similarity(old, new):
        return f"{'-' if start else ''}{old[:-end]}>{new[:-end]}-"
    return f"{'-' if start else ''}{old}>{new}"


def _last_letters(words: Strings, after: int) -> np.ndarray:
    letters = words.codes.take(words.ends - after - 1)
    return np.where(words.lengths > after, letters, ord(JOIN)) % _LETTERS


def _keys(found: Survivors, word_classes: HashTable) -> np.ndarray:
    spellings, sizes = found.spellings.tolist(), found.sizes
    keys = np.empty((_COLUMNS, len(spellings)), np.uint32)
    lines = Strings(spellings, after="\n")
    starts, ends = lines.starts, lines.ends
    last_three, last_four = np.maximum(ends - _ENDINGS, starts)
    keys[[WHOLE, ENDING, PREFIX, SUFFIX, HEAD]] = lines.hashes(
        np.array([starts, last_three, starts, last_four, starts]),
        np.array([ends, ends, np.minimum(starts + 2, ends - 1), ends - 1, ends - 1]),
    )
    keys[TAIL], keys[LETTER] = keys[HEAD], _last_letters(lines, 1)
    phrases = (~apply(str.isalpha, spellings, bool)).nonzero()[0]
    edges = chain.from_iterable(map(edge_words, found.spellings.take(phrases).tolist()))
    # What a candidate does to its word matters only where it has rivals.
    forms = found.forms.repeat(sizes)
    is_changed = forms != found.spellings
    rivals = (is_changed & (sizes > 1).repeat(sizes)).nonzero()[0]
    edits = map(_edit, forms.take(rivals).tolist(), found.spellings.take(rivals).tolist())
    others = Strings([*found.forms.tolist(), *edges, *edits])
    hashes, first_edit = others.hashes(others.starts, others.ends), len(sizes) + 2 * len(phrases)
    keys[:FORM, phrases] = hashes[len(sizes) : first_edit].reshape(-1, 2).T
    keys[FORM] = hashes[: len(sizes)].repeat(sizes)
    keys[FORM_LETTER] = _last_letters(others, 0)[: len(sizes)].repeat(sizes)
    keys[EDIT] = ~is_changed * _NO_EDIT_KEY
    keys[EDIT, rivals] = hashes[first_edit:]
    keys[CLASS : TAIL_CLASS + 1] = word_classes.get(keys[:FORM])
    return keys.T


def _appended(array: np.ndarray, used: int, rows: np.ndarray) -> np.ndarray:
    """Write rows after the first `used`, doubling the array if they do not fit."""
    if used + len(rows) > len(array):
        array = np.resize(array, (2 * used + len(rows), *array.shape[1:]))
    array[used : used + len(rows)] = rows
    return array


class Shortlists:
    """Words are numbered as they are added. Each has `sizes[word]` rows from `starts[word]`."""

    def __init__(self, word_classes: HashTable) -> None:
        self.count, self._word_classes = 0, word_classes
        self.starts, self.sizes = np.zeros(0, np.int64), np.zeros(0, np.int64)
        self.conditions, self.support = np.zeros(0, np.uint32), np.zeros((0, 2), np.float32)
        self.spellings, self._rows = np.zeros(0, object), 0
        self.priors, self.frequencies = np.zeros((2, 0), np.float32)
        self.keys = np.zeros((0, _COLUMNS), np.uint32)
        # For each word, the prior probability that it changes.
        self.changes = np.zeros(0, np.float32)

    def extend(self, found: Survivors) -> None:
        sizes, words, rows = found.sizes, self.count, self._rows
        self.starts = _appended(self.starts, words, rows + starts_of(sizes))
        self.sizes = _appended(self.sizes, words, sizes)
        self.support = _appended(self.support, words, found.support)
        self.conditions = _appended(self.conditions, words, found.conditions)
        keys = _keys(found, self._word_classes)
        self.keys = _appended(self.keys, rows, keys)
        changes = np.add.reduceat(found.priors * (keys[:, EDIT] != _NO_EDIT_KEY), starts_of(sizes))
        self.changes = _appended(self.changes, words, changes)
        self.frequencies = _appended(self.frequencies, rows, found.frequencies)
        self.priors = _appended(self.priors, rows, found.priors)
        self.spellings = _appended(self.spellings, rows, found.spellings)
        self.count, self._rows = words + len(sizes), rows + len(keys)


def lay_out(
    sentences: Sequence[Sequence[str]], conditions: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Sentences of forms as padded running text, with the condition of each form in turn."""
    forms = [*PADDING]
    for sentence in sentences:
        forms += sentence
        forms += PADDING
    shifts = np.arange(1, len(sentences) + 1).repeat([*map(len, sentences)]) * len(PADDING)
    padded = np.zeros(len(forms), np.int64)
    padded[shifts + np.arange(len(shifts))] = conditions
    return objects(forms), padded


def padded_lengths(sentences: Iterable[Sequence[str]]) -> np.ndarray:
    """The lengths for the lattice of `lay_out`. The last padding is a sentence of its own."""
    return np.array([*map(len, sentences), 0]) + len(PADDING)


def padding_of(lengths: np.ndarray) -> np.ndarray:
    """The positions of the padding in a lattice."""
    return (starts_of(lengths)[:, None] + np.arange(len(PADDING))).ravel()


class Lattice:
    """Running text in which each position is a word of some shortlists.

    lengths: how many positions each sentence has in turn, with the padding before it.
    """

    def __init__(self, shortlists: Shortlists, words: np.ndarray, lengths: np.ndarray) -> None:
        self.frequencies, self._changes = shortlists.frequencies, shortlists.changes[words]
        self._lengths = lengths
        self.sentences = np.arange(len(lengths)).repeat(lengths)
        self.keys, self.priors = shortlists.keys, shortlists.priors
        self.spellings = shortlists.spellings
        self.starts, self.sizes = shortlists.starts[words], shortlists.sizes[words]
        self.conditions, self.support = shortlists.conditions[words], shortlists.support[words]

    def rows(self, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The candidates at some positions, and how many each has."""
        sizes = self.sizes[positions]
        return ranges(self.starts[positions], sizes), sizes

    def is_unchanged(self, rows: np.ndarray) -> np.ndarray:
        return self.keys[:, EDIT][rows] == _NO_EDIT_KEY

    def window(self, positions: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """The positions at some offsets from each, up to the padding around its sentence."""
        sentences = self.sentences[positions]
        ends = self._lengths.cumsum()[sentences]
        return np.minimum(np.maximum(positions + offsets, ends - self._lengths[sentences]), ends)

    def best(self, positions: np.ndarray) -> np.ndarray:
        return self.keys.take(self.starts.take(positions), axis=0)

    @cached_property
    def other_changes(self) -> np.ndarray:
        """For each position, the expected number of changes in the rest of its sentence, and
        their share of its words."""
        totals = np.add.reduceat(self._changes, starts_of(self._lengths))
        others = np.maximum(totals[self.sentences] - self._changes, 0)
        return np.array([others, others / (self._lengths[self.sentences] - 1)], np.float32)

    @cached_property
    def _letter_counts(self) -> np.ndarray:
        cells = self.sentences * _LETTERS + self.keys[:, FORM_LETTER][self.starts]
        return np.bincount(cells, minlength=len(self._lengths) * _LETTERS).astype(np.uint16)

    def letter_use(self, positions: np.ndarray, letters: np.ndarray) -> np.ndarray:
        """How many words of each position's sentence were typed with a last letter."""
        return self._letter_counts[self.sentences[positions] * _LETTERS + letters]
