"""The core's input and its output."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import repeat

from ..identification.documents import Identification
from ..text.segments import DIRECTION_MARK, Segments, segment, sentence_starts
from ..text.sentences import Sentence

# Text from Word and the web has no-break and thin spaces.
_SPACES = " \xa0\u2007\u2009\u200a\u202f"
_ODD_SPACE = re.compile(f"[{_SPACES[1:]}]")
_LINE_BREAK = re.compile(r"[\n\r\u2028\u2029]\s*")


class Text:
    """A string, cut into segments and sentences.

    The segments have no direction marks, and any gap between them is one plain space. Their
    offsets are those of the string, and `gaps` has the other gaps by the segment before each.

    string: the text as it was typed.
    dialect_words: lowercase words that are no speaker's label, even before a colon.
    dialects: the offsets, from 0, at which the user's dialect changes, each with that dialect.
    breaks: the offsets at which sentences start, in place of those after end punctuation.
    """

    __slots__ = (
        "earlier",
        "gaps",
        "given",
        "protected",
        "segments",
        "sentences",
        "string",
    )

    def __init__(
        self,
        string: str,
        dialect_words: Container[str] = (),
        dialects: Sequence[tuple[int, str | None]] = ((0, None),),
        breaks: Iterable[int] | None = None,
    ) -> None:
        self.string = plain = string
        if DIRECTION_MARK.search(string):
            plain = DIRECTION_MARK.sub("", string) or string
        self.segments = segment(plain, dialect_words)
        self.gaps = _take_gaps(self.segments) if "  " in plain or _ODD_SPACE.search(plain) else {}
        starts = self.segments.starts
        cuts = [*map(bisect_left, repeat(starts), sentence_starts(plain))]
        if plain is not string:
            _restore_offsets(starts, string)
        if breaks is not None:
            lines = (match.end() for match in _LINE_BREAK.finditer(string))
            cuts = [bisect_left(starts, offset) for offset in (0, *breaks, *lines)]
        # The user's dialect for each sentence.
        self.given: list[str | None]
        if len(cuts) == len(dialects) == 1 and starts:
            self.sentences, self.given = [slice(0, len(starts))], [dialects[0][1]]
        else:
            changes = [bisect_left(starts, offset) for offset, _ in dialects]
            cuts = sorted({*cuts, *changes, len(starts)})
            self.sentences = [*map(slice, cuts, cuts[1:])]
            self.given = [dialects[bisect_right(changes, cut) - 1][1] for cut in cuts[:-1]]
        # Character ranges that are to stay as they are.
        self.protected: Sequence[tuple[int, int]] = ()
        # What an earlier component has identified.
        self.earlier: Identification | None = None

    def sentence(self, part: slice, dialect: str | None = None) -> Sentence:
        """One of `sentences`, as it was typed."""
        whole = self.segments
        return Sentence(whole.texts[part], whole.kinds[part], whole.spaces[part], dialect)

    def part(self, sentence: slice) -> Segments:
        """The segments of one of `sentences`."""
        return self.segments if len(self.sentences) == 1 else self.segments[sentence]


@dataclass(slots=True)
class Result:
    """What a model has found in a text.

    text: the text as it was typed.
    dialect, region: its main dialect and that dialect's region; None for another language.
    dialect_scores: each label's probability, if the dialect was identified.
    sentence_dialects: the dialect of each sentence.
    starts: the offset in `text` of each word, mark or protected span.
    pieces: the norm of each of these, with the whitespace after it.
    scores: the chance that each norm is right.
    alternatives: on request, the likeliest norms with their scores, by the index of a piece.
    """

    text: str
    dialect: str | None = None
    region: str | None = None
    dialect_scores: dict[str, float] = field(default_factory=dict)
    sentence_dialects: Sequence[str | None] = ()
    starts: Sequence[int] = ()
    pieces: list[str] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)
    alternatives: dict[int, list[tuple[str, float]]] = field(default_factory=dict)

    @property
    def normalized(self) -> str:
        """The whole text in its conventional spelling."""
        return "".join(self.pieces) if self.starts else self.text


def _take_gaps(segments: Segments) -> dict[int, str]:
    gaps: dict[int, str] = {}
    kept: list[int] = []
    for index, text in enumerate(segments.texts):
        if kept and not text.strip(_SPACES):
            gaps[len(kept) - 1] = " " * segments.spaces[index - 1] + text
            segments.spaces[index - 1] = True
        else:
            kept.append(index)
    columns: list[list] = [segments.texts, segments.kinds, segments.starts, segments.spaces]
    for column in columns:
        column[:] = [column[index] for index in kept]
    return gaps


def _restore_offsets(starts: list[int], text: str) -> None:
    """Move offsets of the text without its direction marks to the text itself."""
    marks = [mark.start() - count for count, mark in enumerate(DIRECTION_MARK.finditer(text))]
    starts[1:] = [start + bisect_left(marks, start) for start in starts[1:]]
