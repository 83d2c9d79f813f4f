"""What a word list says about a spelling."""

from collections.abc import Mapping, Sequence
from itertools import repeat

import numpy as np

from ..text.arabic import plain_alefs
from ..text.spelling import fold
from .hashing import (
    HashTable,
    Strings,
    code_points,
    hash_strings,
    once_each,
    single_edit_hashes,
    top_half,
)

_ORDER = 4
# An n-gram of each size from 2 starts so far back. Its history ends one letter earlier.
_REACHES, _HISTORY = np.arange(2, _ORDER + 1)[:, None], np.array([[[0]], [[1]]])
_SMOOTHING = 5.0
_MOST_SPELLING_WORDS = 100_000
_SHORTEST_PART = 3
# Frequencies are kept as Zipf values (log10 of the count in a billion words), in these steps.
_ZIPF_STEP = 0.2
# The number of features that one lexicon gives a word.
WIDTH = 10
_SIEVE_BITS = 21


def _key(text: str) -> str:
    """Folded text as it is looked up: without ß or the forms of alef."""
    return plain_alefs(text.casefold())


def _keys(words: Sequence[str]) -> Sequence[str]:
    keys = _key(text := "\0".join(words))
    return words if keys == text and words else keys.split("\0")


def _padded(words: Sequence[str]) -> Strings:
    return Strings(words, " ", " ")


class Lexicon:
    """Word frequencies, and the character n-grams of the words."""

    def __init__(self, words: HashTable | None = None, ngrams: HashTable | None = None) -> None:
        self._words = words or HashTable()
        self._ngrams = ngrams or HashTable()
        self._sieves: dict[float, np.ndarray] = {}

    @classmethod
    def from_counts(cls, counts: Mapping[str, float], spelling: bool = True) -> "Lexicon":
        """Without `spelling`, the lexicon has frequencies only."""
        merged: dict[str, float] = {}
        for key, count in zip(_keys([fold(word) for word in counts]), counts.values()):
            merged[key] = merged.get(key, 0.0) + count
        if not merged:
            return cls()
        words = sorted(merged, key=merged.__getitem__, reverse=True)
        shares = np.array([merged[word] for word in words]) / sum(merged.values())
        steps = np.maximum((np.log10(shares) + 9) / _ZIPF_STEP, 1).round().astype(np.uint8)
        keys, first = np.unique(hash_strings(words), return_index=True)
        if not spelling:
            return cls(HashTable(keys, steps[first]))
        strings = _padded(words[:_MOST_SPELLING_WORDS])
        ends = np.arange(1, len(strings.codes) + 1)
        room = ends - strings.starts[strings.owners()]
        ngrams = [
            strings.hashes(ends[room >= size] - size, ends[room >= size])
            for size in range(1, _ORDER + 1)
        ]
        return cls(HashTable(keys, steps[first]), HashTable.count(np.concatenate(ngrams)))

    @property
    def keys(self) -> np.ndarray:
        """The hashes of the words."""
        return self._words.keys

    def __bool__(self) -> bool:
        return len(self.keys) > 0

    def _zipf(self, hashes: np.ndarray) -> np.ndarray:
        return self._words.get(hashes) * np.float32(_ZIPF_STEP)

    def zipf(self, words: Sequence[str]) -> np.ndarray:
        """The frequency of each word, from 0 (unknown) to about 7."""
        return self._zipf(hash_strings(_keys(words)))

    def zipfs_in(self, text: str) -> np.ndarray:
        """The same for words that are joined by spaces."""
        strings = Strings([_key(text)], " ", " ")
        spaces = (strings.codes == ord(" ")).nonzero()[0]
        return self._zipf(strings.hashes(spaces[:-1] + 1, spaces[1:]))

    def _common(self, hashes: np.ndarray, least_zipf: float) -> tuple[np.ndarray, np.ndarray]:
        """The places and frequencies of the few common words among many long hashes."""
        if least_zipf not in self._sieves:
            sieve = np.zeros(1 << _SIEVE_BITS, bool)
            common = self._words.keys[self._words.values * np.float32(_ZIPF_STEP) >= least_zipf]
            sieve[common >> np.uint32(32 - _SIEVE_BITS)] = True
            self._sieves[least_zipf] = sieve
        slots = (hashes >> np.uint64(64 - _SIEVE_BITS)).view(np.int64)
        places = self._sieves[least_zipf].take(slots).nonzero()[0]
        zipfs = self._zipf(top_half(hashes.take(places)))
        is_common = zipfs >= least_zipf
        return places[is_common], zipfs[is_common]

    def near(
        self, words: Sequence[str], letters: str, least_zipf: float
    ) -> tuple[np.ndarray, list[str], np.ndarray]:
        """The listed words that are one typing error away from some words: the index of the word,
        the listed word, and its frequency. One that several errors explain is repeated.

        letters: those that may be put in. With a space among them, a word may also be cut in two.
        """
        strings = Strings(plain_alefs("\0".join(words)).split("\0"))
        inserted, here = letters.replace(" ", ""), np.arange(len(strings.codes))
        starts, ends = (edge.repeat(strings.lengths) for edge in (strings.starts, strings.ends))
        halves = self._zipf(strings.hashes(np.array([starts, here]), np.array([here, ends]))).min(0)
        halves *= (np.minimum(here - starts, ends - here) > 1) * (" " in letters)
        # A cut needs commoner words, since nearly any word falls into two rare ones.
        halves -= 1
        hashes = single_edit_hashes(strings, code_points(inserted))
        # A word's last letter has none to swap with.
        hashes[-1, strings.ends - 1] = 0
        cuts = (halves >= least_zipf).nonzero()[0]
        cells, zipfs = self._common(hashes.ravel(), least_zipf)
        edits, rows = np.divmod(np.concatenate([cells, cuts + hashes.size]), len(here))
        order = rows.argsort(kind="stable")
        edits, rows = edits.take(order), rows.take(order)
        owners = strings.owners().take(rows)
        changes = [*zip(inserted, repeat(1)), *zip(inserted, repeat(0)), ("", 1), None, (" ", 0)]
        found = []
        for owner, at, edit in zip(*np.array([owners, rows - starts.take(rows), edits]).tolist()):
            word = words[owner]
            new, length = changes[edit] or (word[at + 1 : at + 2] + word[at], 2)
            found.append(f"{word[:at]}{new}{word[at + length :]}")
        return owners, found, np.concatenate([zipfs, halves.take(cuts)]).take(order)

    def parts(self, words: Sequence[str]) -> np.ndarray:
        """For a place before each word and for each of its letters, four frequencies: of the
        word, of its start through the letter, of its end from the letter, and of its end after."""
        strings = Strings(plain_alefs("\0".join(words)).split("\0"), " ")
        here = np.arange(len(strings.codes))
        start, end = (edge.repeat(strings.lengths) for edge in (strings.starts + 1, strings.ends))
        firsts = np.array([start, start, np.maximum(here, start), here + 1])
        return self._zipf(strings.hashes(firsts, np.array([end, here + 1, end, end])))

    def to_data(self) -> list:
        return [self._words.to_data(), self._ngrams.to_data()]

    @classmethod
    def from_data(cls, data: Sequence) -> "Lexicon":
        return cls(*map(HashTable.from_data, data))


