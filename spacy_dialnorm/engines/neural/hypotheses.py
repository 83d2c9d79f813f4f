"""Puts what a network generated for a window on the window's words."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from ...text.projection import offsets
from ...text.segments import WORD
from ...text.spelling import fold
from ..base import Output, Sentence
from ..spans import share_out, write_pieces
from .guard import Guard


class Hypothesis(NamedTuple):
    """Generated words, each with its log probability given the source and those before it."""

    words: list[str]
    log_probs: list[float]
    # Whether the last word merges with the one after the window.
    joins: bool = False


def write_hypotheses(
    sentence: Sentence,
    output: Output,
    span: slice,
    hypotheses: Sequence[Hypothesis],
    guard: Guard,
    alternatives: int,
) -> None:
    """Write the first hypothesis. A word that falls back to its source gets the score 0.

    sentence: the source.
    output: its normalization, which is changed in place.
    span: the window of the sentence.
    hypotheses: what was generated for the window, the best first.
    guard: decides which words fall back.
    alternatives: the most norms to list for a word.
    """
    if not hypotheses:
        output.scores[span] = [0.0] * (span.stop - span.start)
        return
    read = [_read(sentence, span, each) for each in hypotheses[: None if alternatives else 1]]
    pieces, output.scores[span] = read[0]
    write_pieces(output, span, pieces)
    if hypotheses[0].joins and sentence.kinds[span.stop - 1 : span.stop + 1] == [WORD, WORD]:
        output.spaces[span.stop - 1] = False
    for place, index in enumerate(range(span.start, span.stop)):
        word = sentence.words[index]
        if not guard.allows(word, output.norms[index]):
            output.norms[index], output.scores[index] = word, 0.0
            gaps = slice(max(index - 1, 0), index + 1)
            output.spaces[gaps] = sentence.spaces[gaps]
        elif alternatives:
            options = [(pieces[place].strip(), scores[place]) for pieces, scores in read]
            allowed = [option for option in options if guard.allows(word, option[0])]
            output.alternatives[index] = _rank(allowed)[:alternatives]


def _read(
    sentence: Sentence, span: slice, hypothesis: Hypothesis
) -> tuple[Sequence[str], list[float]]:
    """Each source word's piece, and the probability of the generated words that it draws on."""
    words = [fold(word) + " " for word in hypothesis.words]
    pieces, starts = share_out(sentence, span, "".join(words).rstrip()), offsets(words)
    scores = []
    for start, piece in zip(offsets(pieces), pieces):
        first = max(bisect_right(starts, start) - 1, 0)
        last = max(bisect_left(starts, start + len(piece)), first + 1)
        scores.append(math.exp(sum(hypothesis.log_probs[first:last])))
    return pieces, scores


def _rank(options: Sequence[tuple[str, float]]) -> list[tuple[str, float]]:
    """The distinct norms. Hypotheses condition on different words, so a later one's score is
    held below the first one's, and below what the others leave of 1."""
    scores: dict[str, float] = {}
    for norm, score in options:
        scores.setdefault(norm, min(score, options[0][1], max(1 - sum(scores.values()), 0.0)))
    return sorted(scores.items(), key=lambda option: -option[1])
