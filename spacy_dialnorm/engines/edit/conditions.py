"""What the edit engine knows of a word beside its letters: its sentence's dialect and domain, and
its own shape. They are packed into one number, by which shortlists are cached."""

import re
from collections.abc import Iterable
from itertools import chain

import numpy as np

from ...learning.arrays import starts_of
from ...text.memo import Memo
from ...text.runs import EDGE, PADDING, Run
from ...text.spelling import fold

_SHAPE_SHIFT = 24
VARIETY_MASK = (1 << _SHAPE_SHIFT) - 1
# The bits of a shape: a capital that starts a sentence or stands inside one, more capitals, a
# listed name, a capital after a name or title, and a hyphen or digit with no space between.
INITIAL, CAPITAL, CAPITALS, NAME, AFTER_NAME, ATTACHED = SHAPE_BITS = [1 << n for n in range(6)]
_BIT_ROWS = np.array(SHAPE_BITS)[:, None] << _SHAPE_SHIFT
_ALL_BITS = (1 << len(SHAPE_BITS)) - 1
# These mark the neighbours that set those bits.
_OPENS, _BINDS, _TITLE, _LOWERCASE = (_ALL_BITS + 1 << n for n in range(4))
# The capital of LehrerInnen is no sign of a brand or an acronym.
_INCLUSIVE_ENDING = re.compile(r"(?<=[a-z]{3})In(?:nen?)?$")
_OPENING_MARKS = frozenset('.!?:"«»„“”(–—…' + EDGE)


def with_shapes(varieties: np.ndarray, shapes: np.ndarray) -> np.ndarray:
    return varieties | shapes.astype(np.int64) << _SHAPE_SHIFT


def shapes_of(conditions: np.ndarray) -> np.ndarray:
    return conditions >> _SHAPE_SHIFT


def shape_flags(conditions: np.ndarray) -> np.ndarray:
    """A row for each bit of a shape."""
    return conditions & _BIT_ROWS > 0


def is_name(conditions: np.ndarray) -> np.ndarray:
    """Whether each word is a listed name with its capital, which always stays as it is."""
    shapes = shapes_of(conditions)
    return (shapes & NAME > 0) & (shapes & (INITIAL | CAPITAL) > 0)


class ShapeReader:
    """Finds the shapes of words.

    names: lowercase names, and the titles that stand before names.
    """

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.names = frozenset(names)
        self._own_bits = Memo(self._read).__getitem__

    def __reduce__(self) -> tuple:
        return ShapeReader, (self.names,)

    def _read(self, word: str) -> int:
        if word.isalpha() and word == word.lower() and word not in self.names:
            return _LOWERCASE
        if not word[0].isalpha():
            return _OPENS * (word[-1] in _OPENING_MARKS) | _BINDS * (word == "-" or word.isdigit())
        if word.endswith(".") or word.endswith(":"):
            return _TITLE if word.endswith(".") else _OPENS
        bits = (NAME | _TITLE) * (fold(word) in self.names)
        if word.islower():
            return bits | _LOWERCASE
        if word.lower() == word.upper():
            # In a script without case, every listed name counts as having its capital.
            return bits | _LOWERCASE | CAPITAL * bool(bits)
        inner = _INCLUSIVE_ENDING.sub("", word[1:])
        bits |= CAPITAL * word[0].isupper() | CAPITALS * (inner != inner.lower())
        return bits | _LOWERCASE * (word != word.upper())

    def __call__(self, run: Run) -> np.ndarray:
        """The shape of each word of the whole. That of the padding means nothing."""
        typed, lengths = run.whole.typed, run.lengths()
        bits = np.fromiter(map(self._own_bits, chain(EDGE, typed, EDGE)), np.int64, len(typed) + 2)
        before, own, after = bits[:-2], bits[1:-1], bits[2:]
        # Capitals say nothing in a sentence that has no others.
        is_cased = np.bitwise_or.reduceat(own, starts_of(lengths)) & _LOWERCASE > 0
        is_cased |= lengths < len(PADDING) + 3
        shapes = own & np.where(is_cased, _ALL_BITS, NAME).repeat(lengths)
        has_capital = shapes & CAPITAL > 0
        shapes ^= (has_capital & (before & _OPENS > 0)) * (INITIAL | CAPITAL)
        shapes |= (has_capital & (before & _TITLE > 0)) * AFTER_NAME
        joined = ~np.frombuffer(b"\1" + bytes(run.whole.spaces), bool)
        bound = (before & _BINDS > 0) & joined[:-1] | (after & _BINDS > 0) & joined[1:]
        return shapes | bound * ATTACHED
