"""Hashes of many substrings at once, and tables keyed by them.

Saved models hold these hashes, so a change here needs a new model format version.
"""

from codecs import utf_32_le_encode
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from .arrays import apply, starts_of

_BASE = 0x9E3779B97F4A7C15
_INVERSE = pow(_BASE, -1, 2**64)
# NumPy takes an array of no dimensions faster than a scalar.
_MIXER = np.array(0xD6E8FEB86659FD93, np.uint64)
_HALF = np.array(32, np.uint64)
_LONGEST_NGRAM = 5
_ROW_STEP = 8
_SOME_KEYS, _MANY_KEYS = 32, 400
# With fewer keys, looking for repeats costs more than it saves.
_REPEATING_KEYS = 3000


def _powers(count: int) -> tuple[np.ndarray, np.ndarray]:
    """The first powers of the base, and those of its inverse times the mixer."""
    forward, back = np.array([[_BASE], [_INVERSE]], np.uint64).repeat(count, 1).cumprod(1)
    return forward, back * _MIXER


_KEPT_POWERS = _powers(1 << 16)


def top_half(mixed: np.ndarray) -> np.ndarray:
    mixed >>= _HALF
    return mixed.astype(np.uint32)


def combine(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The hashes of ordered pairs of hashes."""
    pairs = ((left.astype(np.uint64) << _HALF) | right.astype(np.uint64)) * _MIXER
    return top_half((pairs ^ (pairs >> _HALF)) * _MIXER)


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(utf_32_le_encode(text, "surrogatepass")[0], np.uint32)


class Strings:
    """A batch of strings laid end to end, with a rolling hash over them.

    before, after: what is put around each string.
    """

    def __init__(self, texts: Sequence[str], before: str = "", after: str = "") -> None:
        self.codes = code_points(before + (after + before).join(texts) + after if texts else "")
        self.lengths = apply(len, texts)
        if before or after:
            self.lengths += len(before + after)
        self.ends = np.add.accumulate(self.lengths)
        self.starts = self.ends - self.lengths
        size = len(self.codes)
        powers, self._unshift = _KEPT_POWERS if size < len(_KEPT_POWERS[0]) else _powers(size + 1)
        self._sums = np.zeros(size + _LONGEST_NGRAM, np.uint64)
        np.add.accumulate(self.codes * powers[:size], out=self._sums[1 : size + 1])

    def hashes(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The hashes of the substrings between offsets, the same wherever they stand."""
        return top_half(self.long_hashes(starts, ends))

    def long_hashes(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The same with all 64 bits."""
        sums = self._sums.take(ends) - self._sums.take(starts)
        sums *= self._unshift.take(starts)
        return sums

    def ngram_hashes(self, longest: int) -> np.ndarray:
        """The long hashes of the n-grams at every offset: a row for each size from 1. Those that
        run past the end mean nothing."""
        size, step = len(self.codes), self._sums.itemsize
        ends = np.ndarray((longest, size), np.uint64, self._sums, step, (step, step))
        sums = ends - self._sums[:size]
        sums *= self._unshift[:size]
        return sums

    def owners(self) -> np.ndarray:
        """The string that each character belongs to."""
        return np.arange(len(self.lengths)).repeat(self.lengths)


def hash_strings(texts: Sequence[str]) -> np.ndarray:
    strings = Strings(texts)
    return strings.hashes(strings.starts, strings.ends)


def single_edit_hashes(strings: Strings, letters: np.ndarray) -> np.ndarray:
    """For each character, the hashes of its string after one edit there, without making strings.

    They have all 64 bits. The rows put each of the `letters` in its place, then before it, then
    delete it, then swap it with the next character.
    """
    owners, codes = strings.owners(), strings.codes.astype(np.uint64)
    places = np.arange(len(codes)) - strings.starts[owners]
    weights = _KEPT_POWERS[0].take(places) * np.uint64(_INVERSE)
    own = codes * weights
    sums = own.cumsum() - own
    before = sums - sums[strings.starts][owners]
    after = np.add.reduceat(own, strings.starts)[owners] - before - own
    base, step = np.uint64(_BASE), (np.concatenate([codes[1:], codes[:1]]) - codes) * weights
    rests = [
        before + after,
        before + (own + after) * base,
        before + after * np.uint64(_INVERSE),
        before + own + after + step - step * base,
    ]
    # Mixing is linear, so the terms can be mixed before there is one for each letter.
    replaced, inserted, *others = np.array(rests) * _MIXER
    count = len(letters)
    mixed = np.empty((2 * count + len(others), len(codes)), np.uint64)
    terms = np.multiply(letters[:, None] * _MIXER, weights, out=mixed[:count])
    np.add(terms, inserted, out=mixed[count : 2 * count])
    terms += replaced
    mixed[2 * count :] = others
    return mixed


def once_each(keys: np.ndarray, rows_at: Callable[[np.ndarray | slice], np.ndarray]) -> np.ndarray:
    """A row for each hash. `rows_at` gives those at some places, and is spared most repeats."""
    if len(keys) < _REPEATING_KEYS:
        return rows_at(slice(None))
    bits, here = len(keys).bit_length(), np.arange(len(keys), dtype=np.int32)
    slots = (keys >> keys.dtype.type(8 * keys.itemsize - bits)).astype(np.intp)
    owners = np.empty(1 << bits, np.int32)
    owners[slots] = here
    twins = owners.take(slots)
    twins = np.where(keys.take(twins) == keys, twins, here)
    distinct = np.flatnonzero(twins == here)
    here[distinct] = np.arange(len(distinct))
    return rows_at(distinct).take(here.take(twins), axis=0)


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

    def __sub__(self, part: "HashTable") -> "HashTable":
        """`part` must have been added."""
        values = self.values.copy()
        values[self.keys.searchsorted(part.keys)] -= part.values.astype(values.dtype)
        return HashTable(self.keys, values)

    def get(self, keys: np.ndarray) -> np.ndarray:
        rows = self.padded(keys)
        return rows if self.values.ndim == 1 else rows[..., : self.values.shape[1]]

    def padded(self, keys: np.ndarray) -> np.ndarray:
        """As `get`, but rows end in zeros up to a size that NumPy copies faster."""
        if not len(self.keys):
            places = np.zeros(keys.shape, np.intp)
        elif keys.size < _SOME_KEYS:
            places = self.keys.searchsorted(keys)
            places[self.keys.take(places, mode="clip") != keys] = len(self.keys)
        else:
            places = self._search(keys.ravel()).reshape(keys.shape)
        return self._rows.take(places, axis=0, mode="clip")

    @cached_property
    def _rows(self) -> np.ndarray:
        """The padded values, and a last row of zeros. `values` becomes a part of this."""
        values = self.values
        padding = [(0, -width % _ROW_STEP * (width > 2)) for width in values.shape[1:]]
        rows = np.pad(values, [(0, 1), *padding])
        self.values = rows[tuple(map(slice, values.shape))]
        return rows

    @cached_property
    def _buckets(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """How to get a hash's top bits, the first place with each value of them, and the steps
        through the fullest such bucket."""
        bits = len(self.keys).bit_length()
        sizes = np.bincount(self.keys >> np.uint32(32 - bits), minlength=1 << bits)
        steps = np.arange(sizes.max())[:, None]
        return np.array(32 - bits, np.uint32), starts_of(sizes).astype(np.int32), steps

    def _search(self, keys: np.ndarray) -> np.ndarray:
        """The keys' places, or else that of the last row.

        Hashes are spread evenly, so most lie within a step of their bucket's start.
        """
        shift, starts, steps = self._buckets
        places = starts.take((keys >> shift).astype(np.intp), mode="clip").astype(np.intp)
        if len(keys) < _MANY_KEYS:
            places += (self.keys.take(places + steps, mode="clip") < keys).sum(0)
            found = self.keys.take(places, mode="clip")
        else:
            places += self.keys.take(places, mode="clip") < keys
            found = self.keys.take(places, mode="clip")
            behind = (found < keys).nonzero()[0]
            rest = places.take(behind)
            rest += (self.keys.take(rest + steps[:-1], mode="clip") < keys.take(behind)).sum(0)
            places[behind], found[behind] = rest, self.keys.take(rest, mode="clip")
        # `take` clips this to the last row.
        places += (found != keys) * len(self.keys)
        return places

    def to_data(self) -> list[np.ndarray]:
        # Gaps between sorted keys compress where keys do not, and best with like bytes together.
        gaps = np.diff(self.keys, prepend=np.uint32(0)).astype("<u4").view(np.uint8).reshape(-1, 4)
        smallest = np.min_scalar_type(int(self.values.max(initial=0)))
        return [gaps.T.copy(), self.values.astype(smallest).T.copy()]

    @classmethod
    def from_data(cls, data: Sequence[np.ndarray]) -> "HashTable":
        gaps, values = (array.T.copy() for array in data)
        table = cls(gaps.reshape(-1).view("<u4").cumsum(dtype=np.uint32), values)
        if len(table.keys):
            # Made while loading, so that the first text is not delayed.
            table.get(np.zeros(_SOME_KEYS, np.uint32))
        return table
