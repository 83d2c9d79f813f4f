"""What the normalizer has found for one doc, and how that is put on its tokens."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence

from spacy.tokens import Doc

from ..attributes.dialects import is_identified, write_doc_dialect
from ..attributes.norms import write_alternatives, write_norms
from ..engines.base import Output, Sentence
from ..identification.documents import Identification
from ..text.projection import project
from ..text.segments import PROTECTED
from ..text.spelling import Alphabet, match_case
from .passage import Passage


class Prediction:
    """Each sentence's dialect, and each segment's output with its space and its score."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self.dialects: Sequence[str | None] = [None] * len(passage.sentences)
        self.identification: Identification | None = None
        self.forced: str | None = None
        self.pieces = passage.pieces()
        self.scores = [1.0] * len(self.pieces)
        self.replaced: Mapping[int, str] = {}
        self.alternatives: dict[int, list[tuple[str, float]]] = {}

    def take_identification(self, found: Identification) -> None:
        self.identification = found
        self.dialects = [own or other for own, other in zip(self.dialects, found.sentences)]

    def add(self, part: slice, sentence: Sentence, output: Output, alphabet: Alphabet) -> None:
        """Take an engine's output for a sentence, in the letter case of the original."""

        def as_written(norm: str, word: str, text: str) -> str:
            plain = alphabet.plain(text)
            return plain if norm == word else match_case(norm, plain)

        texts = self.passage.segments.texts[part]
        norms = [
            text if kind == PROTECTED else norm if text == word else as_written(norm, word, text)
            for text, word, kind, norm in zip(texts, sentence.words, sentence.kinds, output.norms)
        ]
        self.pieces[part] = [n + " " if space else n for n, space in zip(norms, output.spaces)]
        self.scores[part] = output.scores
        for index, found in output.alternatives.items():
            word, text = sentence.words[index], texts[index]
            written = [(as_written(norm, word, text), score) for norm, score in found]
            self.alternatives[part.start + index] = written

    def write(self, doc: Doc) -> None:
        passage = self.passage if self.passage.doc is doc else Passage(doc)
        if found := self.identification:
            write_doc_dialect(doc, found.dialect, found.scores)
        elif self.forced:
            write_doc_dialect(doc, None, {})
        if found or self.forced or (any(self.dialects) and not is_identified(doc)):
            passage.write_dialects(self.dialects)
        for index, piece in self.replaced.items():
            self.pieces[index] = piece
        for index, gap in passage.gaps.items():
            if self.pieces[index].endswith(" ") and not self.pieces[index].endswith(gap):
                self.pieces[index] = self.pieces[index].rstrip(" ") + gap
        tokens, starts = passage.tokens, passage.segments.starts
        write_norms(tokens, *project(tokens.text, starts, self.pieces, self.scores, tokens.starts))
        if self.alternatives:
            self._write_alternatives(passage)

    def _write_alternatives(self, passage: Passage) -> None:
        """A token of several words gets the alternatives of the least certain."""
        segments, tokens = passage.segments, passage.tokens
        indices = sorted(self.alternatives, key=self.scores.__getitem__, reverse=True)
        for number, index in {passage.token_index(index): index for index in indices}.items():
            token = tokens.items[number]
            if segments.starts[index] + len(segments.texts[index]) <= token.idx + len(token):
                before = "".join(self.pieces[bisect_left(segments.starts, token.idx) : index])
                after = token._.norm[len(before) + len(self.pieces[index].removesuffix(" ")) :]
                found = self.alternatives[index]
                write_alternatives(token, [(before + norm + after, p) for norm, p in found])
