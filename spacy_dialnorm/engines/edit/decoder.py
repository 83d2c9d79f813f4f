"""The two ranking stages of the edit engine, and the calibration of their scores."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from ...learning.arrays import ranges, ranking, starts_of
from ...learning.calibration import Calibration
from ...learning.hashing import HashTable
from ...learning.ranker import Ranker
from .candidates import Candidates
from .conditions import CAPITAL, CAPITALS, shapes_of
from .context import ContextRanker, count_context
from .settings import Settings
from .shortlists import Lattice, Survivors

_LEAST_PROBABILITY = 0.004
_LONGEST_SHORTLIST = 6
_CHUNK = 600


class Choice(NamedTuple):
    """For each position of a lattice: the best row, and the chance that it is right."""

    lattice: Lattice
    rows: np.ndarray
    scores: np.ndarray
    # For each position and each place in its shortlist, the probability among its rivals.
    shares: np.ndarray

    def unsure(self, settings: Settings) -> np.ndarray:
        """The positions whose change is too unlikely to be made."""
        is_guess = (self.lattice.support[:, 0] == 0) & (self.lattice.frequencies[self.rows] == 0)
        least = np.maximum(settings.least_guess_score * is_guess, settings.least_score)
        return np.flatnonzero(self.scores < least)

    def options(self, positions: np.ndarray) -> list[dict[str, float]]:
        """At each position, the spellings with their scores, the best first. The others share
        what its score leaves."""
        lattice, found = self.lattice, []
        columns = lattice.starts, lattice.sizes, self.rows, self.scores, self.shares
        for start, size, best, score, shares in zip(*(c[positions].tolist() for c in columns)):
            found.append(options := {lattice.spellings[best]: score})
            if size > 1:
                share = shares[best - start]
                scale = min(score / share, (1 - score) / max(1 - share, 1e-6))
                for other, row in sorted(zip(shares[:size], count(start)), reverse=True):
                    options.setdefault(lattice.spellings[row], other * scale)
        return found


@dataclass
class Decoder:
    """Shortlists each word's candidates apart from context, then chooses among them in it."""

    ranker: Ranker = field(default_factory=Ranker)
    context: ContextRanker = field(default_factory=ContextRanker)
    calibration: Calibration = field(default_factory=Calibration)

    def shorten(self, found: Candidates) -> Survivors:
        sizes = found.sizes
        priors, frequencies = np.ones((2, len(found.spellings)), np.float32)
        if found.groups:
            contested = sizes.repeat(sizes) > 1
            priors[contested] = self.ranker.probabilities(found.groups)
            frequencies[contested] = found.frequencies
        owners = np.arange(len(sizes)).repeat(sizes)
        order = ranking(priors, sizes, descending=True)
        ranks = ranges(np.zeros_like(sizes), sizes)
        kept = order[(ranks < _LONGEST_SHORTLIST) & (priors[order] >= _LEAST_PROBABILITY)]
        spellings, sizes = found.spellings.take(kept), np.bincount(owners[kept])
        return Survivors(
            found.forms,
            found.conditions,
            spellings,
            priors[kept],
            frequencies[kept],
            sizes,
            found.support,
        )

    def choose(self, lattice: Lattice, ngrams: HashTable, keep_bonus: float) -> Choice:
        rows, best = lattice.starts.copy(), np.ones(len(lattice.starts), np.float32)
        shares = np.ones((len(rows), _LONGEST_SHORTLIST), np.float32)
        ambiguous = np.flatnonzero(lattice.sizes > 1)
        for start in range(0, len(ambiguous), _CHUNK):
            positions = ambiguous[start : start + _CHUNK]
            groups = count_context(lattice, positions, ngrams)
            probabilities = self.context.probabilities(lattice, positions, groups)
            rows[positions], best[positions] = pick(lattice, positions, probabilities, keep_bonus)
            shares.put(ranges(positions * _LONGEST_SHORTLIST, groups.sizes), probabilities)
        scores = self.calibration(best, confidence_features(lattice, rows))
        # Neither counts nor the tagger speak of protected spans and unknown marks, which stay.
        return Choice(lattice, rows, np.where(lattice.support.any(1), scores, best), shares)

    def to_data(self) -> list:
        return [self.ranker.weights, self.context.to_data(), self.calibration.weights]

    @classmethod
    def from_data(cls, data: Sequence[Any]) -> "Decoder":
        return cls(Ranker(data[0]), ContextRanker.from_data(data[1]), Calibration(data[2]))


def pick(
    lattice: Lattice, positions: np.ndarray, probabilities: np.ndarray, keep_bonus: float
) -> tuple[np.ndarray, np.ndarray]:
    """The best row at each of the positions, and its probability."""
    rows, sizes = lattice.rows(positions)
    merits = probabilities * np.exp(keep_bonus * lattice.is_unchanged(rows))
    starts = starts_of(sizes)
    tops = np.flatnonzero(merits == np.maximum.reduceat(merits, starts).repeat(sizes))
    best = tops[tops.searchsorted(starts)]
    return rows[best], probabilities[best]


def confidence_features(lattice: Lattice, rows: np.ndarray) -> np.ndarray:
    """What hints that the right spelling is not among a position's candidates at all."""
    count, tagged = lattice.support.T
    unsure = -np.log(1.001 - tagged) / 2
    columns = [count / 2, count == 0, count < 1.5, unsure, lattice.sizes == 1]
    stays, frequencies = lattice.is_unchanged(rows), lattice.frequencies[rows]
    has_capital = shapes_of(lattice.conditions) & (CAPITAL | CAPITALS) > 0
    is_guess = ~stays & (count < 1)
    columns += [stays, is_guess & (frequencies == 0), is_guess * frequencies / 4, has_capital]
    return np.array([*columns, stays * lattice.other_changes[1]], np.float32).T
