"""Hashes of many substrings at once, and tables keyed by them.

Saved models hold these hashes, so a change here needs a new model format version.
"""

from collections.abc import Sequence

import numpy as np

_BASE = 0x9E3779B97F4A7C15
_INVERSE = pow(_BASE, -1, 2**64)
_MIXER = np.uint64(0xD6E8FEB86659FD93)
_HALF = np.uint64(32)
_MANY_KEYS = 2000


def _powers(base: int, count: int) -> np.ndarray:
    return np.full(count, base, np.uint64).cumprod()


def _finish(hashes: np.ndarray) -> np.ndarray:
    return ((hashes * _MIXER) >> _HALF).astype(np.uint32)


def combine(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The hashes of ordered pairs of hashes."""
    pairs = ((left.astype(np.uint64) << _HALF) | right) * _MIXER
    return _finish(pairs ^ (pairs >> _HALF))


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


class Strings:
    """A batch of strings laid end to end, with a rolling hash over them."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.codes = code_points("".join(texts))
        self.lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        self.ends = self.lengths.cumsum()
        self.starts = self.ends - self.lengths
        size = len(self.codes)
        self._sums = np.zeros(size + 1, np.uint64)
        (self.codes * _powers(_BASE, size)).cumsum(out=self._sums[1:])
        self._unshift = _powers(_INVERSE, size + 1)

    def hashes(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The hashes of the substrings between offsets, the same wherever they stand."""
        return _finish((self._sums[ends] - self._sums[starts]) * self._unshift[starts])

    def owners(self) -> np.ndarray:
        """The string that each character belongs to."""
        return np.arange(len(self.lengths)).repeat(self.lengths)


def hash_strings(texts: Sequence[str]) -> np.ndarray:
    strings = Strings(texts)
    return strings.hashes(strings.starts, strings.ends)


class HashTable:
    """Sorted hashes with a number, or a row of numbers, for each. Absent keys give zeros."""

    def __init__(self, keys: np.ndarray | None = None, values: np.ndarray | None = None) -> None:
        self.keys = np.zeros(0, np.uint32) if keys is None else keys
        self.values = np.zeros(0, np.uint32) if values is None else values

    @classmethod
    def count(cls, keys: np.ndarray) -> "HashTable":
        unique, counts = np.unique(keys, return_counts=True)
        return cls(unique, counts.astype(np.uint32))

    def __add__(self, other: "HashTable") -> "HashTable":
        if not len(self.keys):
            return other
        keys = np.union1d(self.keys, other.keys)
        return HashTable(keys, self.get(keys).astype(np.uint32) + other.get(keys))

    def get(self, keys: np.ndarray) -> np.ndarray:
        if not len(self.keys):
            return np.zeros(keys.shape + self.values.shape[1:], self.values.dtype)
        if keys.size < _MANY_KEYS:
            places = self.keys.searchsorted(keys)
        else:
            # Searching in order stays within the processor's cache.
            numbered = np.sort(
                keys.ravel().astype(np.uint64) << _HALF | np.arange(keys.size, dtype="u8")
            )
            places = np.empty(keys.shape, np.intp)
            found = self.keys.searchsorted((numbered >> _HALF).astype(np.uint32))
            places.reshape(-1)[numbered.astype(np.uint32)] = found
        values = self.values.take(places, axis=0, mode="clip")
        values[self.keys.take(places, mode="clip") != keys] = 0
        return values

    def to_data(self) -> list[np.ndarray]:
        # Gaps between sorted keys compress where keys do not, and best with like bytes together.
        gaps = np.diff(self.keys, prepend=np.uint32(0)).astype("<u4").view(np.uint8).reshape(-1, 4)
        smallest = np.min_scalar_type(int(self.values.max(initial=0)))
        return [gaps.T.copy(), self.values.astype(smallest).T.copy()]

    @classmethod
    def from_data(cls, data: Sequence[np.ndarray]) -> "HashTable":
        gaps, values = (array.T.copy() for array in data)
        return cls(gaps.reshape(-1).view("<u4").cumsum(dtype=np.uint32), values)
