"""The engine that does nothing."""

from collections.abc import Sequence
from typing import Any

from .base import Engine, Output, Pair, Resources, Sentence


def make_copy_engine() -> "CopyEngine":
    """The registered function for `CopyEngine`."""
    return CopyEngine()


def unchanged(sentence: Sentence) -> Output:
    """The output that leaves a sentence as it is."""
    return Output(sentence.words.copy(), sentence.spaces.copy(), [1.0] * len(sentence.words))


class CopyEngine(Engine):
    """Each word is its own norm. There is nothing to learn or to save."""

    kind = "copy"

    @property
    def is_ready(self) -> bool:
        return True

    @property
    def dialects(self) -> Sequence[str]:
        return ()

    def normalize(self, sentences: Sequence[Sentence], alternatives: int = 0) -> list[Output]:
        return [unchanged(sentence) for sentence in sentences]

    def reset(self) -> None:
        pass

    def initialize(self, pairs: Sequence[Pair], resources: Resources) -> None:
        pass

    def update(self, pairs: Sequence[Pair], drop: float) -> float:
        return 0.0

    def to_data(self) -> dict[str, Any]:
        return {}

    def from_data(self, data: dict[str, Any]) -> None:
        pass
