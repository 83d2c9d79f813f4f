"""A doc as the models see it: segments grouped into sentences, whatever its tokens are."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Sequence
from itertools import pairwise, repeat

from spacy.attrs import SENT_START
from spacy.tokens import Doc

from ..attributes.dialects import given_dialect, token_dialect, write_token_dialects
from ..attributes.norms import Tokens, read_norms
from ..engines.base import Output, Sentence
from ..text.projection import project
from ..text.segments import DIRECTION_MARK, PROTECTED, WORD, Segments, segment, sentence_starts
from ..text.spelling import Alphabet, fold

# Text from Word and the web has no-break and thin spaces.
_SPACES = " \xa0\u2007\u2009\u200a\u202f"
_ODD_SPACE = re.compile(f"[{_SPACES[1:]}]|  ")


class Passage:
    """The segments have no direction marks, and any gap between them is one plain space. Their
    offsets are those of the doc, and `gaps` has the other gaps by the segment before each."""

    __slots__ = ("doc", "gaps", "segments", "sentences", "tokens")

    def __init__(self, doc: Doc, dialect_words: Container[str] = ()) -> None:
        self.doc = doc
        self.tokens = Tokens(doc)
        text = self.tokens.text
        if DIRECTION_MARK.search(text):
            text = DIRECTION_MARK.sub("", text) or text
        self.segments = segment(text, dialect_words)
        self.gaps = _take_gaps(self.segments) if _ODD_SPACE.search(text) else {}
        starts = self.segments.starts
        cuts = list(map(bisect_left, repeat(starts), sentence_starts(text)))
        if text is not self.tokens.text:
            _restore_offsets(starts, self.tokens.text)
        if len(doc) > 1 and doc.has_annotation(SENT_START):
            cuts = [bisect_left(starts, sentence.start_char) for sentence in doc.sents]
        cuts.append(len(starts))
        self.sentences = [slice(first, last) for first, last in pairwise(cuts) if first < last]

    def part(self, sentence: slice) -> Segments:
        return self.segments if len(self.sentences) == 1 else self.segments[sentence]

    def words(self, sentence: slice) -> list[str]:
        return words_of(self.part(sentence))

    def pieces(self) -> list[str]:
        """The doc's own text, cut at the segments."""
        tokens, starts = self.tokens, self.segments.starts
        if starts == tokens.starts:
            return tokens.pieces.copy()
        return [tokens.text[start:end] for start, end in pairwise([*starts, len(tokens.text)])]

    def token_index(self, segment_index: int) -> int:
        return bisect_right(self.tokens.starts, self.segments.starts[segment_index]) - 1

    def _first_tokens(self) -> list[int]:
        return [self.tokens.starts[self.token_index(part.start)] for part in self.sentences]

    def dialects(self) -> list[str | None]:
        """For each sentence, the dialect that the user gave or that was identified."""
        return [token_dialect(self.doc, start) for start in self._first_tokens()]

    def given_dialects(self) -> list[str | None]:
        if not self.doc.user_data:
            return [None] * len(self.sentences)
        return [given_dialect(self.doc, start) for start in self._first_tokens()]

    def write_dialects(self, dialects: Sequence[str | None]) -> None:
        starts = self.tokens.starts
        if len(dialects) == 1:
            return write_token_dialects(self.doc, starts, dialects[0])
        cuts = [bisect_left(starts, self.segments.starts[part.start]) for part in self.sentences]
        for first, last, dialect in zip(cuts, [*cuts[1:], len(starts)], dialects):
            write_token_dialects(self.doc, starts[first:last], dialect)

    def gold(self) -> list[Output]:
        """The norms on the doc's tokens, for each sentence."""
        tokens, starts = self.tokens, self.segments.starts
        pieces, scores = project(tokens.text, tokens.starts, *read_norms(tokens), starts)
        words = [fold(piece.strip()) for piece in pieces]
        spaces = [piece[-1:].isspace() for piece in pieces]
        return [Output(words[part], spaces[part], list(scores[part])) for part in self.sentences]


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


def words_of(segments: Segments) -> list[str]:
    return [text for text, kind in zip(segments.texts, segments.kinds) if kind == WORD]


def to_sentence(segments: Segments, dialect: str | None, alphabet: Alphabet) -> Sentence:
    """An engine's input. Words that it cannot read become protected spans."""
    texts, kinds, read = segments.texts, segments.kinds, alphabet.read
    words = [read(text) if kind == WORD else text for text, kind in zip(texts, kinds)]
    if "" in words:
        kinds = [kind if word else PROTECTED for word, kind in zip(words, kinds)]
        words = [word or text for word, text in zip(words, texts)]
    return Sentence(words, kinds, segments.spaces, dialect, typed=texts)
