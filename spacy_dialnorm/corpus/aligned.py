"""Aligned sentences, the form of every corpus once it is read, and their words."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import regex

from ..alignment.texts import (
    SENTENCE_TOLERANCE,
    SET_ASIDE,
    WORD_PAIR_TOLERANCE,
    Alignment,
    align,
    learn_aligner,
)
from ..text.projection import project

_WORD_START = regex.compile(r"(?<=\S\s+)\S")


@dataclass(slots=True)
class Entry:
    """A sentence or a text with its normalization, in chunks that are known to correspond.

    Chunks carry their own trailing spaces.
    """

    chunks: list[tuple[str, str]]
    dialect: str | None = None
    tolerance: int = SENTENCE_TOLERANCE


@dataclass(slots=True)
class Aligned:
    """A source text, and for the stretch of it at each offset, a piece of the target."""

    source: str
    starts: Sequence[int]
    pieces: Sequence[str]
    scores: Sequence[float]
    dialect: str | None = None

    @classmethod
    def from_pair(cls, source: str, target: str, dialect: str | None = None) -> "Aligned":
        return cls(source, *align(source, target), dialect)

    @property
    def target(self) -> str:
        return "".join(self.pieces)

    def source_pieces(self) -> list[str]:
        return [self.source[start:end] for start, end in pairwise([*self.starts, len(self.source)])]

    def by_word(self) -> "Aligned":
        """The same alignment, cut at the whitespace of the source."""
        starts = [0, *(match.start() for match in _WORD_START.finditer(self.source))]
        recut = project(self.source, self.starts, self.pieces, self.scores, starts)
        return Aligned(self.source, starts, *recut, self.dialect)

    def cut(self, offsets: Sequence[int]) -> Iterator["Aligned"]:
        """The parts between some offsets of the source, without their trailing whitespace."""
        places = sorted({0, len(self.starts), *(bisect_left(self.starts, at) for at in offsets)})
        ends = [*self.starts, len(self.source)]
        for first, last in pairwise(places):
            pieces = [*self.pieces[first : last - 1], self.pieces[last - 1].rstrip()]
            starts = [start - ends[first] for start in self.starts[first:last]]
            source = self.source[ends[first] : ends[last]].rstrip()
            yield Aligned(source, starts, pieces, self.scores[first:last], self.dialect)


def label_key(label: str) -> str:
    """What labels share that differ only in letter case, Unicode form or a full stop."""
    return unicodedata.normalize("NFKC", label).casefold().rstrip(".")


def count_words(sentences: Sequence[Aligned]) -> tuple[int, int]:
    """How many words there are, and how many of them are set aside as paraphrase."""
    words = sum(len(sentence.source.split()) for sentence in sentences)
    partial = (sentence for sentence in sentences if SET_ASIDE in sentence.scores)
    return words, sum(sentence.by_word().scores.count(SET_ASIDE) for sentence in partial)


def align_entries(entries: Sequence[Entry]) -> Iterator[Aligned]:
    """Align a corpus. A whole text is cut into sentences at the lines of its source."""
    loose = [entry.chunks[0] for entry in entries if entry.tolerance != WORD_PAIR_TOLERANCE]
    aligner = learn_aligner([(old.replace("\n", " "), new) for old, new in loose])
    word_pairs: dict[tuple[str, str], Alignment] = {}
    for entry in entries:
        starts: list[int] = []
        pieces: list[str] = []
        scores: list[float] = []
        source = ""
        for chunk in entry.chunks:
            found = word_pairs.get(chunk)
            if found is None:
                found = align(chunk[0].replace("\n", " "), chunk[1], aligner, entry.tolerance)
                if entry.tolerance == WORD_PAIR_TOLERANCE:
                    word_pairs[chunk] = found
            starts += [len(source) + start for start in found.starts]
            pieces += found.pieces
            scores += found.scores
            source += chunk[0]
        aligned = Aligned(source, starts, pieces, scores, entry.dialect)
        if "\n" in source:
            yield from aligned.cut([match.end() for match in regex.finditer("\n", source)])
        else:
            yield aligned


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


def respellings(sentence: Aligned) -> Iterator[Respelling]:
    """Cut a sentence wherever its target has the spacing of its source."""
    start, source, norm = 0, "", ""
    for end, (old, new) in enumerate(zip(sentence.source_pieces(), sentence.pieces), 1):
        source, norm = source + old, norm + new
        if source[-1].isspace() == new[-1:].isspace() or not norm or end == len(sentence.pieces):
            yield Respelling(start, end, source, norm, min(sentence.scores[start:end]))
            start, source, norm = end, "", ""
