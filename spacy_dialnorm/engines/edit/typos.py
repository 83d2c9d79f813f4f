"""Candidates for mistyped words, from the word list."""

import numpy as np

from ...learning.arrays import apply, lowest, objects
from ...learning.lexicon import Lexicon
from .spellings import NO_SPELLINGS, Spellings, distinct

_MENDED_PROPOSALS = 2
_MOST_NEIGHBOURS = 4
_SHORTEST_TYPO = 4
_COMMON_ZIPF = 2.5
_HIGHEST_ZIPF = np.float32(10)


def mend_typos(
    proposals: Spellings, zipfs: np.ndarray, lexicon: Lexicon, letters: str
) -> Spellings:
    """Where the tagger has no common word to offer, the listed words near its first proposals,
    each with that proposal's probability.

    zipfs: the proposals' frequencies in `lexicon`.
    letters: those that a typing error may have left out or replaced. With none, nothing is mended.
    """
    rows = (proposals.places() < _MENDED_PROPOSALS).nonzero()[0]
    if not (letters and len(rows)):
        return NO_SPELLINGS
    words = proposals.texts.take(rows).tolist()
    rows = rows[(apply(len, words) >= _SHORTEST_TYPO) & apply(str.isalpha, words, bool)]
    owners = proposals.owners.take(rows)
    is_settled = np.bincount(owners, zipfs.take(rows) >= _COMMON_ZIPF).take(owners) > 0
    if is_settled.all():
        return NO_SPELLINGS
    rare = proposals.select(rows[~is_settled])
    sources, texts, zipfs = lexicon.near(rare.texts.tolist(), letters, _COMMON_ZIPF)
    rows = distinct(sources, texts)[0]
    rows = rows.take(lowest(_HIGHEST_ZIPF - zipfs.take(rows), sources.take(rows), _MOST_NEIGHBOURS))
    sources = sources.take(rows)
    return Spellings(
        rare.owners.take(sources), objects(texts).take(rows), rare.values.take(sources)
    )
