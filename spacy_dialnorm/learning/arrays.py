"""Small array tools, mostly for runs of values that lie end to end."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np


def objects(items: Sequence[Any]) -> np.ndarray:
    """An array of strings or other objects. It is indexed faster than a list."""
    return np.fromiter(items, object, len(items))


def apply(function: Callable, items: Sequence[Any], dtype: type = np.int64) -> np.ndarray:
    """A function's value for each item."""
    return np.fromiter(map(function, items), dtype, len(items))


def rectify(values: np.ndarray) -> np.ndarray:
    """ReLU in place. `clip` is faster than `maximum` with a number."""
    return values.clip(0, np.inf, out=values)


def stacked(rows: Sequence[np.ndarray], dtype: type = np.float32) -> np.ndarray:
    """Rows and blocks of rows as one array. For short rows, `vstack` is several times slower."""
    flat: np.ndarray = np.concatenate(rows, axis=None, dtype=dtype, casting="unsafe")
    return flat.reshape(-1, rows[0].shape[-1])


def starts_of(sizes: np.ndarray) -> np.ndarray:
    """Where each of some runs starts, when they are laid end to end."""
    return np.add.accumulate(sizes) - sizes


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The ranges with these starts and sizes, end to end."""
    shifts = (starts - starts_of(sizes)).repeat(sizes)
    return shifts + np.arange(len(shifts))


def ranking(values: np.ndarray, sizes: np.ndarray, descending: bool = False) -> np.ndarray:
    """The rows of each group in turn, in the stable order of some float32 values from 0 up.

    Sorting numbers is far faster than `lexsort`, so group, value and place are packed into one.
    """
    firsts = starts_of(sizes).repeat(sizes)
    place_bits = int(sizes.max(initial=0)).bit_length()
    keys = np.arange(len(sizes)).repeat(sizes) << 31
    bits = np.abs(values).view(np.int32)
    keys |= np.int32(2**31 - 1) - bits if descending else bits
    keys <<= place_bits
    keys |= np.arange(len(keys)) - firsts
    keys.sort()
    return firsts + (keys & (1 << place_bits) - 1)


def lowest(values: np.ndarray, owners: np.ndarray, count: int) -> np.ndarray:
    """The rows of each owner's `count` lowest values, as in `ranking`. Owners are in order."""
    sizes = np.bincount(owners)
    return ranking(values, sizes).take(ranges(starts_of(sizes), np.minimum(sizes, count)))
