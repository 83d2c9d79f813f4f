"""The `._.` attributes.

Values lie in `doc.user_data` under spaCy's own keys for token extensions, so `DocBin`,
`Doc.from_docs` and `Span.as_doc` carry them. They are written in bulk, which is several times
faster than going through `token._`.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from spacy.tokens import Doc, Span, Token

from .text.projection import offsets, project
from .text.spelling import search_key

_EXTENSION = "._."
_NORM = "norm"
_WHITESPACE = "norm_whitespace"
_SCORE = "norm_score"
# The length that a token had when it was normalized. It shows up a later retokenization.
_LENGTH = "norm_source_length"
# What the user set outranks what was identified, whichever came first.
_GIVEN = "dialect"
_IDENTIFIED = "identified_dialect"
_DIALECT_SCORES = "dialect_scores"


def _key(name: str, offset: int | None = None) -> tuple[str, str, int | None, None]:
    return _EXTENSION, name, offset, None


class Tokens:
    """The tokens of a doc, read once."""

    __slots__ = ("doc", "items", "pieces", "starts", "text")

    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        self.items = list(doc)
        self.pieces = [token.text_with_ws for token in self.items]
        self.starts = offsets(self.pieces)
        self.text = "".join(self.pieces)


def write_norms(tokens: Tokens, pieces: Sequence[str], scores: Sequence[float]) -> None:
    """Store each token's normalized text, given with its trailing space, and its score."""
    data = tokens.doc.user_data
    if _key(_LENGTH, 0) in data:
        # An earlier run may have stored values inside what is now one token.
        for key in [key for key in data if _is_norm_key(key)]:
            del data[key]
    for token, start, source, piece, score in zip(
        tokens.items, tokens.starts, tokens.pieces, pieces, scores
    ):
        norm = text = token.text
        if piece != source:
            norm = piece.removesuffix(" ")
            if (norm == piece) != (text == source):
                data[_EXTENSION, _WHITESPACE, start, None] = piece[len(norm) :]
        data[_EXTENSION, _NORM, start, None] = norm
        data[_EXTENSION, _LENGTH, start, None] = len(text)
        if score != 1.0:
            data[_EXTENSION, _SCORE, start, None] = score
        token.norm_ = search_key(norm or text)


def write_gold(tokens: Tokens, pieces: Sequence[str], scores: Sequence[float]) -> None:
    """Like `write_norms`, but storing only what differs from the text: corpora are large."""
    data = tokens.doc.user_data
    for token, start, source, piece, score in zip(
        tokens.items, tokens.starts, tokens.pieces, pieces, scores
    ):
        norm = token.text if piece == source else piece.removesuffix(" ")
        # The first norm is always stored, to tell an unchanged doc from one without gold.
        if norm != token.text or not start:
            data[_EXTENSION, _NORM, start, None] = norm
        if piece[len(norm) :] != token.whitespace_:
            data[_EXTENSION, _WHITESPACE, start, None] = piece[len(norm) :]
        if score != 1.0:
            data[_EXTENSION, _SCORE, start, None] = score


def _is_norm_key(key: Any) -> bool:
    return isinstance(key, tuple) and key[:2] in _NORM_PREFIXES


_NORM_PREFIXES = {(_EXTENSION, name) for name in (_NORM, _WHITESPACE, _SCORE, _LENGTH)}


def has_norms(doc: Doc) -> bool:
    return _key(_NORM, 0) in doc.user_data or any(map(_is_norm_key, doc.user_data))


def read_norm(token: Token) -> tuple[str, str, float]:
    """A token's norm, norm whitespace and score."""
    data, start = token.doc.user_data, token.idx
    if data.get((_EXTENSION, _LENGTH, start, None)) != len(token):
        retokenized = _read_retokenized(token)
        if retokenized:
            return retokenized
    return _stored(data, start, token.text, token.whitespace_)


def _stored(data: dict, start: int, text: str, whitespace: str) -> tuple[str, str, float]:
    return (
        data.get((_EXTENSION, _NORM, start, None), text),
        data.get((_EXTENSION, _WHITESPACE, start, None), whitespace),
        data.get((_EXTENSION, _SCORE, start, None), 1.0),
    )


