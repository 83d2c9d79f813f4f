"""Candidates for mistyped words, from the word list."""

from collections.abc import Sequence
from itertools import islice

from ...learning.lexicon import Lexicon

_MENDED_PROPOSALS = 2
_MOST_NEIGHBOURS = 4
_SHORTEST_TYPO = 4
_COMMON_ZIPF = 2.5


def mend_typos(
    proposals: Sequence[dict[str, float]], lexicon: Lexicon, letters: str
) -> list[dict[str, float]]:
    """Where the tagger has no common word to offer, the listed words near its first proposals,
    each with that proposal's probability.

    letters: those that a typing error may have left out or replaced. With none, nothing is mended.
    """
    mended: list[dict[str, float]] = [{}] * len(proposals)
    firsts = [
        (index, word, chance)
        for index, some in enumerate(proposals if letters else ())
        for word, chance in islice(some.items(), _MENDED_PROPOSALS)
        if len(word) >= _SHORTEST_TYPO and word.isalpha()
    ]
    zipfs = lexicon.zipf([word for _, word, _ in firsts]).tolist() if firsts else []
    settled = {first[0] for first, zipf in zip(firsts, zipfs) if zipf >= _COMMON_ZIPF}
    if firsts := [first for first in firsts if first[0] not in settled]:
        found = lexicon.near([word for _, word, _ in firsts], letters, _COMMON_ZIPF)
        for (index, _, chance), near in zip(firsts, found):
            mended[index] = dict.fromkeys(near[:_MOST_NEIGHBOURS], chance) | mended[index]
    return mended