def frequencies(words: Sequence[str], lexicons: Sequence[Lexicon]) -> np.ndarray:
    """A row for each lexicon, as its `zipf` gives."""
    keys = hash_strings(_keys(words))
    return np.array([lexicon._zipf(keys) for lexicon in lexicons])


def describe(words: Sequence[str], lexicons: Sequence[Lexicon]) -> np.ndarray:
    """A column for each word: by each lexicon, how common it is, its parts are, and its letters."""
    strings = _padded(_keys(words))
    groups, here = strings.starts, np.arange(len(strings.codes))
    starts, ends = (edge.repeat(strings.lengths) for edge in (groups + 1, strings.ends - 1))
    cuts = np.minimum(np.maximum(here, starts), ends)
    before, after = (cuts - starts).astype(np.int16), (ends - cuts).astype(np.int16)

    # Known beginnings and endings reveal compounds, and stems behind clitics.
    long_head = np.flatnonzero((before >= _SHORTEST_PART) & (after > 0))
    long_tail = np.flatnonzero((after >= _SHORTEST_PART) & (before > 0))
    keys = strings.hashes(
        np.concatenate([starts[long_head], cuts[long_tail], groups + 1]),
        np.concatenate([cuts[long_head], ends[long_tail], strings.ends - 1]),
    )
    found = np.array([lexicon._words.get(keys) for lexicon in lexicons])
    heads, tails = np.zeros((2, len(lexicons), len(here)), np.uint8)
    heads[:, long_head] = found[:, : len(long_head)]
    tails[:, long_tail] = found[:, len(long_head) : -len(groups)]
    whole, both, length = found[:, -len(groups) :], np.minimum(heads, tails), before + after
    parts = np.array([both * (before > 3), both, heads * (after <= 2), tails * (before <= 2)])
    unknown = np.array([length - before * (heads > 0), length - after * (tails > 0)])

    letters = _letter_log_probabilities(strings, here - starts + 2, lexicons)
    columns = [
        whole * _ZIPF_STEP,
        np.add.reduceat(letters, groups, -1) / 10,
        np.minimum.reduceat(letters, groups, -1) / 3,
        *np.maximum.reduceat(parts, groups, -1) * _ZIPF_STEP,
        *np.minimum.reduceat(unknown, groups, -1) / 3,
        whole > 0,
    ]
    return np.array(columns, np.float32).swapaxes(0, 1).reshape(-1, len(words))


def _letter_log_probabilities(
    strings: Strings, room: np.ndarray, lexicons: Sequence[Lexicon]
) -> np.ndarray:
    """`room` is each character's place in its word, from 1."""
    ends = np.arange(1, len(room) + 1)
    sizes = np.minimum(room, _ORDER)

    def of_ngrams(places: np.ndarray | slice) -> np.ndarray:
        stops, longest = ends[places], sizes[places]
        keys = strings.hashes(np.maximum(stops - _REACHES, 0), stops - _HISTORY)
        counts = np.array([lexicon._ngrams.get(keys) for lexicon in lexicons], np.float32)
        probabilities = np.full((len(lexicons), len(stops)), 0.02, np.float32)
        for row, size in enumerate(range(2, _ORDER + 1)):
            seen, history = counts[:, 0, row], counts[:, 1, row]
            smoothed = (seen + _SMOOTHING * probabilities) / (history + _SMOOTHING)
            np.copyto(probabilities, smoothed, where=longest >= size)
        return (np.log(probabilities) * (longest > 1)).T

    return once_each(strings.long_hashes(ends - sizes, ends), of_ngrams).T
