"""Between a doc and the core's texts and results."""

from bisect import bisect_left, bisect_right
from collections.abc import Container

from spacy.attrs import SENT_START
from spacy.tokens import Doc

from ..attributes import dialects, norms
from ..core.corrections import CORRECTED, CORRECTED_HERE
from ..core.normalizer import Gold
from ..core.texts import Result, Text
from ..identification.backend import Backend
from ..identification.documents import Identification
from ..labels import FOREIGN, LEFT_ALONE, STANDARD_LABELS, split_domain
from ..text.projection import project
from ..text.sentences import Output, words_of
from ..text.spelling import fold


class Passage(Text):
    """A doc's text, with its sentences and with the dialects and protection that the user set."""

    __slots__ = ("doc", "tokens")

    def __init__(self, doc: Doc, dialect_words: Container[str] = ()) -> None:
        self.doc, self.tokens = doc, norms.Tokens(doc)
        has_sentences = len(doc) > 1 and doc.has_annotation(SENT_START)
        breaks = [sentence.start_char for sentence in doc.sents] if has_sentences else None
        given = dialects.given_dialects(doc, self.tokens.starts)
        super().__init__(self.tokens.text, dialect_words, given, breaks)
        self.protected = norms.kept_ranges(self.tokens)

    def of(self, doc: Doc) -> "Passage":
        """The same passage for a doc that may be a copy of its own, with other tokens."""
        if doc is not self.doc:
            self.doc, self.tokens = doc, norms.Tokens(doc)
        return self

    def _token_index(self, segment_index: int) -> int:
        return bisect_right(self.tokens.starts, self.segments.starts[segment_index]) - 1

    def _first_tokens(self) -> list[int]:
        return [self.tokens.starts[self._token_index(part.start)] for part in self.sentences]

    def dialects(self) -> list[str | None]:
        """For each sentence, the dialect that the user gave or that was identified."""
        return [dialects.token_dialect(self.doc, start) for start in self._first_tokens()]

    def identification(self) -> Identification | None:
        """What a component has identified, unless the doc has sentences that none has seen."""
        doc = self.doc
        if doc.user_data and all(dialects.is_identified(doc, at) for at in self._first_tokens()):
            return Identification(dialects.doc_dialect(doc), doc._.dialect_scores, self.dialects())
        return None

    def labelled(self) -> list[tuple[list[str], str]]:
        """The words and the dialect of each sentence that has one."""
        pairs = zip(map(self.part, self.sentences), self.dialects())
        return [(words_of(part), split_domain(label)[0]) for part, label in pairs if label]

    def gold(self) -> list[Gold]:
        """The sentences to learn norms from. Of a review file, only those with corrections."""
        if not norms.has_norms(self.doc):
            return []
        tokens, starts = self.tokens, self.segments.starts
        pieces, scores = project(tokens.text, tokens.starts, *norms.read_norms(tokens), starts)
        words = [fold(piece.strip()) for piece in pieces]
        spaces = [piece[-1:].isspace() for piece in pieces]
        gold, is_review = [], CORRECTED in scores or CORRECTED_HERE in scores
        for part, label in zip(self.sentences, self.dialects()):
            output = Output(words[part], spaces[part], list(scores[part]))
            corrected = [index for index, score in enumerate(output.scores) if score < 0]
            is_dialect = split_domain(label or "")[0] not in (*STANDARD_LABELS, FOREIGN)
            if is_dialect and bool(corrected) == is_review:
                gold.append(Gold(self.part(part), label, output, corrected))
        return gold

    def add_earlier_dialects(self, result: Result) -> None:
        """Keep the labels of an earlier normalizer, unless only this one has found a dialect."""

        def choose(earlier: str | None, own: str | None) -> str | None:
            is_news = not earlier or (earlier in LEFT_ALONE and own and own not in LEFT_ALONE)
            return own if is_news else earlier

        result.sentence_dialects = list(map(choose, self.dialects(), result.sentence_dialects))
        if (dialect := choose(dialects.doc_dialect(self.doc), result.dialect)) != result.dialect:
            result.dialect, result.dialect_scores = dialect, self.doc._.dialect_scores

    def write_dialects(self, result: Result, identifier: Backend, only_given: bool = False) -> None:
        """Write a result's dialects and their regions, or only the regions of the user's own."""
        doc, starts = self.doc, self.tokens.starts
        if not only_given:
            dialect = result.dialect if result.dialect_scores else None
            dialects.write_doc_dialect(doc, dialect, result.dialect_scores, identifier.regions)
        cuts = [bisect_left(starts, self.segments.starts[part.start]) for part in self.sentences]
        for first, last, label in zip(cuts, [*cuts[1:], len(starts)], result.sentence_dialects):
            if not only_given:
                dialects.write_token_dialects(doc, starts[first:last], label)
            dialects.write_token_regions(doc, starts[first:last], label, identifier.region(label))

    def write_norms(self, result: Result, keep_earlier: bool) -> None:
        """With `keep_earlier`, a token that the result leaves unchanged keeps the norm it has."""
        tokens = self.tokens
        new = project(tokens.text, result.starts, result.pieces, result.scores, tokens.starts)
        if keep_earlier and tokens.texts:
            both = zip(tokens.pieces, zip(*norms.read_norms(tokens)), zip(*new))
            chosen = [old if own[0] == text else own for text, old, own in both]
            new = [piece for piece, _ in chosen], [score for _, score in chosen]
        norms.write_norms(tokens, *new)
        # A token of several words gets the alternatives of the least certain.
        indices = sorted(result.alternatives, key=result.scores.__getitem__, reverse=True)
        starts, pieces = result.starts, result.pieces
        for number, index in {self._token_index(index): index for index in indices}.items():
            token = self.doc[number]
            if starts[index] + len(self.segments.texts[index]) <= token.idx + len(token):
                before = "".join(pieces[bisect_left(starts, token.idx) : index])
                after = token._.norm[len(before) + len(pieces[index].removesuffix(" ")) :]
                found = [(before + norm + after, p) for norm, p in result.alternatives[index]]
                norms.write_alternatives(token, found)
