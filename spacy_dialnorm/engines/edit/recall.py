"""Candidates from what each word became in training."""

from collections.abc import Sequence
from itertools import repeat

import numpy as np

from ...learning.arrays import ranges, starts_of
from ..memory import DIALECT_MASK, DOMAIN_SHIFT, CountTable
from .spellings import Spellings

_MOST_REMEMBERED = 12
_OWN_DIALECT_WEIGHT = 5
# How much a count from another domain does to spare a word the tagger's proposals.
_OTHER_DOMAIN_WEIGHT = 0.1
# A target's counts: in all, in the word's dialect, in any named variety, in the word's domain,
# and in its variety.
COUNTS = 5
_ALL, _IN_DIALECT, _NAMED, _IN_DOMAIN, _IN_VARIETY = range(COUNTS)


def recall(table: CountTable, forms: Sequence[str], varieties: np.ndarray) -> Spellings:
    """The known targets of forms, each in a variety, with a row of `COUNTS` counts for each."""
    numbers = np.fromiter(map(table.numbers.get, forms, repeat(-1)), np.int64, len(forms))
    known = table.sizes.take(numbers)
    owners, rows = np.arange(len(forms)).repeat(known), ranges(table.starts.take(numbers), known)
    sizes = table.count_sizes.take(rows)
    cells = ranges(table.count_starts.take(rows), sizes)
    seen, times = table.varieties.take(cells), table.times.take(cells)
    own = varieties.take(owners).repeat(sizes)
    unlike = seen ^ own
    in_dialect = (unlike & DIALECT_MASK == 0) & (own & DIALECT_MASK > 0)
    wanted = [seen >= 0, in_dialect, seen > 0, unlike >> DOMAIN_SHIFT == 0, unlike == 0]
    sums = np.add.reduceat(times * wanted, starts_of(sizes), axis=1)
    targets = Spellings(owners, table.targets.take(rows), sums.T)
    if known.max(initial=0) <= _MOST_REMEMBERED:
        return targets
    rows = (known.take(owners) > _MOST_REMEMBERED).nonzero()[0]
    crowded, sums = targets.select(rows), sums[:, rows]
    is_astray = (sums[_IN_DOMAIN] == 0) & (varieties.take(crowded.owners) >> DOMAIN_SHIFT > 0)
    merits = sums[_ALL] + _OWN_DIALECT_WEIGHT * sums[_IN_DIALECT]
    ranked = rows.take(np.lexsort([-merits, is_astray, crowded.owners]))
    is_kept = np.ones(len(owners), bool)
    is_kept[ranked] = crowded.places() < _MOST_REMEMBERED
    return targets.select(is_kept)


def support(targets: Spellings, count: int) -> np.ndarray:
    """How often each of so many forms was seen, in text of its own domain above all."""
    total, in_domain = targets.values[:, _ALL], targets.values[:, _IN_DOMAIN]
    return np.bincount(
        targets.owners, in_domain + _OTHER_DOMAIN_WEIGHT * (total - in_domain), count
    )
