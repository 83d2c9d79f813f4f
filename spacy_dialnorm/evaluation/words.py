"""What each word of a source becomes, with words that merge taken together."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spacy.tokens import Span

from ..attributes.norms import read_norm
from ..corpus.aligned import Aligned


def split_words(text: str) -> list[str]:
    return unicodedata.normalize("NFC", text).split()


def word_pieces(sentence: Aligned) -> list[str]:
    """A piece for each whitespace-separated word. One with no final space runs into the next."""
    if not sentence.source.strip():
        return []
    pieces = sentence.by_word().pieces
    last = max((index for index, piece in enumerate(pieces) if piece.strip()), default=0)
    return [
        " ".join(words) + " " * (piece[-1].isspace() or index == last)
        if (words := split_words(piece))
        else ""
        for index, piece in enumerate(pieces)
    ]


def word_groups(*outputs: Sequence[str]) -> Iterator[slice]:
    """The shortest runs of source words that none of some outputs merges with a neighbour."""
    start, merging = 0, [False] * len(outputs)
    for end, pieces in enumerate(zip(*outputs), 1):
        merging = [piece[-1] != " " if piece else still for piece, still in zip(pieces, merging)]
        if not any(merging):
            yield slice(start, end)
            start = end


class Respelling(NamedTuple):
    """A token, or several between which the spacing changes. Both texts have any final space."""

    start: int
    end: int
    source: str
    norm: str
    score: float


def respellings(span: Span) -> Iterator[Respelling]:
    start, source, norm, score = span.start, "", "", 1.0
    for end, token in enumerate(span, span.start + 1):
        text, space, own_score = read_norm(token)
        source, norm = source + token.text_with_ws, norm + text + space
        score = min(score, own_score)
        if space == token.whitespace_ or not norm or end == span.end:
            yield Respelling(start, end, source, norm, score)
            start, source, norm, score = end, "", "", 1.0
