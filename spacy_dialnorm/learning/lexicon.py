"""What a word list says about a spelling."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..text.arabic import plain_alefs
from ..text.spelling import fold
from .hashing import HashTable, Strings, hash_strings

_ORDER = 4
_SMOOTHING = 5.0
_MOST_SPELLING_WORDS = 100_000
_SHORTEST_PART = 3
# Frequencies are kept as Zipf values (log10 of the count in a billion words), in these steps.
_ZIPF_STEP = 0.2
# The number of features that one lexicon gives a word.
WIDTH = 10


def _keys(words: Sequence[str]) -> list[str]:
    """Folded words as they are looked up: without ß or the forms of alef."""
    return plain_alefs("\0".join(words).casefold()).split("\0")


def _padded(words: Sequence[str]) -> Strings:
    return Strings([f" {word} " for word in words])


class Lexicon:
    """Word frequencies, and the character n-grams of the words."""

    def __init__(self, words: HashTable | None = None, ngrams: HashTable | None = None) -> None:
        self._words = words or HashTable()
        self._ngrams = ngrams or HashTable()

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

    def __bool__(self) -> bool:
        return len(self._words.keys) > 0

    def _zipf(self, hashes: np.ndarray) -> np.ndarray:
        return self._words.get(hashes) * np.float32(_ZIPF_STEP)

    def zipf(self, words: Sequence[str]) -> np.ndarray:
        """The frequency of each word, from 0 (unknown) to about 7."""
        return self._zipf(hash_strings(_keys(words)))

    def _describe(self, strings: Strings) -> np.ndarray:
        owners, groups = strings.owners(), strings.starts
        starts, ends = strings.starts[owners] + 1, strings.ends[owners] - 1
        cuts = np.arange(len(owners)).clip(starts, ends)
        # Known beginnings and endings reveal compounds, and stems behind clitics.
        heads, tails = np.zeros((2, len(cuts)), np.float32)
        long = (cuts - starts >= _SHORTEST_PART) & (cuts < ends)
        heads[long] = self._zipf(strings.hashes(starts[long], cuts[long]))
        long = (ends - cuts >= _SHORTEST_PART) & (cuts > starts)
        tails[long] = self._zipf(strings.hashes(cuts[long], ends[long]))
        letters = self._letter_log_probabilities(strings, owners)
        columns = [
            self._zipf(strings.hashes(strings.starts + 1, strings.ends - 1)),
            np.add.reduceat(letters, groups) / 10,
            np.minimum.reduceat(letters, groups) / 3,
            np.maximum.reduceat(np.minimum(heads, tails) * (cuts - starts > 3), groups),
            np.maximum.reduceat(np.minimum(heads, tails), groups),
            np.maximum.reduceat(heads * (ends - cuts <= 2), groups),
            np.maximum.reduceat(tails * (cuts - starts <= 2), groups),
            np.minimum.reduceat(np.where(heads > 0, ends - cuts, ends - starts), groups) / 3,
            np.minimum.reduceat(np.where(tails > 0, cuts - starts, ends - starts), groups) / 3,
        ]
        return np.array([*columns, columns[0] > 0], np.float32).T

    def _letter_log_probabilities(self, strings: Strings, owners: np.ndarray) -> np.ndarray:
        ends = np.arange(1, len(owners) + 1)
        room = ends - strings.starts[owners]
        sizes = np.arange(1, _ORDER + 1)[:, None]
        counts = self._ngrams.get(strings.hashes(np.maximum(ends - sizes, 0), ends))
        probabilities = np.full(len(ends), 0.02)
        for size in range(2, _ORDER + 1):
            history = np.concatenate([[0], counts[size - 2, :-1]])
            smoothed = (counts[size - 1] + _SMOOTHING * probabilities) / (history + _SMOOTHING)
            probabilities = np.where(room >= size, smoothed, probabilities)
        return np.log(probabilities) * (room > 1)

    def to_data(self) -> list:
        return [self._words.to_data(), self._ngrams.to_data()]

    @classmethod
    def from_data(cls, data: Sequence) -> "Lexicon":
        return cls(*map(HashTable.from_data, data))


def describe(words: Sequence[str], lexicons: Sequence[Lexicon]) -> np.ndarray:
    """A row for each word: by each lexicon, how common it is, its parts are, and its letters."""
    strings = _padded(_keys(words))
    return np.hstack([lexicon._describe(strings) for lexicon in lexicons])
