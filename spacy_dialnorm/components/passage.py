"""A doc as the models see it: segments grouped into sentences, whatever its tokens are."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Container, Sequence
from itertools import pairwise

from spacy.tokens import Doc

from ..attributes.dialects import given_dialect, token_dialect, write_token_dialects
from ..attributes.norms import Tokens, read_norms
from ..engines.base import Output, Sentence
from ..text.projection import project
from ..text.segments import PROTECTED, WORD, Segments, segment, sentence_starts
from ..text.spelling import Alphabet, fold, match_case


class Passage:
    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        self.tokens = Tokens(doc)
        self.segments = segment(self.tokens.text)
        if len(doc) > 1 and doc.has_annotation("SENT_START"):
            offsets = [sentence.start_char for sentence in doc.sents]
        else:
            offsets = sentence_starts(self.tokens.text)
        starts = self.segments.starts
        cuts = sorted({len(starts), *(bisect_left(starts, offset) for offset in offsets)})
        self.sentences = [slice(*ends) for ends in pairwise(cuts)]

    def words(self, sentence: slice) -> list[str]:
        return words_of(self.segments[sentence])

    def _token_start(self, segment_index: int) -> int:
        starts = self.tokens.starts
        return starts[bisect_right(starts, self.segments.starts[segment_index]) - 1]

    def dialects(self) -> list[str | None]:
        """For each sentence, the dialect that the user gave or that was identified."""
        return [token_dialect(self.doc, self._token_start(part.start)) for part in self.sentences]

    def has_given_dialects(self) -> bool:
        return all(given_dialect(self.doc, self._token_start(s.start)) for s in self.sentences)

    def with_given(self, dialects: Sequence[str | None]) -> list[str | None]:
        return [
            given_dialect(self.doc, self._token_start(part.start)) or dialect
            for part, dialect in zip(self.sentences, dialects)
        ]

    def write_dialects(self, dialects: Sequence[str | None]) -> None:
        starts = self.tokens.starts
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


def words_of(segments: Segments) -> list[str]:
    return [text for text, kind in zip(segments.texts, segments.kinds) if kind == WORD]


def to_sentence(
    segments: Segments, dialect: str | None, alphabet: Alphabet, keep: Container[str] = ()
) -> Sentence:
    """An engine's input. Words that it must not touch become protected spans."""
    words, kinds = segments.texts.copy(), segments.kinds.copy()
    for index, kind in enumerate(segments.kinds):
        if kind == WORD:
            form = alphabet.read(words[index])
            if form and form not in keep:
                words[index] = form
            else:
                kinds[index] = PROTECTED
    return Sentence(words, kinds, segments.spaces, dialect)


def to_pieces(segments: Segments, sentence: Sentence, output: Output) -> list[str]:
    """An engine's output as text, in the letter case of the original."""
    pieces = []
    for text, word, kind, norm, space in zip(
        segments.texts, sentence.words, sentence.kinds, output.norms, output.spaces
    ):
        if kind == WORD:
            text = unicodedata.normalize("NFC", text)
            if norm != word:
                text = match_case(norm, text)
        pieces.append(text + " " if space else text)
    return pieces
