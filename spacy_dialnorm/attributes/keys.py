"""How spaCy registers extensions, and keys their values."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.tokens import Doc

from ..errors import DialnormError

EXTENSION = "._."
_MOST_SHARED_KEYS = 5000
# A class, a name, a getter and a setter.
Extension = tuple[Any, str, Callable, Callable | None]


def key(name: str, token_start: int | None = None) -> tuple[str, str, int | None, None]:
    """The key for a token, or without an offset, for the doc. Hot loops spell it out."""
    return EXTENSION, name, token_start, None


class TokenKeys(dict[int, tuple]):
    """`keys[token_start]` is the key of `name` for a token. Docs share the keys of small offsets,
    since a new tuple for each token would keep the garbage collector busy."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __missing__(self, token_start: int) -> tuple:
        made = key(self._name, token_start)
        if token_start < _MOST_SHARED_KEYS:
            self[token_start] = made
        return made

    def fill(self, doc: Doc, token_starts: Iterable[int], values: Iterable[Any]) -> None:
        """Store a value for each of some tokens."""
        user_data(doc).update(zip(map(self.__getitem__, token_starts), values))


def user_data(doc: Doc) -> dict[Any, Any]:
    """`doc.user_data`, for which spaCy's type stubs allow only strings as keys."""
    return doc.user_data


def add_extensions(extensions: Sequence[Extension]) -> None:
    """Register all of some extensions, or none if another program has one of the names."""
    missing = [each for each in extensions if not each[0].has_extension(each[1])]
    for owner, name, getter, _ in extensions:
        taken = owner.get_extension(name)
        # A partial function comes back from a worker's pickle as another object.
        if taken and getattr(taken[2], "func", taken[2]) is not getattr(getter, "func", getter):
            raise DialnormError(
                f"spacy-dialnorm needs the extension `{owner.__name__}._.{name}`, which other code "
                f"has registered. Rename that one, or call `{owner.__name__}.remove_extension"
                f'("{name}")` first.'
            )
    for owner, name, getter, setter in missing:
        owner.set_extension(name, getter=getter, setter=setter)
