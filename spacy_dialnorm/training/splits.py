"""Divides a corpus for training."""

import random
from collections.abc import Sequence

from ..corpus.aligned import Aligned

MOST_HELD_OUT_WORDS = 20_000
_DEV_SHARE = 0.1
_LONGEST_SENTENCE = 100


def shorten(sentences: Sequence[Aligned]) -> list[Aligned]:
    """Cut up what is too long for a sentence, such as a word list with no blank lines."""
    return [
        part
        for each in sentences
        for part in (
            each.cut(each.by_word().starts[::_LONGEST_SENTENCE])
            if len(each.starts) > 2 * _LONGEST_SENTENCE
            else [each]
        )
    ]


def split(
    sentences: Sequence[Aligned], most_words: int, most_share: float = _DEV_SHARE
) -> tuple[list[Aligned], list[Aligned]]:
    """The rest, and a seeded random sample within both limits. Both keep their order."""
    words = sum(len(sentence.starts) for sentence in sentences)
    count = max(1, round(min(most_share, most_words / max(words, 1)) * len(sentences)))
    chosen = set(random.Random(0).sample(range(len(sentences)), count))
    rest = [sentence for index, sentence in enumerate(sentences) if index not in chosen]
    return rest, [sentences[index] for index in sorted(chosen)]
