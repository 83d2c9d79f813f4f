"""Aligns a text with its normalization, such that the aligned pieces rebuild it exactly."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ..text.projection import divide
from ..text.segments import Segments, segment
from ..text.spelling import fold
from .words import WordAligner

# How many unlike words in a row still count as respelling, and not as paraphrase.
WORD_PAIR_TOLERANCE = 1000
SENTENCE_TOLERANCE = 2
TEXT_TOLERANCE = 0
SET_ASIDE = 0.0
_ALIKE = 0.5
# A word whose neighbours both correspond may differ more.
_ALIKE_IN_PLACE = 0.75
_LEARNING_ROUNDS = 2
_LEARNING_WORDS = 40_000


class Alignment(NamedTuple):
    """For each segment of the source: its offset, its share of the target, and 1 or SET_ASIDE."""

    starts: list[int]
    pieces: list[str]
    scores: list[float]


class _Group(NamedTuple):
    source: slice
    target: slice
    source_word: str
    target_word: str


def learn_aligner(pairs: Sequence[tuple[str, str]]) -> WordAligner:
    """Learn a corpus's sound correspondences and recurring word pairs from a sample of it."""
    words = sum(source.count(" ") + 1 for source, _ in pairs)
    sample = []
    for old, new in pairs[:: 1 + words // _LEARNING_WORDS]:
        share = min(1.0, _LEARNING_WORDS / (old.count(" ") + 1))
        sample.append([segment(text[: round(share * len(text))]) for text in (old, new)])
    aligner = WordAligner()
    for _ in range(_LEARNING_ROUNDS):
        groups = [group for source, target in sample for group in _groups(source, target, aligner)]
        aligner = WordAligner((group.source_word, group.target_word) for group in groups)
    return aligner


def align(
    source: str,
    target: str,
    aligner: WordAligner | None = None,
    tolerance: int = WORD_PAIR_TOLERANCE,
) -> Alignment:
    """Share out `target` over the segments of `source`."""
    old = segment(source)
    count = len(old.texts)
    if source == target:
        return Alignment(old.starts, old.pieces(), [1.0] * count)
    if count <= 1:
        return Alignment([0], [target], [1.0])
    aligner = aligner or WordAligner()
    new = segment(target)
    groups = list(_groups(old, new, aligner))
    new_pieces = new.pieces()
    pieces, scores = [""] * count, [1.0] * count
    pending = ""
    for group in groups:
        text = "".join(new_pieces[group.target])
        parts = old.texts[group.source]
        if not parts:
            # An insertion goes with the word before it, or at the very start with the next.
            if group.source.start:
                pieces[group.source.start - 1] += text
            else:
                pending += text
        elif len(parts) == 1:
            pieces[group.source.start] = text
        else:
            word = text.rstrip()
            shares = divide(parts, word)
            pieces[group.source] = [*shares[:-1], shares[-1] + text[len(word) :]]
    pieces[0] = pending + pieces[0]
    for group in _paraphrases(groups, aligner, tolerance):
        first = group.source.start if group.source_word else max(group.source.start - 1, 0)
        for index in range(first, max(group.source.stop, first + 1)):
            scores[index] = SET_ASIDE
    return Alignment(old.starts, pieces, scores)


def _groups(old: Segments, new: Segments, aligner: WordAligner) -> Iterator[_Group]:
    source, target = list(map(fold, old.texts)), list(map(fold, new.texts))
    i = j = 0
    for link in aligner.align(source, target):
        left, right = slice(i, i + link.sources), slice(j, j + link.targets)
        yield _Group(left, right, "".join(source[left]), "".join(target[right]))
        i, j = left.stop, right.stop


def _paraphrases(
    groups: Iterable[_Group], aligner: WordAligner, tolerance: int
) -> Iterator[_Group]:
    def difference(group: _Group) -> float:
        return aligner.difference(group.source_word, group.target_word)

    with_words = (g for g in groups if g.source_word[:1].isalnum() or g.target_word[:1].isalnum())
    for alike, run in groupby(with_words, lambda group: difference(group) <= _ALIKE):
        members = list(run)
        lone = len(members) == 1 and difference(members[0]) <= _ALIKE_IN_PLACE
        if not (alike or lone) and len(members) > tolerance:
            yield from members
