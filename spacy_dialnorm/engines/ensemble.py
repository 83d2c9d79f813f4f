"""One model of any engine for each dialect."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from ..errors import DialnormError
from ..labels import UNNAMED
from .base import Engine, Output, Pair, Resources, Sentence


def make_ensemble_engine(member: Engine) -> "EnsembleEngine":
    """The registered function for `EnsembleEngine`, which describes the argument."""
    return EnsembleEngine(member)


class EnsembleEngine(Engine):
    """Sends each sentence to the model of its dialect.

    A sentence in no named dialect trains every model, and is normalized by the first, which
    had the most training sentences.

    member: the engine of which each dialect gets a copy.
    """

    def __init__(self, member: Engine) -> None:
        super().__init__()
        self._prototype = member
        self.reset()

    @property
    def kind(self) -> str:  # type: ignore[override]
        return f"{self._prototype.kind} ensemble"

    @property
    def dialects(self) -> Sequence[str]:
        return list(self.members)

    def normalize(self, sentences: Sequence[Sentence], alternatives: int = 0) -> list[Output]:
        first = next(iter(self.members))
        places = defaultdict(list)
        for index, sentence in enumerate(sentences):
            dialect = sentence.dialect or first
            places[dialect if dialect in self.members else first].append(index)
        outputs: dict[int, Output] = {}
        for dialect, indices in places.items():
            found = self.members[dialect].normalize([sentences[i] for i in indices], alternatives)
            outputs.update(zip(indices, found))
        return [outputs[index] for index in range(len(sentences))]

    def reset(self) -> None:
        self.members: dict[str, Engine] = {}
        self.model.layers.clear()

    def _member(self, dialect: str) -> Engine:
        if dialect not in self.members:
            member = self.members[dialect] = deepcopy(self._prototype)
            # A copied network has the original's id, by which the optimizer keeps its state.
            member.reset()
            self.model.layers.append(member.model)
        return self.members[dialect]

    def initialize(self, pairs: Sequence[Pair], resources: Resources) -> None:
        for dialect, _ in Counter(sentence.dialect for sentence, _ in pairs).most_common():
            if dialect and dialect != UNNAMED:
                self._member(dialect)
        if not self.members:
            raise DialnormError(
                "An ensemble has one model for each dialect, but the corpus names no dialect. "
                "Add a column of labels, or train a single model."
            )
        for member, share in self._shares(pairs):
            member.initialize(share, resources)

    def update(self, pairs: Sequence[Pair], drop: float) -> float:
        losses = (member.update(share, drop) * len(share) for member, share in self._shares(pairs))
        return sum(losses) / len(pairs)

    def remember(self, pairs: Sequence[Pair]) -> None:
        for member, share in self._shares(pairs):
            member.remember(share)

    def _shares(self, pairs: Sequence[Pair]) -> list[tuple[Engine, list[Pair]]]:
        shares = []
        for dialect, member in self.members.items():
            others = self.members.keys() - {dialect}
            if share := [pair for pair in pairs if pair[0].dialect not in others]:
                shares.append((member, share))
        return shares

    def clear_cache(self) -> None:
        for member in self.members.values():
            member.clear_cache()

    def migrate(self, data: dict[str, Any], version: int) -> dict[str, Any]:
        return {dialect: self._prototype.migrate(state, version) for dialect, state in data.items()}

    def to_data(self) -> dict[str, Any]:
        return {dialect: member.to_data() for dialect, member in self.members.items()}

    def from_data(self, data: dict[str, Any]) -> None:
        self.reset()
        for dialect, state in data.items():
            self._member(dialect).from_data(state)
