"""`token._.norm`, its whitespace and score, the normalized text, and `keep_spelling`."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import compress, count
from operator import add, attrgetter, ne
from typing import Any

from spacy.tokens import Doc, Span, Token

from ..text.memo import Memo
from ..text.projection import offsets, project
from ..text.spelling import search_key
from .keys import EXTENSION, Extension, TokenKeys, key, user_data

_NORM = "norm"
_WHITESPACE = "norm_whitespace"
_SCORE = "norm_score"
# The length that a token had when it was normalized. It shows up a later retokenization.
_LENGTH = "norm_source_length"
_ALTERNATIVES = "norm_alternatives"
_PREFIXES = {(EXTENSION, name) for name in (_NORM, _WHITESPACE, _SCORE, _LENGTH, _ALTERNATIVES)}
_NORM_AT, _WHITESPACE_AT, _SCORE_AT, _LENGTH_AT = map(
    TokenKeys, (_NORM, _WHITESPACE, _SCORE, _LENGTH)
)
_KEEP = "keep_spelling"
_NORMALIZERS = "normalizers"
# The value of `token.norm_`. Swiss Standard German has no ß.
NORM_KEYS = Memo(lambda norm: search_key(norm).replace("ß", "ss"))
_TEXT, _SPACE = attrgetter("orth_"), attrgetter("whitespace_")


class Tokens:
    """The tokens of a doc, read once."""

    __slots__ = ("doc", "pieces", "starts", "text", "texts")

    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        # Tokens that outlived a batch would set off garbage collections.
        tokens = list(doc)
        self.texts: list[str] = list(map(_TEXT, tokens))
        self.pieces: list[str] = list(map(add, self.texts, map(_SPACE, tokens)))
        self.starts = offsets(self.pieces)
        self.text = "".join(self.pieces)


def write_norms(
    tokens: Tokens, pieces: Sequence[str], scores: Sequence[float], compact: bool = False
) -> None:
    """Store each token's normalized text, given with its trailing space, and its score.

    compact: leave `norm_` alone, and store nothing for the sake of retokenizing. For corpora.
    """
    data = user_data(tokens.doc)
    # An earlier run may have stored values inside what is now one token.
    for stale in list(filter(_is_norm_key, data)):
        del data[stale]
    norms = _store(tokens.doc, tokens.starts, tokens.texts, tokens.pieces, pieces, scores)
    if not compact:
        _mark(tokens.doc, tokens.doc, tokens.starts, tokens.texts, norms)
    if tokens.texts:
        # The first norm tells an unchanged doc from one without norms.
        data.setdefault(key(_NORM, 0), tokens.texts[0])
    if tokens.texts and not compact:
        # `Doc.to_json` refuses an attribute with no stored value. None means unchanged, since
        # `Doc.from_docs` may yet put a space after a doc's only token.
        space = tokens.doc[0].whitespace_ if len(tokens.texts) > 1 else None
        data.setdefault(key(_WHITESPACE, 0), space)
        data.setdefault(key(_SCORE, 0), 1.0)


def _store(
    doc: Doc,
    starts: Sequence[int],
    texts: Sequence[str],
    sources: Sequence[str],
    pieces: Sequence[str],
    scores: Sequence[float],
) -> list[str]:
    """Store what differs from the source. Returns each token's norm, or else its text."""
    data, norms = user_data(doc), list(texts)
    for index in compress(count(), map(ne, pieces, sources)):
        piece, text = pieces[index], texts[index]
        norm = piece.removesuffix(" ")
        if (norm == piece) != (text == sources[index]):
            data[_WHITESPACE_AT[starts[index]]] = piece[len(norm) :]
        if norm != text:
            data[_NORM_AT[starts[index]]] = norm
            norms[index] = norm or text
    unsure = [score != 1.0 for score in scores]
    _SCORE_AT.fill(doc, compress(starts, unsure), compress(scores, unsure))
    return norms


def _mark(
    doc: Doc,
    tokens: Iterable[Token],
    starts: Sequence[int],
    texts: Sequence[str],
    norms: Sequence[str],
) -> None:
    """Set `norm_`, and store the lengths that show up a retokenization."""
    _LENGTH_AT.fill(doc, starts, map(len, texts))
    for token, norm in zip(tokens, norms):
        token.norm_ = NORM_KEYS[norm]


def normalizers_of(doc: Doc) -> Sequence[str]:
    """The names of the components whose norms a doc has."""
    return user_data(doc).get(key(_NORMALIZERS), ())


def write_normalizers(doc: Doc, names: Sequence[str]) -> None:
    """Store what `normalizers_of` gives."""
    user_data(doc)[key(_NORMALIZERS)] = names


def kept_ranges(tokens: Tokens) -> list[tuple[int, int]]:
    """The character ranges of the tokens that have `keep_spelling`."""
    data = user_data(tokens.doc)
    pairs = zip(tokens.starts, tokens.texts) if data else ()
    return [(at, at + len(text)) for at, text in pairs if data.get((EXTENSION, _KEEP, at, None))]


def write_alternatives(token: Token, alternatives: Sequence[tuple[str, float]]) -> None:
    """Store a token's likeliest norms with their scores."""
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
    """Whether a doc has been normalized, or has gold norms."""
    return key(_NORM, 0) in user_data(doc) or any(map(_is_norm_key, user_data(doc)))


