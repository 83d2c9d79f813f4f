"""What each whitespace-separated word of a source becomes."""

import unicodedata
from collections.abc import Iterator, Sequence

from ..corpus.aligned import Aligned


def split_words(text: str) -> list[str]:
    return unicodedata.normalize("NFC", text).split()


def word_pieces(sentence: Aligned) -> list[str]:
    """A piece for each source word. One with no final space runs into the next."""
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
