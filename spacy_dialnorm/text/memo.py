"""A cache for functions of one word."""

from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")
_MOST_ENTRIES = 80_000
_LONGEST_KEY = 100


class Memo(dict[str, Value]):
    """`memo[word]` is `function(word)`, at the speed of a dict and in bounded memory."""

    def __init__(self, function: Callable[[str], Value]) -> None:
        self._function = function

    def __missing__(self, word: str) -> Value:
        if len(self) >= _MOST_ENTRIES:
            self.clear()
        value = self._function(word)
        if len(word) <= _LONGEST_KEY:
            self[word] = value
        return value
