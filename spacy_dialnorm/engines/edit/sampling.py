"""Chooses the words that the edit tagger trains on."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from ..memory import DOMAIN_SHIFT, Memory, Sample

# The tagger is for rare words, so it skips a pair seen n times with probability 1 - n^-0.7.
_SUBSAMPLING = 0.7
# In replay, a domain with four times the text is drawn twice as often.
_DOMAIN_POWER = 0.5


class Word(NamedTuple):
    form: str
    target: str
    variety: int
    fold: int


def weighted_words(
    samples: Iterable[tuple[Sample, int]], memory: Memory, unnamed_weight: float
) -> Iterator[tuple[Word, float]]:
    """The words of samples and their folds, each with the chance that it is trained on."""
    for sample, fold in samples:
        weight = 1.0 if sample.variety else unnamed_weight
        for form, target in sample.word_pairs():
            seen = memory.counts[form][target][sample.variety]
            yield Word(form, target, sample.variety, fold), weight * seen**-_SUBSAMPLING


class Replay:
    """Draws words from a whole corpus, so that a step need not read a large batch to find them."""

    def __init__(self, words: Iterable[tuple[Word, float]] = ()) -> None:
        weights: Mapping[Word, float] = defaultdict(float)
        sizes = Counter[int]()
        for word, weight in words:
            weights[word] += weight  # type: ignore[index]
            sizes[word.variety >> DOMAIN_SHIFT] += weight  # type: ignore[assignment]
        self._words: Sequence[Word] = list(weights)
        self._totals = list(
            accumulate(
                weight * (sizes[word.variety >> DOMAIN_SHIFT] + 1) ** (_DOMAIN_POWER - 1)
                for word, weight in weights.items()
            )
        )

    def draw(self, count: int) -> list[Word]:
        return random.choices(self._words, cum_weights=self._totals, k=count) if self._words else []
