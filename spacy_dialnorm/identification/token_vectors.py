"""A back end that classifies the mean of a sentence's token vectors, as from a transformer."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from thinc.api import Linear, Model, NumpyOps, zero_init

from ..errors import DialnormError
from ..labels import FOREIGN, LEFT_ALONE, UNNAMED
from ..text.sentences import Sentence
from ..text.spelling import Alphabet
from .backend import Backend, Labelled, readable_rows

# At a transformer's low learning rate, a new layer would otherwise take hundreds of steps to start.
_GAIN = np.float32(10)
# How far each batch moves the centre of the sentences' vectors.
_CENTRE_RATE = np.float32(0.3)


def make_network_backend(tok2vec: Model) -> "NetworkBackend":
    """The registered function for `NetworkBackend`, which describes the argument."""
    return NetworkBackend(tok2vec)


class NetworkBackend(Backend):
    """tok2vec: a listener to a `transformer` or `tok2vec` component, or an encoder of its own."""

    kind = "network"
    is_trainable = True

    def __init__(self, tok2vec: Model) -> None:
        super().__init__()
        self.model.layers.append(tok2vec)
        self._start([], Alphabet())

    @property
    def encoder(self) -> Model:
        # `replace_listeners` swaps the layer.
        return self.model.layers[0]

    @property
    def classes(self) -> Sequence[str]:
        return self._classes

    def _start(self, labels: list[str], alphabet: Alphabet) -> None:
        self._classes, self._alphabet = labels, alphabet
        self._output: Any = Linear(len(labels) or None, init_W=zero_init)
        self._output.ops = NumpyOps()
        self._centre = np.zeros(1, np.float32)
        self.model.layers[:] = [self.encoder, self._output]

    def initialize(self, sentences: Sequence[Labelled], *resources: Any, **named: Any) -> None:
        labels = {label for _, label in sentences}
        if labels - LEFT_ALONE - {UNNAMED}:
            labels.discard(UNNAMED)
        native = (word for words, label in sentences if label != FOREIGN for word in words)
        self._start(sorted(labels), Alphabet().extended(native))
        self.encoder.initialize()

    def _forward(self, means: np.ndarray) -> tuple[np.ndarray, Any]:
        # A listener's width is known only once the component before it has run.
        if not self._output.has_param("W"):
            self._output.initialize(X=means)
        logits, backprop = self._output.begin_update(means - self._centre)
        return self._output.ops.softmax(logits * _GAIN), lambda gradient: backprop(gradient * _GAIN)

    def predict(self, sentences: Sequence[Sentence], dialects_only: bool = False) -> np.ndarray:
        probabilities = np.zeros((len(sentences), len(self.classes)))
        if rows := readable_rows(sentences, self._alphabet):
            probabilities[rows] = self._forward(_means([sentences[row] for row in rows]))[0]
        return probabilities

    def update(self, sentences: Sequence[Sentence]) -> float:
        if unknown := {s.dialect for s in sentences if s.dialect} - {*self.classes, UNNAMED}:
            raise DialnormError(
                f"The network back end has no label '{min(unknown)}'. Initialize it with "
                "examples of every dialect."
            )
        labelled = [sentence for sentence in sentences if sentence.dialect in self.classes]
        if not labelled:
            return 0.0
        means = _means(labelled)
        # A transformer's vectors have most in common. Left in, that part drowns the differences,
        # and its gradient pulls all vectors together.
        rate = _CENTRE_RATE if self._centre.any() else 1
        self._centre = self._centre + rate * (means.mean(0) - self._centre)
        probabilities, backprop = self._forward(means)
        gold = np.array([[s.dialect == label for label in self.classes] for s in labelled])
        d_means = backprop((probabilities - gold) / len(labelled))
        if len(labelled) > 1:
            d_means -= d_means.mean(0)
        for sentence, d_mean in zip(labelled, d_means):
            sentence.gradient = np.tile(d_mean / len(sentence.words), (len(sentence.words), 1))
        return float(-np.log(probabilities[gold] + 1e-9).mean())

    def to_data(self) -> dict[str, Any]:
        return super().to_data() | {
            "labels": self.classes,
            "alphabet": self._alphabet.to_data(),
            "centre": self._centre,
            "output": self._output.to_bytes(),
            "encoder": self.encoder.to_bytes(),
        }

    def from_data(self, data: dict[str, Any]) -> None:
        super().from_data(data)
        # Format 2 nests the state.
        data = data.get("state", data)
        self._start(list(data["labels"]), Alphabet(*data["alphabet"]))
        self._centre = data["centre"]
        self._output.from_bytes(data["output"])
        self.encoder.from_bytes(data["encoder"])


def _means(sentences: Sequence[Sentence]) -> np.ndarray:
    return np.stack([each.vectors.mean(0) for each in sentences if each.vectors is not None])
