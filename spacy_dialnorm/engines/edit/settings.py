"""The settings of the edit engine that are saved with a model."""

from typing import NamedTuple


class Settings(NamedTuple):
    folds: int
    candidates: int
    # Log odds added to leaving a word alone.
    keep_bonus: float
    # The counts alone speak for a word that was seen this often, which saves most of the time.
    trusted_count: int
    # A change whose calibrated score is lower is not made.
    least_score: float = 0.0
    # A proposal that is no known word needs these odds against the tagger's first choice.
    least_odds: float = 0.02
    # Any proposal's log odds against the first choice are within this.
    widest_margin: float = 5.0
