"""Makes up training pairs by respelling standard words the way that the corpus does."""

import random
from collections.abc import Mapping, Sequence

import numpy as np

from ...alignment.characters import SoundRules
from ...text.spelling import MAX_WORD_LENGTH, fold

_FREQUENCY_POWER = 0.4
_MOST_WORDS = 100_000
_UNCHANGED = 0.15


def synthesize(
    pairs: Mapping[int, Sequence[tuple[str, str]]], word_counts: Mapping[str, float], count: int
) -> list[tuple[str, str, int]]:
    """`count` made-up words, each with its target and the dialect whose `pairs` shaped it."""
    counts = {fold(word): n for word, n in word_counts.items() if len(word) <= MAX_WORD_LENGTH}
    words = sorted(filter(str.isalpha, counts), key=counts.__getitem__, reverse=True)[:_MOST_WORDS]
    if not (words and count):
        return []
    rng = random.Random(np.random.randint(2**31))
    rules = {
        dialect: SoundRules([(target, form) for form, target in some if target.isalpha()])
        for dialect, some in pairs.items()
    }
    targets = rng.choices(words, [counts[word] ** _FREQUENCY_POWER for word in words], k=count)
    dialects = rng.choices(list(pairs), [len(some) ** 0.5 for some in pairs.values()], k=count)
    made = [
        (
            target if rng.random() < _UNCHANGED else rules[dialect].rewrite(target, rng),
            target,
            dialect,
        )
        for target, dialect in zip(targets, dialects)
    ]
    return [item for item in made if item[0]]
