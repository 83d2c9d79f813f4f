"""Aligns a text with its normalization word by word, in time linear in their length.

The aligned pieces rebuild the normalization exactly.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from ..text.projection import divide
from ..text.segments import Segments, segment
from ..text.spelling import MAX_WORD_LENGTH, fold
from .characters import SoundRules

# The numbers of source and target words that can correspond, and the cost of each shape.
_SHAPES = {(1, 1): 0.0, (2, 1): 0.6, (1, 2): 0.6, (2, 2): 1.5, (3, 1): 1.2, (1, 3): 1.2}
_LONGEST_RUN = 3
_SKIP_COST = 0.3
_BAND = 12
_ANCHOR_SIZES = (4, 2, 1)
_HABIT_COUNT = 3
_HABIT_SHARE = 0.1
_SKIP_HABIT_SHARE = 0.6
# How many unlike words in a row still count as respelling, and not as paraphrase.
WORD_PAIR_TOLERANCE = 1000
SENTENCE_TOLERANCE = 2
TEXT_TOLERANCE = 0
SET_ASIDE = 0.0
_ALIKE = 0.5
# A word whose neighbours both correspond may differ more.
_ALIKE_IN_PLACE = 0.75
_SURELY_ALIKE = 0.4
_MOST_CUT_WORDS = 500
_LEARNING_ROUNDS = 2
_LEARNING_WORDS = 40_000


class Link(NamedTuple):
    """So many words of the source stand for so many of the target."""

    sources: int
    targets: int


class WordAligner:
    """Compares words by spelling, after applying what it has learned of the corpus."""

    def __init__(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        counts = Counter(pairs)
        totals: Counter[str] = Counter()
        for (source, _), count in counts.items():
            totals[source] += count
        # Pairs that recur are right however unlike they look.
        self._habits = {
            (source, target)
            for (source, target), count in counts.most_common()
            if source
            and count >= _HABIT_COUNT
            and count >= totals[source] * (_HABIT_SHARE if target else _SKIP_HABIT_SHARE)
        }
        self._rules = SoundRules(
            [
                (source, target)
                for source, target in counts
                if source.isalpha() and 0 < len(target) <= MAX_WORD_LENGTH >= len(source)
            ]
        )
        self._rewritten: dict[str, str] = {}

    def _rewrite(self, word: str) -> str:
        if word not in self._rewritten:
            self._rewritten[word] = self._rules.rewrite(word)
        return self._rewritten[word]

    def _distance(self, source: str, target: str) -> float:
        if source == target:
            return 0.0
        if (source, target) in self._habits:
            return 0.3
        if source[0].isalnum() != target[0].isalnum():
            return len(source) + len(target) + 1.0
        return min(
            Levenshtein.distance(source, target),
            Levenshtein.distance(self._rewrite(source), target) + 0.2,
        )

    def difference(self, source: str, target: str) -> float:
        """From about 0 for a respelling to 1 or more for another word, or for none."""
        if not (source and target):
            return 0.0 if (source, target) in self._habits else 1.0
        return self._distance(source, target) / max(len(source), len(target))

    def align(self, source: Sequence[str], target: Sequence[str]) -> list[Link]:
        return list(self._align(source, target, _ANCHOR_SIZES))

    def _align(
        self, source: Sequence[str], target: Sequence[str], anchor_sizes: Sequence[int]
    ) -> Iterator[Link]:
        # No other alignment can beat pairs that differ by less than the cost of two regroupings.
        if len(source) == len(target) and sum(map(self._distance, source, target)) <= 1.2:
            yield from [Link(1, 1)] * len(source)
        elif min(len(source), len(target)) > 2 * _BAND and anchor_sizes:
            anchors = _anchors([self._rewrite(word) for word in source], target, anchor_sizes[0])
            cuts = [(0, 0), *anchors, (len(source), len(target))]
            for (i, j), (next_i, next_j) in pairwise(cuts):
                yield from self._align(source[i:next_i], target[j:next_j], anchor_sizes[1:])
        else:
            cuts = [(0, 0), *self._sure_cuts(source, target), (len(source), len(target))]
            for (i, j), (next_i, next_j) in pairwise(cuts):
                if next_i - i == next_j - j == 1 and len(cuts) > 2:
                    yield Link(1, 1)
                else:
                    yield from self._search(source[i:next_i], target[j:next_j])

    def _sure_cuts(self, source: Sequence[str], target: Sequence[str]) -> Iterator[tuple[int, int]]:
        """The gaps that correspond by their letters, and have like words on both sides. They
        spare nearly all of the search."""
        if max(len(source), len(target)) > _MOST_CUT_WORDS:
            return
        rewritten = list(map(self._rewrite, source))
        old_gaps, new_gaps = _gaps(rewritten), _gaps(target)
        old = " ".join(rewritten)
        for start, new_start, size in Levenshtein.editops(
            old, " ".join(target)
        ).as_matching_blocks():
            at = start - 1
            while (at := old.find(" ", at + 1, start + size)) >= 0:
                if (i := old_gaps.get(at)) and (j := new_gaps.get(at - start + new_start)):
                    sides = map(self.difference, source[i - 1 : i + 1], target[j - 1 : j + 1])
                    if max(sides) <= _SURELY_ALIKE:
                        yield i, j

    def _search(self, source: Sequence[str], target: Sequence[str]) -> list[Link]:
        """The cheapest links within a band around the diagonal."""
        n, m = len(source), len(target)
        if not (n and m):
            return [Link(1, 0)] * n + [Link(0, 1)] * m
        # Most pairs are alike, and a low limit on the cost spares nearly all of the band.
        limit = 2 + 1.3 * Levenshtein.distance(" ".join(source), " ".join(target))
        while (n, m) not in (best := self._cheapest(source, target, limit)):
            limit *= 3
        links = []
        while n or m:
            links.append(Link(*best[n, m][1:]))
            n, m = n - links[-1].sources, m - links[-1].targets
        return links[::-1]

    def _cheapest(
        self, source: Sequence[str], target: Sequence[str], limit: float
    ) -> dict[tuple[int, int], tuple[float, int, int]]:
        """For the pairs of prefixes that cost no more than `limit`: the cost and the last link."""
        n, m = len(source), len(target)
        source_runs, target_runs = _runs(source), _runs(target)
        band = _BAND + min(abs(n - m), 4 * _BAND)
        best: dict[tuple[int, int], tuple[float, int, int]] = {(0, 0): (0.0, 0, 0)}
        reached = [[0]]
        for i in range(n + 1):
            if not (recent := [j for row in reached[-_LONGEST_RUN:] for j in row]):
                break
            reached.append([])
            first, farthest = max(min(recent), (i - 1) * m // n - band), max(recent) + _LONGEST_RUN
            for j in range(first, min(m, i * m // n + band) + 1):
                if j > farthest and (i, j - 1) not in best:
                    break
                ways = []
                if before := best.get((i - 1, j)):
                    ways.append((before[0] + _skip_cost(source[i - 1]), 1, 0))
                if before := best.get((i, j - 1)):
                    ways.append((before[0] + _skip_cost(target[j - 1]), 0, 1))
                for sources, old in source_runs[i]:
                    for targets, new in target_runs[j]:
                        before = best.get((i - sources, j - targets))
                        if before and (shape_cost := _SHAPES.get((sources, targets))) is not None:
                            cost = before[0] + shape_cost + self._distance(old, new)
                            ways.append((cost, sources, targets))
                for way in sorted(ways):
                    if way[0] > limit:
                        break
                    if way[1] < 2 or self._is_merge(source[i - way[1] : i], target[j - way[2] : j]):
                        best[i, j] = way
                        reached[-1].append(j)
                        break
        return best

    def _is_merge(self, source: Sequence[str], target: Sequence[str]) -> bool:
        """Whether the first and the last word both help to spell the target."""
        joined = "".join(target)
        whole, *shortened = (
            self._distance("".join(words), joined) for words in (source, source[1:], source[:-1])
        )
        return whole < min(shortened) or whole == min(shortened) <= len(joined) / 3


def _gaps(words: Sequence[str]) -> dict[int, int]:
    """The offset of each space that joins some words, with the number of words before it."""
    ends = accumulate(len(word) + 1 for word in words[:-1])
    return {end - 1: count for count, end in enumerate(ends, 1)}


def _skip_cost(word: str) -> float:
    return _SKIP_COST + (0.9 * len(word) if word[0].isalnum() else 0.0)


def _runs(words: Sequence[str]) -> list[list[tuple[int, str]]]:
    """For each place, the runs of up to three words that end there, written as one."""
    runs: list[list[tuple[int, str]]] = [[]]
    for index, word in enumerate(words):
        runs.append([(1, word)])
        if word[0].isalnum() and index and words[index - 1][0].isalnum():
            runs[-1] += [(size + 1, run + word) for size, run in runs[-2] if size < _LONGEST_RUN]
    return runs


def _anchors(source: Sequence[str], target: Sequence[str], size: int) -> list[tuple[int, int]]:
    """The longest ordered chain of word sequences that occur once in each text."""

    def unique(words: Sequence[str]) -> dict[tuple[str, ...], int]:
        grams = [tuple(words[index : index + size]) for index in range(len(words) - size + 1)]
        counts = Counter(grams)
        return {
            gram: index + size // 2
            for index, gram in enumerate(grams)
            if counts[gram] == 1 and len("".join(gram)) > 5
        }

    in_target = unique(target)
    chain_ends: list[int] = []
    chains: list[tuple] = []
    for gram, i in unique(source).items():
        if (j := in_target.get(gram)) is not None:
            length = bisect_left(chain_ends, j)
            chain_ends[length : length + 1] = [j]
            chains[length : length + 1] = [((i, j), chains[length - 1] if length else None)]
    anchors = []
    chain = chains[-1] if chains else None
    while chain:
        anchor, chain = chain
        anchors.append(anchor)
    return anchors[::-1]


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
