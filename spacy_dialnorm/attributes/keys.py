"""How spaCy keys the values of extensions."""

from typing import Any

from spacy.tokens import Doc

EXTENSION = "._."


def key(name: str, token_start: int | None = None) -> tuple[str, str, int | None, None]:
    """The key for a token, or without an offset, for the doc. Hot loops spell it out."""
    return EXTENSION, name, token_start, None


def user_data(doc: Doc) -> dict[Any, Any]:
    # spaCy's type stubs allow only strings as keys.
    return doc.user_data
