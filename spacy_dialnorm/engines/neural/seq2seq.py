"""Fine-tunes or just runs a Hugging Face encoder-decoder."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...errors import DialnormError
from ...labels import UNNAMED
from ..base import Pair, Resources
from .arabic_controls import LABEL, control_texts
from .neural_engine import Network, NeuralEngine

_LEAST_LENGTH = 16


def make_seq2seq_engine(
    name: str | None = None,
    control: str | dict[str, str] | None = None,
    max_length: int = 200,
    beams: int = 5,
    max_distance: float | None = 0.6,
) -> "Seq2SeqEngine":
    """The registered function for `Seq2SeqEngine`, which describes the arguments."""
    return Seq2SeqEngine(name, control, max_length, beams, max_distance)


class Seq2SeqEngine(NeuralEngine):
    """Generates each window of a sentence, after a control text for its dialect.

    name: a model on the hub or in a folder. With none, a small byte-level BART starts afresh.
    control: the text to put before the input: the name of a set, or a table by dialect.
    max_length: the most tokens in an input or an output, not counting the control text.
    beams: the width of the search.
    max_distance: the share of a word's letters that may change. None allows any output.
    """

    kind = "seq2seq"

    def __init__(
        self,
        name: str | None,
        control: str | Mapping[str, str] | None,
        max_length: int,
        beams: int,
        max_distance: float | None,
    ) -> None:
        if max_length < _LEAST_LENGTH:
            raise DialnormError(f"Set `max_length` to {_LEAST_LENGTH} or more.")
        self._name, self._control, self._max_length = name, control, max_length
        super().__init__(["torch", "transformers"], beams, max_distance)

    @property
    def is_ready(self) -> bool:
        return self._name is not None

    @property
    def dialects(self) -> Sequence[str]:
        return list(self._controls)

    def reset(self) -> None:
        super().reset()
        self._controls = dict(control_texts(self._control, self._name))

    def _prefix(self, dialect: str | None) -> str:
        return self.network.prefix(self._controls[dialect]) if dialect in self._controls else ""

    def _make_network(self, data: dict[str, Any] | None) -> Network:
        from .hugging_face import Checkpoint

        if data:
            checkpoint = Checkpoint.from_data(data, self._max_length)
        elif self._name:
            checkpoint = Checkpoint.from_name(self._name, self._max_length)
        else:
            checkpoint = Checkpoint.untrained(self._max_length)
            checkpoint.add_control_tokens(self._controls.values())
        checkpoint.make_room(self._controls.values())
        return checkpoint

    def initialize(self, pairs: Sequence[Pair], resources: Resources) -> None:
        labels = {sentence.dialect or UNNAMED for sentence, _ in pairs} - {UNNAMED}
        if self._control == LABEL:
            new = {label: f"{label}:" for label in sorted(labels - self._controls.keys())}
            if not self._name:
                self.network.add_control_tokens(new.values())
            self._controls |= new
            self.network.make_room(self._controls.values())
        if self._controls and (missing := labels - self._controls.keys()):
            raise DialnormError(
                f"The engine has control texts for {', '.join(self._controls)}, but none for "
                f'{", ".join(sorted(missing))}. Set `control` to "{LABEL}" or to a table.'
            )
        super().initialize(pairs, resources)

    def to_data(self) -> dict[str, Any]:
        return super().to_data() | {"controls": self._controls}

    def from_data(self, data: dict[str, Any]) -> None:
        if self._control == LABEL:
            self._controls = data["controls"]
        super().from_data(data)