def _read_retokenized(token: Token) -> tuple[str, str, float] | None:
    """Re-cut the stored norms around a token that was merged or split since."""
    doc, data = token.doc, token.doc.user_data
    if _key(_LENGTH, 0) not in data:
        return None
    first, last = token.i, token.i + 1
    while _key(_LENGTH, doc[first].idx) not in data:
        first -= 1
    while last < len(doc) and _key(_LENGTH, doc[last].idx) not in data:
        last += 1
    text, origin = doc[first:last].text_with_ws, doc[first].idx
    starts = [start for start in range(len(text)) if _key(_LENGTH, origin + start) in data]
    pieces, scores = [], []
    for start, end in zip(starts, [*starts[1:], len(text)]):
        cut = start + data[_key(_LENGTH, origin + start)]
        norm, whitespace, score = _stored(data, origin + start, text[start:cut], text[cut:end])
        pieces.append(norm + whitespace)
        scores.append(score)
    new_starts = [doc[index].idx - origin for index in range(first, last)]
    new_pieces, new_scores = project(text, starts, pieces, scores, new_starts)
    piece, score = new_pieces[token.i - first], new_scores[token.i - first]
    if piece == token.text_with_ws:
        return token.text, token.whitespace_, score
    norm = piece.removesuffix(" ")
    return norm, piece[len(norm) :], score


def _get_norm_field(index: int, token: Token) -> str | float:
    return read_norm(token)[index]


def _set_norm_field(name: str, token: Token, value: str | float) -> None:
    doc, data = token.doc, token.doc.user_data
    if _key(_LENGTH, 0) in data and data.get(_key(_LENGTH, token.idx)) != len(token):
        norms = [read_norm(each) for each in doc]
        pieces = [norm + whitespace for norm, whitespace, _ in norms]
        write_norms(Tokens(doc), pieces, [score for _, _, score in norms])
    data[_key(name, token.idx)] = value
    if name == _NORM:
        token.norm_ = search_key(str(value) or token.text)


def _get_normalized(tokens: Doc | Span) -> str:
    parts = [part for token in tokens for part in read_norm(token)[:2]]
    # A span ends without its last space, as `span.text` does.
    return "".join(parts[:-1] if isinstance(tokens, Span) else parts)


def given_dialect(doc: Doc, token_start: int) -> str | None:
    """The dialect that the user set for the token at an offset, or for its doc."""
    data = doc.user_data
    return data.get((_EXTENSION, _GIVEN, token_start, None)) or data.get(_key(_GIVEN))


def token_dialect(doc: Doc, token_start: int) -> str | None:
    return given_dialect(doc, token_start) or doc.user_data.get(
        (_EXTENSION, _IDENTIFIED, token_start, None)
    )


def is_identified(doc: Doc) -> bool:
    return _key(_IDENTIFIED, 0) in doc.user_data


def write_doc_dialect(doc: Doc, dialect: str | None, scores: dict[str, float]) -> None:
    doc.user_data[_key(_IDENTIFIED)] = dialect
    doc.user_data[_key(_DIALECT_SCORES)] = scores


def write_token_dialects(doc: Doc, token_starts: Iterable[int], dialect: str | None) -> None:
    data = doc.user_data
    for start in token_starts:
        data[_EXTENSION, _IDENTIFIED, start, None] = dialect


def _get_span_dialect(span: Span | Doc) -> str | None:
    votes = Counter(token_dialect(token.doc, token.idx) for token in span)
    del votes[None]
    return max(votes, key=votes.__getitem__, default=None)


def _set_span_dialect(span: Span, dialect: str | None) -> None:
    for token in span:
        span.doc.user_data[_key(_GIVEN, token.idx)] = dialect


def _get_doc_dialect(doc: Doc) -> str | None:
    data = doc.user_data
    return data.get(_key(_GIVEN)) or data.get(_key(_IDENTIFIED)) or _get_span_dialect(doc)


def _get_dialect_scores(doc: Doc) -> dict[str, float]:
    return doc.user_data.get(_key(_DIALECT_SCORES), {})


def _set_doc_field(name: str, doc: Doc, value: Any) -> None:
    doc.user_data[_key(name)] = value


def _register() -> None:
    # No lambdas: spaCy pickles the getters and setters for spawned workers.
    for index, name in enumerate((_NORM, _WHITESPACE, _SCORE)):
        getter, setter = partial(_get_norm_field, index), partial(_set_norm_field, name)
        Token.set_extension(name, getter=getter, setter=setter, force=True)
    Span.set_extension("normalized", getter=_get_normalized, force=True)
    Span.set_extension("dialect", getter=_get_span_dialect, setter=_set_span_dialect, force=True)
    Doc.set_extension("normalized", getter=_get_normalized, force=True)
    for name, doc_getter in ((_GIVEN, _get_doc_dialect), (_DIALECT_SCORES, _get_dialect_scores)):
        Doc.set_extension(name, getter=doc_getter, setter=partial(_set_doc_field, name), force=True)


_register()
