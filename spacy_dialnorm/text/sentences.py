"""A sentence as the models read it, and what an engine makes of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from .segments import WORD, Segments


@dataclass(slots=True)
class Sentence:
    """Folded words, punctuation marks and protected spans, each with or without a space after."""

    words: list[str]
    kinds: list[int]
    spaces: list[bool]
    dialect: str | None = None
    # For an engine with an encoder: a row for each word, and after an update, its gradient.
    vectors: np.ndarray | None = None
    gradient: np.ndarray | None = None
    # The same words as they were typed, for their letter case.
    typed: Sequence[str] = ()


@dataclass(slots=True)
class Output:
    """For each word of a sentence: its norm, whether a space follows, and a score from 0 to 1.

    A split is a space inside a norm, a merge is a missing space, a deletion is an empty norm.
    As gold, a word with the score 0 is not to be learned from.
    """

    norms: list[str]
    spaces: list[bool]
    scores: list[float]
    # On request, by a word's index: its likeliest norms with their scores, the best first.
    alternatives: dict[int, list[tuple[str, float]]] = field(default_factory=dict)


def words_of(segments: Segments) -> list[str]:
    """The segments that are words, as they were typed."""
    return [text for text, kind in zip(segments.texts, segments.kinds) if kind == WORD]
