"""The dialect of docs and spans. Each token carries that of its sentence."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import Any

from spacy.tokens import Doc, Span

from .keys import EXTENSION, key, user_data

# What the user set outranks what was identified, whichever came first.
_GIVEN = "dialect"
_IDENTIFIED = "identified_dialect"
_DIALECT_SCORES = "dialect_scores"


def given_dialect(doc: Doc, token_start: int) -> str | None:
    """The dialect that the user set for the token at an offset, or for its doc."""
    data = user_data(doc)
    return data.get((EXTENSION, _GIVEN, token_start, None)) or data.get(key(_GIVEN))


def token_dialect(doc: Doc, token_start: int) -> str | None:
    return given_dialect(doc, token_start) or user_data(doc).get(
        (EXTENSION, _IDENTIFIED, token_start, None)
    )


def is_identified(doc: Doc) -> bool:
    return key(_IDENTIFIED, 0) in user_data(doc)


def write_doc_dialect(doc: Doc, dialect: str | None, scores: dict[str, float]) -> None:
    user_data(doc)[key(_IDENTIFIED)] = dialect
    user_data(doc)[key(_DIALECT_SCORES)] = scores


def write_token_dialects(doc: Doc, token_starts: Iterable[int], dialect: str | None) -> None:
    data = user_data(doc)
    for start in token_starts:
        data[EXTENSION, _IDENTIFIED, start, None] = dialect


def _get_span_dialect(span: Span | Doc) -> str | None:
    votes = Counter(token_dialect(token.doc, token.idx) for token in span)
    del votes[None]
    return max(votes, key=votes.__getitem__, default=None)


def _set_span_dialect(span: Span, dialect: str | None) -> None:
    for token in span:
        user_data(span.doc)[key(_GIVEN, token.idx)] = dialect


def _get_doc_dialect(doc: Doc) -> str | None:
    data = user_data(doc)
    return data.get(key(_GIVEN)) or data.get(key(_IDENTIFIED)) or _get_span_dialect(doc)


def _get_dialect_scores(doc: Doc) -> dict[str, float]:
    return user_data(doc).get(key(_DIALECT_SCORES), {})


def _set_doc_field(name: str, doc: Doc, value: Any) -> None:
    user_data(doc)[key(name)] = value


def register() -> None:
    Span.set_extension("dialect", getter=_get_span_dialect, setter=_set_span_dialect, force=True)
    for name, getter in ((_GIVEN, _get_doc_dialect), (_DIALECT_SCORES, _get_dialect_scores)):
        Doc.set_extension(name, getter=getter, setter=partial(_set_doc_field, name), force=True)
