"""What `dialect_identifier` needs from a model that stands in for its own classifier."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from thinc.api import Model, noop

from ..engines.base import Sentence
from ..text.segments import WORD
from ..text.spelling import Alphabet


class Backend(ABC):
    """Sentences hold their words and marks as they stand in the text.

    With an `encoder`, they also hold each word's vector, and `update` sets their gradients.
    """

    kind: ClassVar[str]
    is_trainable: ClassVar[bool] = False

    def __init__(self, labels: Sequence[str] = (), scripts: Sequence[str] = ()) -> None:
        self.labels = list(labels)
        self.model: Model = noop()
        self.encoder: Model | None = None
        self._alphabet = Alphabet(scripts=scripts)

    def predict(self, sentences: Sequence[Sentence]) -> np.ndarray:
        """Each label's probability for each sentence; zeros if no word is in a known script."""
        probabilities = np.zeros((len(sentences), len(self.labels)))
        if rows := [row for row, sentence in enumerate(sentences) if self._can_read(sentence)]:
            probabilities[rows] = self._predict([sentences[row] for row in rows])
        return probabilities

    def _can_read(self, sentence: Sentence) -> bool:
        pairs = zip(sentence.words, sentence.kinds)
        return any(kind == WORD and self._alphabet.read(word) for word, kind in pairs)

    @abstractmethod
    def _predict(self, sentences: Sequence[Sentence]) -> np.ndarray: ...

    def initialize(self, sentences: Sequence[tuple[Sequence[str], str]]) -> None:  # noqa: B027
        """Start anew from the words and label of each training sentence."""

    def update(self, sentences: Sequence[Sentence]) -> float:
        """Learn from the sentences that have a dialect, and return the loss."""
        return 0.0

    def to_data(self) -> dict[str, Any]:
        return {}

    def from_data(self, data: dict[str, Any]) -> None:  # noqa: B027
        """Take what `to_data` gave."""
