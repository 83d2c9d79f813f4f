"""The paired approximate-randomization test (Noreen 1989)."""

from collections.abc import Sequence

import numpy as np

from .measures import Counts, Measures

TRIALS = 10_000
_DRAWS_AT_ONCE = 1_000_000
# Rounding must not break a tie with the real difference.
_TIE = 1e-12


def paired_test(
    first: Sequence[Counts],
    second: Sequence[Counts],
    measures: Measures,
    trials: int = TRIALS,
    seed: int = 0,
) -> dict[str, float | None]:
    """For each measure, the two-sided p-value of the difference between two systems.

    A trial swaps the systems' outputs for each sentence with probability 1/2, and scores both
    whole corpora anew: F0.5 and WER are ratios of sums, not means over sentences.
    """
    keys = list(first[0])
    ours, theirs = (np.array([[each[key] for key in keys] for each in s]) for s in (first, second))
    # Swapping equal counts changes nothing.
    swaps = (theirs - ours)[(theirs != ours).any(1)].astype(float)
    rng = np.random.default_rng(seed)
    step = 1 + _DRAWS_AT_ONCE // (1 + len(swaps))
    # The first row swaps nothing, and so gives the real difference.
    shifts = np.zeros((1 + trials, len(keys)))
    for start in range(1, len(shifts), step):
        rows = shifts[start : start + step]
        rows[:] = rng.integers(2, size=(len(rows), len(swaps)), dtype=bool) @ swaps
    one = measures(dict(zip(keys, (ours.sum(0) + shifts).T)))
    other = measures(dict(zip(keys, (theirs.sum(0) - shifts).T)))
    gaps = {name: np.abs(one[name] - other[name]) for name in one}
    return {
        name: None if np.isnan(gap[0]) else float(np.mean(gap >= gap[0] - _TIE))
        for name, gap in gaps.items()
    }
