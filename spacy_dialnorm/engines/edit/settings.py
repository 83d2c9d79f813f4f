"""The settings of the edit engine."""

from typing import NamedTuple


class Training(NamedTuple):
    """The settings that matter only in training."""

    # How many networks learn from everything, and are saved.
    committee: int
    # Cross-validation networks, which make the rankers' training data. Network i never sees fold i.
    networks: int
    # Made-up words from the word list, for each real word that the tagger trains on.
    synthetic: float
    # How much a sentence with no label counts, against 1 for the others.
    unnamed_weight: float
    # How many words of the whole corpus the tagger trains on in a step, beside the batch's.
    replay: int
    # Whether to learn which words take a capital from the word list.
    capitalize: bool
    # Whether words that stay unknown get their neighbours in the word list as candidates.
    typos: bool
    # Whether to learn a spelling corrector from the word list, as a further source of candidates.
    speller: bool = False


class Settings(NamedTuple):
    """The settings that are saved with a model."""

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
    # The letters that a typing error may have left out or replaced. With none, no error is mended.
    typo_letters: str = ""
    # Any proposal's log odds against the first choice are within this.
    widest_margin: float = 5.0
    # The same as `least_score` for a guess: an unlisted spelling of a word that is new.
    least_guess_score: float = 0.0
    # In a sentence that is only probably standard, a change with this score is made. 0 makes none.
    stray_score: float = 0.0
