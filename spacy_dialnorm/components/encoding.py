"""Runs an engine's token encoder over docs, for the words of their sentences."""

from collections.abc import Sequence

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model, set_dropout_rate, to_numpy

from ..text.sentences import Sentence


class Encoding:
    """With `drop`, it is for training. A listener needs the whole batch that its source saw."""

    def __init__(self, encoder: Model, docs: Sequence[Doc], drop: float | None = None) -> None:
        if drop is not None:
            set_dropout_rate(encoder, drop)
        outputs, self._backprop = encoder(list(docs), is_train=drop is not None)
        self._ops = encoder.ops
        self._vectors = [to_numpy(output) for output in outputs]
        self._starts = [doc.to_array("IDX").astype(np.int64) for doc in docs]
        self._given: list[tuple[Sentence, int, np.ndarray]] = []

    def __call__(self, sentence: Sentence, doc_number: int, starts: Sequence[int], /) -> None:
        """Each word gets the vector of the token in which it starts."""
        tokens = self._starts[doc_number].searchsorted(starts, "right") - 1
        sentence.vectors = self._vectors[doc_number][tokens]
        self._given.append((sentence, doc_number, tokens))

    def backprop(self) -> None:
        """Call it even with no gold: a shared source learns once every listener has answered."""
        gradients = [np.zeros_like(vectors) for vectors in self._vectors]
        for sentence, doc_number, tokens in self._given:
            if sentence.gradient is not None:
                np.add.at(gradients[doc_number], tokens, sentence.gradient)
        self._backprop([self._ops.asarray2f(gradient) for gradient in gradients])


def encode(
    encoder: Model | None, docs: Sequence[Doc], drop: float | None = None
) -> Encoding | None:
    """The docs' encoding, if there is an encoder and they have tokens."""
    return Encoding(encoder, docs, drop) if encoder and any(map(len, docs)) else None
