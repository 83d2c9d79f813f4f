"""Cuts sentences into the stretches that a network is given."""

from collections.abc import Iterator, Sequence

from ...text.segments import WORD
from ..base import Sentence


def windows(
    sentence: Sentence, sizes: Sequence[int | None], most_size: int, most_words: int | None
) -> Iterator[slice]:
    """Spans within both limits, which end at a space where they can.

    A segment with no size is in no span, so the network can neither see nor change it.

    sentence: what is cut.
    sizes: the tokens that each of its segments takes.
    most_size: the most tokens in a span.
    most_words: the most words in a span, or None for no limit.
    """
    start = 0
    while start < len(sizes):
        end = at_space = start
        size = words = 0
        while end < len(sizes) and (next_size := sizes[end]) is not None:
            size += next_size
            is_word = sentence.kinds[end] == WORD
            words += is_word
            if size > most_size or (most_words and words > most_words):
                end = at_space if at_space > start else end
                break
            end += 1
            # A detached mark stays with the word before it.
            if sentence.spaces[end - 1] and sentence.kinds[end : end + 1] == [WORD]:
                at_space = end
        if WORD in sentence.kinds[start:end]:
            yield slice(start, end)
        start = max(end, start + 1)
