"""What each word of a source becomes, with words that merge taken together."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..core.texts import Result
from ..corpus.aligned import Aligned


def split_words(text: str) -> list[str]:
    """The composed words between a text's whitespace."""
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
    """A piece, or several between which the spacing changes. Both texts have any final space."""

    start: int
    end: int
    source: str
    norm: str
    score: float


def respellings(result: Result) -> Iterator[Respelling]:
    """Cut a result wherever it has the spacing of its source."""
    start, source, norm, ends = 0, "", "", [*result.starts[1:], None]
    for end, (first, last, piece) in enumerate(zip(result.starts, ends, result.pieces), 1):
        source, norm = source + result.text[first:last], norm + piece
        if source[-1].isspace() == piece[-1:].isspace() or not norm or last is None:
            yield Respelling(start, end, source, norm, min(result.scores[start:end]))
            start, source, norm = end, "", ""