def read_norm(token: Token) -> tuple[str, str, float]:
    """A token's norm, norm whitespace and score."""
    data, start = user_data(token.doc), token.idx
    if data.get((EXTENSION, _LENGTH, start, None)) != len(token) and (run := _retokenized(token)):
        piece, score = next((p, s) for each, p, s in zip(*run) if each.idx == start)
        if piece == token.text_with_ws:
            return token.text, token.whitespace_, score
        norm = piece.removesuffix(" ")
        return norm, piece[len(norm) :], score
    return _stored(data, start, token.text, token.whitespace_)


def read_norms(tokens: Tokens) -> tuple[list[str], list[float]]:
    """The inverse of `write_norms`."""
    norms = [read_norm(token) for token in tokens.doc]
    return [norm + whitespace for norm, whitespace, _ in norms], [score for _, _, score in norms]


def _stored(data: dict, start: int, text: str, whitespace: str) -> tuple[str, str, float]:
    space = data.get((EXTENSION, _WHITESPACE, start, None))
    return (
        data.get((EXTENSION, _NORM, start, None), text),
        whitespace if space is None else space,
        data.get((EXTENSION, _SCORE, start, None), 1.0),
    )


def _retokenized(token: Token) -> tuple[list[Token], Sequence[str], Sequence[float]] | None:
    """The tokens that were merged or split along with one, and their re-cut norms and scores."""
    doc, data, first = token.doc, user_data(token.doc), token.i
    if key(_LENGTH, 0) not in data and key(_LENGTH, token.idx) not in data:
        return None
    while key(_LENGTH, doc[first].idx) not in data:
        first -= 1
        # No split leaves a space, so this token has never been normalized.
        if doc[first].whitespace_:
            return None
    run = [doc[first]]
    for other in map(doc.__getitem__, range(first + 1, len(doc))):
        # The retokenizer calls setters before it removes the tokens inside a merged one.
        if other.idx >= run[-1].idx + len(run[-1]):
            if run[-1].whitespace_ or key(_LENGTH, other.idx) in data:
                break
            run.append(other)
    text, origin = "".join(each.text_with_ws for each in run), run[0].idx
    starts = [start for start in range(len(text)) if key(_LENGTH, origin + start) in data]
    pieces, scores = [], []
    for start, end in zip(starts, [*starts[1:], len(text)]):
        cut = start + data[key(_LENGTH, origin + start)]
        norm, whitespace, score = _stored(data, origin + start, text[start:cut], text[cut:end])
        pieces.append(norm + whitespace)
        scores.append(score)
    return run, *project(text, starts, pieces, scores, [each.idx - origin for each in run])


def _get_norm_field(index: int, token: Token) -> str | float:
    return read_norm(token)[index]


def _set_norm_field(name: str, token: Token, value: str | float) -> None:
    data = user_data(token.doc)
    if data.get(key(_LENGTH, token.idx)) != len(token) and (found := _retokenized(token)):
        run, pieces, scores = found
        for start in range(run[0].idx, run[-1].idx + len(run[-1])):
            for prefix in _PREFIXES:
                data.pop((*prefix, start, None), None)
        starts, texts = [each.idx for each in run], [each.text for each in run]
        norms = _store(token.doc, starts, texts, [t.text_with_ws for t in run], pieces, scores)
        _mark(token.doc, run, starts, texts, norms)
    data[key(name, token.idx)] = value
    if name == _NORM:
        token.norm_ = NORM_KEYS[str(value) or token.text]


def _get_normalized(tokens: Doc | Span) -> str:
    get = user_data(tokens.doc).get
    parts: list[str] = []
    for token in tokens:
        start, text = token.idx, token.orth_
        # `read_norm` without the score, spelled out for speed.
        if get((EXTENSION, _LENGTH, start, None)) == len(text):
            parts.append(get((EXTENSION, _NORM, start, None), text))
            space = get((EXTENSION, _WHITESPACE, start, None))
            parts.append(token.whitespace_ if space is None else space)
        else:
            parts += read_norm(token)[:2]
    # A span ends without its last space, as `span.text` does.
    return "".join(parts[:-1] if isinstance(tokens, Span) else parts)


def _get_kept(tokens: Token | Span) -> bool:
    some = [tokens] if isinstance(tokens, Token) else tokens
    return len(some) > 0 and all(user_data(each.doc).get(key(_KEEP, each.idx)) for each in some)


def _set_kept(tokens: Token | Span, value: bool) -> None:
    for token in [tokens] if isinstance(tokens, Token) else tokens:
        user_data(token.doc)[key(_KEEP, token.idx)] = value


EXTENSIONS: list[Extension] = [
    *(
        (Token, name, partial(_get_norm_field, index), partial(_set_norm_field, name))
        for index, name in enumerate((_NORM, _WHITESPACE, _SCORE))
    ),
    (Token, _ALTERNATIVES, _get_alternatives, None),
    *((owner, _KEEP, _get_kept, _set_kept) for owner in (Token, Span)),
    *((owner, "normalized", _get_normalized, None) for owner in (Span, Doc)),
]
