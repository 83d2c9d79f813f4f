"""`token._.keep_spelling`, by which users protect tokens and spans."""

from spacy.tokens import Span, Token

from .keys import EXTENSION, user_data
from .norms import Tokens

_KEEP = "keep_spelling"


def kept_ranges(tokens: Tokens) -> list[tuple[int, int]]:
    """The character ranges of the protected tokens."""
    data = user_data(tokens.doc)
    return [
        (start, start + len(token))
        for token, start in zip(tokens.items, tokens.starts)
        if data.get((EXTENSION, _KEEP, start, None))
    ]


def _get_span(span: Span) -> bool:
    return len(span) > 0 and all(token._.get(_KEEP) for token in span)


def _set_span(span: Span, value: bool) -> None:
    for token in span:
        token._.set(_KEEP, value)


def register() -> None:
    Token.set_extension(_KEEP, default=False, force=True)
    Span.set_extension(_KEEP, getter=_get_span, setter=_set_span, force=True)
