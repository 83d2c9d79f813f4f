"""Picks the words that a model is least sure of, for a person to check."""

from collections.abc import Iterable, Iterator
from heapq import nsmallest
from operator import attrgetter

from spacy.tokens import Doc, Span

from ..attributes.norms import read_norm
from ..corpus.review import Doubt
from ..files.lines import tidy
from ..text.spelling import MAX_WORD_LENGTH, fold
from .words import respellings

# A word that is left alone with this score needs no look.
_CERTAIN = 0.995
_CONTEXT_CHARACTERS = 100


class Doubts:
    """Keeps the `most` least certain words, in memory that does not grow with the text.

    Each pair of a word and a norm is kept once, where it has its lowest score.
    """

    def __init__(self, most: int) -> None:
        self._most = most
        self._found: dict[tuple[str, str], Doubt] = {}
        self._ceiling = float("inf")

    def add(self, docs: Iterable[Doc], places: Iterable[str]) -> None:
        for doc, place in zip(docs, places):
            for span, norm, score in _candidates(doc):
                key = _key(span.text, norm)
                if score < (self._found[key].score if key in self._found else self._ceiling):
                    self._found[key] = _doubt(span, norm, score, place)
                if len(self._found) > 2 * self._most:
                    kept = self.least_certain()
                    self._found = {_key(doubt.word, doubt.norm): doubt for doubt in kept}
                    self._ceiling = kept[-1].score

    def least_certain(self) -> list[Doubt]:
        return nsmallest(self._most, self._found.values(), key=attrgetter("score"))


def _key(word: str, norm: str) -> tuple[str, str]:
    return fold(word), fold(norm)


def _candidates(doc: Doc) -> Iterator[tuple[Span, str, float]]:
    """The changed and the uncertain words, less any punctuation that only moves up to them."""
    for start, end, source, norm, score in respellings(doc[:]):
        if norm == source and score >= _CERTAIN:
            continue
        words = [token.i for token in doc[start:end] if any(map(str.isalpha, token.text))]
        if words:
            span = doc[words[0] : words[-1] + 1]
            norm, score = span._.normalized, min(read_norm(token)[2] for token in span)
            if (norm != span.text or score < _CERTAIN) and len(span.text) <= 2 * MAX_WORD_LENGTH:
                yield span, tidy(norm), score


def _doubt(span: Span, norm: str, score: float, place: str) -> Doubt:
    doc = span.doc
    weakest = min(span, key=lambda token: read_norm(token)[2])
    left = "".join("".join(read_norm(token)[:2]) for token in doc[span.start : weakest.i])
    right = read_norm(weakest)[1] + doc[weakest.i + 1 : span.end]._.normalized
    options = [(tidy(left + option + right), p) for option, p in weakest._.norm_alternatives]
    # Spellings that differ only in their gaps would look alike.
    others = {text: p for text, p in reversed(options) if text != norm}
    before = _context(doc, range(span.start - 1, -1, -1))
    after = span[-1].whitespace_ + _context(doc, range(span.end, len(doc)))
    alternatives = [(norm, score), *sorted(others.items(), key=lambda item: -item[1])]
    return Doubt(span.text, norm, score, alternatives, before, after, span._.dialect, place)


def _context(doc: Doc, indices: range) -> str:
    """The text of the nearest of some tokens, as far as they are on the same line."""
    taken, size = [], 0
    for index in indices:
        size += len(doc[index]) + 1
        if size > _CONTEXT_CHARACTERS or "\n" in doc[index].text:
            break
        taken.append(index)
    return "".join(doc[index].text_with_ws for index in sorted(taken))
