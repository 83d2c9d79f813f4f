"""`token._.norm`, its whitespace and score, and the normalized text of docs and spans."""

from collections.abc import Sequence
from functools import partial
from operator import add, attrgetter
from typing import Any

from spacy.tokens import Doc, Span, Token

from ..text.projection import offsets, project
from ..text.spelling import search_key
from .keys import EXTENSION, key, user_data

_NORM = "norm"
_WHITESPACE = "norm_whitespace"
_SCORE = "norm_score"
# The length that a token had when it was normalized. It shows up a later retokenization.
_LENGTH = "norm_source_length"
_ALTERNATIVES = "norm_alternatives"
_PREFIXES = {(EXTENSION, name) for name in (_NORM, _WHITESPACE, _SCORE, _LENGTH, _ALTERNATIVES)}
_TEXT, _SPACE = attrgetter("orth_"), attrgetter("whitespace_")


class Tokens:
    """The tokens of a doc, read once."""

    __slots__ = ("doc", "items", "pieces", "starts", "text", "texts")

    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        self.items = list(doc)
        self.texts: list[str] = list(map(_TEXT, self.items))
        self.pieces: list[str] = list(map(add, self.texts, map(_SPACE, self.items)))
        self.starts = offsets(self.pieces)
        self.text = "".join(self.pieces)


def write_norms(
    tokens: Tokens, pieces: Sequence[str], scores: Sequence[float], compact: bool = False
) -> None:
    """Store each token's normalized text, given with its trailing space, and its score.

    compact: leave `norm_` alone, and store nothing for the sake of retokenizing. For corpora.
    """
    data = user_data(tokens.doc)
    if key(_NORM, 0) in data or key(_LENGTH, 0) in data:
        # An earlier run may have stored values inside what is now one token.
        for stale in list(filter(_is_norm_key, data)):
            del data[stale]
    for token, start, text, source, piece, score in zip(
        tokens.items, tokens.starts, tokens.texts, tokens.pieces, pieces, scores
    ):
        norm = text
        if piece != source:
            norm = piece.removesuffix(" ")
            if (norm == piece) != (text == source):
                data[EXTENSION, _WHITESPACE, start, None] = piece[len(norm) :]
        # The first norm is always stored, to tell an unchanged doc from one without norms.
        if norm != text or not start:
            data[EXTENSION, _NORM, start, None] = norm
        if score != 1.0:
            data[EXTENSION, _SCORE, start, None] = score
        if not compact:
            data[EXTENSION, _LENGTH, start, None] = len(text)
            token.norm_ = search_key(norm or text)


def write_alternatives(token: Token, alternatives: Sequence[tuple[str, float]]) -> None:
    user_data(token.doc)[key(_ALTERNATIVES, token.idx)] = list(alternatives)


def _get_alternatives(token: Token) -> list[tuple[str, float]]:
    data = user_data(token.doc)
    stored = data.get(key(_ALTERNATIVES, token.idx))
    if stored and data.get(key(_LENGTH, token.idx)) == len(token):
        return [(norm, score) for norm, score in stored]
    norm, _, score = read_norm(token)
    return [(norm, score)]


def _is_norm_key(name: Any) -> bool:
    return isinstance(name, tuple) and name[:2] in _PREFIXES


def has_norms(doc: Doc) -> bool:
    return key(_NORM, 0) in user_data(doc) or any(map(_is_norm_key, user_data(doc)))


def read_norm(token: Token) -> tuple[str, str, float]:
    """A token's norm, norm whitespace and score."""
    data, start = user_data(token.doc), token.idx
    if data.get((EXTENSION, _LENGTH, start, None)) != len(token):
        retokenized = _read_retokenized(token)
        if retokenized:
            return retokenized
    return _stored(data, start, token.text, token.whitespace_)


def read_norms(tokens: Tokens) -> tuple[list[str], list[float]]:
    """The inverse of `write_norms`."""
    norms = [read_norm(token) for token in tokens.items]
    return [norm + whitespace for norm, whitespace, _ in norms], [score for _, _, score in norms]


def _stored(data: dict, start: int, text: str, whitespace: str) -> tuple[str, str, float]:
    return (
        data.get((EXTENSION, _NORM, start, None), text),
        data.get((EXTENSION, _WHITESPACE, start, None), whitespace),
        data.get((EXTENSION, _SCORE, start, None), 1.0),
    )


def _read_retokenized(token: Token) -> tuple[str, str, float] | None:
    """Re-cut the stored norms around a token that was merged or split since."""
    doc, data = token.doc, user_data(token.doc)
    if key(_LENGTH, 0) not in data:
        return None
    first, last = token.i, token.i + 1
    while key(_LENGTH, doc[first].idx) not in data:
        first -= 1
    while last < len(doc) and key(_LENGTH, doc[last].idx) not in data:
        last += 1
    text, origin = doc[first:last].text_with_ws, doc[first].idx
    starts = [start for start in range(len(text)) if key(_LENGTH, origin + start) in data]
    pieces, scores = [], []
    for start, end in zip(starts, [*starts[1:], len(text)]):
        cut = start + data[key(_LENGTH, origin + start)]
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
    doc, data = token.doc, user_data(token.doc)
    if key(_LENGTH, 0) in data and data.get(key(_LENGTH, token.idx)) != len(token):
        tokens = Tokens(doc)
        write_norms(tokens, *read_norms(tokens))
    data[key(name, token.idx)] = value
    if name == _NORM:
        token.norm_ = search_key(str(value) or token.text)


def _get_normalized(tokens: Doc | Span) -> str:
    get = user_data(tokens.doc).get
    parts: list[str] = []
    for token in tokens:
        start, text = token.idx, token.orth_
        # `read_norm` without the score, spelled out for speed.
        if get((EXTENSION, _LENGTH, start, None)) == len(text):
            parts.append(get((EXTENSION, _NORM, start, None), text))
            parts.append(get((EXTENSION, _WHITESPACE, start, None), token.whitespace_))
        else:
            parts += read_norm(token)[:2]
    # A span ends without its last space, as `span.text` does.
    return "".join(parts[:-1] if isinstance(tokens, Span) else parts)


def register() -> None:
    for index, name in enumerate((_NORM, _WHITESPACE, _SCORE)):
        getter, setter = partial(_get_norm_field, index), partial(_set_norm_field, name)
        Token.set_extension(name, getter=getter, setter=setter, force=True)
    Token.set_extension(_ALTERNATIVES, getter=_get_alternatives, force=True)
    Span.set_extension("normalized", getter=_get_normalized, force=True)
    Doc.set_extension("normalized", getter=_get_normalized, force=True)
