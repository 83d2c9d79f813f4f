"""Scores speech recognition output, with and without counting spelling variants."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from rapidfuzz.distance import LCSseq
from spacy.language import Language

from ..corpus.aligned import Aligned
from ..text.spelling import fold, match_case
from .measures import Counts, check_length, count_errors, error_rates, summarize
from .predictions import normalize_texts
from .words import split_words


class SpeechScorer:
    """Normalizes the references once, for any number of systems.

    nlp: best with `keep_standard` off, or a standard reference leaves its hypothesis as it is.
    dialects: of each reference. Those that are None are identified.
    """

    def __init__(
        self, nlp: Language, references: Sequence[str], dialects: Sequence[str | None]
    ) -> None:
        _check_lengths(references)
        self._nlp = nlp
        self._dialects = [each.dialect for each in normalize_texts(nlp, references, dialects)]
        # Once more, since the sentences of one utterance may have been given several dialects.
        self._references = normalize_texts(nlp, references, self._dialects)

    def count(self, hypotheses: Sequence[str]) -> dict[str, list[Counts]]:
        """Each utterance's errors, `before` and `after` both sides are normalized."""
        _check_lengths(hypotheses)
        pairs = [
            (reference, _agreeing(reference, hypothesis))
            for reference, hypothesis in zip(
                self._references, normalize_texts(self._nlp, hypotheses, self._dialects)
            )
        ]
        return {
            "before": [_count(right.source, found.source) for right, found in pairs],
            "after": [_count(right.target, found.target) for right, found in pairs],
        }

    def scores(self, counts: dict[str, list[Counts]]) -> dict[str, Any]:
        return {when: summarize(some, self._dialects, error_rates) for when, some in counts.items()}


def _check_lengths(texts: Sequence[str]) -> None:
    for index, text in enumerate(texts):
        check_length(index, text.split())


def _count(reference: str, hypothesis: str) -> Counts:
    return count_errors([split_words(reference)], split_words(hypothesis))


def _agreeing(reference: Aligned, hypothesis: Aligned) -> Aligned:
    """Give each word that was recognized rightly the norm that it has in the reference.

    Norms depend on context, so an error would otherwise spread to its neighbours. A word is also
    right if its norm is the other side's word: a model may respell what is standard already.
    """
    right, found = reference.source_pieces(), hypothesis.source_pieces()
    pieces = list(hypothesis.pieces)

    def adopt(own: int, other: int) -> None:
        """The letter case stays the hypothesis's own, and so does the gap after the word."""
        norm = reference.pieces[other].strip()
        if found[own][0].isupper() != right[other][0].isupper():
            norm = match_case(fold(norm), found[own])
        pieces[own] = norm + " " * (pieces[own] or found[own]).endswith(" ")

    for words, others in ((hypothesis.pieces, right), (found, reference.pieces)):
        for own, other, _ in _matches(words, others):
            adopt(own, other)
    for own, other, is_last in _matches(found, right):
        if found[own] == right[other] and not is_last:
            pieces[own] = reference.pieces[other]
        else:
            adopt(own, other)
    return replace(hypothesis, pieces=pieces)


def _matches(words: Sequence[str], others: Sequence[str]) -> Iterator[tuple[int, int, bool]]:
    """The places of the words that two lists share, and whether each ends a run of them."""
    keys = ([fold(word.strip()) for word in side] for side in (words, others))
    for own, other, size in LCSseq.opcodes(*keys).as_matching_blocks():
        yield from ((own + step, other + step, step == size - 1) for step in range(size))
