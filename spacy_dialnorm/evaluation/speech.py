"""Scores speech recognition output, with and without counting spelling variants."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rapidfuzz.distance import LCSseq
from spacy.language import Language

from ..corpus.aligned import Aligned
from ..text.spelling import fold, match_case
from .measures import Counts, check_length, count_errors, error_rates, summarize
from .pipelines import normalize_texts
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

    Norms depend on context, so an error would otherwise spread to its neighbours.
    """
    right, found = reference.source_pieces(), hypothesis.source_pieces()
    keys = ([fold(word.strip()) for word in side] for side in (right, found))
    pieces = list(hypothesis.pieces)
    for start, own_start, size in LCSseq.opcodes(*keys).as_matching_blocks():
        for step in range(size):
            word, piece, index = (
                right[start + step],
                reference.pieces[start + step],
                own_start + step,
            )
            if word != found[index] or step == size - 1:
                # The gap after the word is the hypothesis's own, and so is the letter case.
                norm = piece.strip()
                if word.strip() != found[index].strip():
                    norm = match_case(fold(norm), found[index])
                gap = pieces[index] or found[index]
                piece = norm + " " * gap.endswith(" ")
            pieces[index] = piece
    return replace(hypothesis, pieces=pieces)
