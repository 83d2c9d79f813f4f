"""The two ranking stages of the edit engine."""

from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Any

import numpy as np

from ...learning.hashing import HashTable
from ...learning.ranker import Ranker
from .candidates import Candidates
from .context import ContextRanker
from .shortlists import Lattice, Shortlist

_LEAST_PROBABILITY = 0.004
_LONGEST_SHORTLIST = 6
_CHUNK = 2000


class Decoder:
    """Shortlists each word's candidates apart from context, then chooses among them in it."""

    def __init__(self, ranker: Ranker | None = None, context: ContextRanker | None = None) -> None:
        self.ranker = ranker or Ranker()
        self.context = context or ContextRanker()

    def shortlists(self, found: Iterable[Candidates]) -> list[Shortlist]:
        return [shortlist for part in found for shortlist in self._shorten(part)]

    def choose(
        self, lattice: Lattice, ngrams: HashTable, keep_bonus: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """The best row at each position, and its probability."""
        chosen, scores = lattice.starts.copy(), np.ones(len(lattice.starts))
        ambiguous = np.flatnonzero(lattice.sizes > 1)
        for start in range(0, len(ambiguous), _CHUNK):
            positions = ambiguous[start : start + _CHUNK]
            rows, sizes = lattice.rows(positions)
            probabilities = self.context.probabilities(lattice, positions, ngrams)
            merits = probabilities * np.exp(keep_bonus * lattice.is_unchanged(rows))
            best = np.lexsort((-merits, positions.repeat(sizes)))[sizes.cumsum() - sizes]
            chosen[positions], scores[positions] = rows[best], probabilities[best]
        return chosen, scores

    def _shorten(self, found: Candidates) -> list[Shortlist]:
        probabilities = iter(
            self.ranker.probabilities(found.groups).tolist() if found.groups else ()
        )
        shortlists = []
        for spellings in found.spellings:
            shortlist = [(spellings[0], 1.0)]
            if len(spellings) > 1:
                ranked = sorted(zip(spellings, probabilities), key=itemgetter(1), reverse=True)
                shortlist = [
                    item for item in ranked[:_LONGEST_SHORTLIST] if item[1] >= _LEAST_PROBABILITY
                ]
            shortlists.append(shortlist)
        return shortlists

    def to_data(self) -> list:
        return [self.ranker.weights, self.context.to_data()]

    @classmethod
    def from_data(cls, data: Sequence[Any]) -> "Decoder":
        return cls(Ranker(data[0]), ContextRanker.from_data(data[1]))
