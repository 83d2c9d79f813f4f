"""What a normalizer asks of an engine."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from thinc.api import Model, noop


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


Pair = tuple[Sentence, Output]


@dataclass
class Resources:
    """Optional knowledge of the target spelling."""

    word_counts: Mapping[str, float] = field(default_factory=dict)
    standard_text: Sequence[Sentence] = ()
    names: Sequence[str] = ()
    word_classes: Mapping[str, str] = field(default_factory=dict)


class Engine(ABC):
    """Words in, aligned words out.

    An engine that generates whole sentences gets its `Output` from `alignment.texts.align`.
    Letter case, protected spans and tokens are the component's business.
    """

    kind: ClassVar[str]
    # A layer of `model` that gives the tokens of docs their vectors. The component runs it.
    encoder: Model | None = None

    def __init__(self) -> None:
        # Holds whatever spaCy's optimizer is to train.
        self.model: Model = noop()

    @property
    def is_ready(self) -> bool:
        """Whether the engine can normalize with no training and no saved state."""
        return False

    @property
    @abstractmethod
    def dialects(self) -> Sequence[str]:
        """The labels that the engine can be conditioned on."""

    @abstractmethod
    def normalize(self, sentences: Sequence[Sentence], alternatives: int = 0) -> list[Output]:
        """`alternatives` is the most norms to list for a word. An engine may list none."""

    @abstractmethod
    def reset(self) -> None:
        """Forget everything."""

    @abstractmethod
    def initialize(self, pairs: Sequence[Pair], resources: Resources) -> None:
        """Prepare to train on `pairs`, on top of whatever the engine knows."""

    @abstractmethod
    def update(self, pairs: Sequence[Pair], drop: float) -> float:
        """Learn from a batch, leaving any gradients on `self.model`. Returns the loss."""

    def remember(self, pairs: Sequence[Pair]) -> None:  # noqa: B027
        """Add a few corrected words to what is known, with no training. An engine may not."""

    @abstractmethod
    def to_data(self) -> dict[str, Any]:
        """The trained state, as plain data and arrays."""

    @abstractmethod
    def from_data(self, data: dict[str, Any]) -> None: ...
