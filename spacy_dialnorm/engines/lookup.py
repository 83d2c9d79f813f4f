"""The baseline engine: each word gets its most frequent replacement."""

from collections.abc import Sequence
from typing import Any

from .base import Engine, Output, Pair, Resources, Sentence
from .forms import decode, source_forms
from .memory import Memory


def make_lookup_engine() -> "LookupEngine":
    """The registered function for `LookupEngine`."""
    return LookupEngine()


class LookupEngine(Engine):
    """Gives each word its most frequent replacement. Punctuation stays, and words may merge."""

    kind = "lookup"

    def __init__(self) -> None:
        super().__init__()
        self.reset()

    @property
    def dialects(self) -> Sequence[str]:
        return self._memory.dialects

    def normalize(self, sentences: Sequence[Sentence], alternatives: int = 0) -> list[Output]:
        all_forms = [source_forms(sentence) for sentence in sentences]
        best = {form: self._memory.most_frequent(form) for form in set().union(*all_forms)}
        return [
            decode(sentence, forms, [best[f][0] for f in forms], [best[f][1] for f in forms])
            for sentence, forms in zip(sentences, all_forms)
        ]

    def reset(self) -> None:
        self._memory = Memory()

    def initialize(self, pairs: Sequence[Pair], resources: Resources) -> None:
        self._memory.add(self._memory.samples(pairs))

    def update(self, pairs: Sequence[Pair], drop: float) -> float:
        self._memory.add(self._memory.unseen(self._memory.samples(pairs)))
        return 0.0

    def to_data(self) -> dict[str, Any]:
        return self._memory.to_data()

    def from_data(self, data: dict[str, Any]) -> None:
        self._memory = Memory.from_data(data)
