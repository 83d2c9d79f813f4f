"""An edit tagger that also sees each word's vector in its sentence, as from a transformer."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from thinc.api import Adam, Linear, Model, NumpyOps, Optimizer, zero_init

from ...learning.lexicon import Lexicon
from ..base import Engine, Output, Pair, Resources, Sentence
from ..forms import JOIN, decode, is_word, norm_of, source_forms
from ..memory import DIALECT_MASK, Memory
from .tagger import Tagger

_PROPOSALS = 8
_WIDEST_MARGIN = 7.5


def make_listening_engine(
    model: Model, tok2vec: Model, learn_rate: float = 0.003
) -> "ListeningEditEngine":
    """The registered function for `ListeningEditEngine`, which describes the arguments."""
    return ListeningEditEngine(model, tok2vec, learn_rate)


class ListeningEditEngine(Engine):
    """Every occurrence of a word is tagged anew, so there is no cache and no ranking in context.

    model: the architecture of the tagger's network.
    tok2vec: a listener to a `transformer` or `tok2vec` component, or a token encoder of its own.
    learn_rate: for the tagger, which starts from nothing and needs far more than a transformer.
    """

    kind = "listening_edit"

    def __init__(self, model: Model, tok2vec: Model, learn_rate: float) -> None:
        super().__init__()
        self._prototype, self._learn_rate = model, learn_rate
        self.model.layers.append(tok2vec)
        self.reset()

    @property
    def encoder(self) -> Model:
        # `replace_listeners` swaps the layer.
        return self.model.layers[0]

    def reset(self) -> None:
        self._start(Memory(), Tagger(self._prototype, 1))

    def _start(self, memory: Memory, tagger: Tagger) -> None:
        self._memory, self._tagger = memory, tagger
        self._projection: Any = Linear(tagger.committee[0].attrs["width"], init_W=zero_init)
        self._optimizer: Optimizer | None = None
        self._projection.ops = NumpyOps()

    @property
    def dialects(self) -> Sequence[str]:
        return self._memory.dialects

    def _project(self, sentences: Sequence[Sentence], rows: Sequence[int]) -> tuple[Any, Any]:
        vectors = np.concatenate([s.vectors for s in sentences if s.vectors is not None])[rows]
        # A listener's width is known only once the component before it has run.
        if not self._projection.has_param("W"):
            self._projection.initialize(X=vectors)
        # Scaled, or the optimizer's first steps would drown the characters' embeddings.
        scale = np.float32(vectors.shape[1] ** -0.5)
        projected, backprop = self._projection.begin_update(vectors * scale)
        return projected, lambda gradient: backprop(gradient) * scale

    def normalize(self, sentences: Sequence[Sentence], alternatives: int = 0) -> list[Output]:
        all_forms = [source_forms(sentence) for sentence in sentences]
        running = [
            (form, self._memory.dialect_number(sentence.dialect))
            for sentence, forms in zip(sentences, all_forms)
            for form in forms
        ]
        proposals: list[dict[str, float]] = [
            {} if is_word(form) else {form: 1.0} for form, _ in running
        ]
        if rows := [row for row, (form, _) in enumerate(running) if is_word(form)]:
            words, dialects = zip(*(running[row] for row in rows))
            vectors, networks = self._project(sentences, rows)[0], self._tagger.committee
            found = self._tagger.propose(
                networks, words, np.array(dialects), _PROPOSALS, _WIDEST_MARGIN, vectors
            )
            for owner, spelling, chance in zip(*(column.tolist() for column in found)):
                proposals[rows[owner]][spelling] = chance
        ranked = map(self._rank, (form for form, _ in running), proposals)
        outputs = []
        for sentence, forms in zip(sentences, all_forms):
            options = [next(ranked) for _ in forms]
            targets, scores = map(list, zip(*(some[0] for some in options)))
            outputs.append(decode(sentence, forms, targets, scores))
            for index, some in enumerate(options if alternatives else ()):
                if is_word(forms[index]):
                    listed = [(norm_of(target), score) for target, score in some[:alternatives]]
                    outputs[-1].alternatives[index] = listed
        return outputs

    def _rank(self, form: str, proposed: dict[str, float]) -> list[tuple[str, float]]:
        """A word's counts weigh up to as much as the tagger; those of a mark decide alone."""
        counts = {t: sum(by.values()) for t, by in self._memory.counts.get(form, {}).items()}
        total = sum(counts.values())
        weight = total / (2 * total + 1) if is_word(form) else bool(total)
        # Only the counts can delete a word: an empty proposal would lose text.
        merits: Counter[str] = Counter({form: 0})
        merits.update({s: (1 - weight) * p for s, p in proposed.items() if s.strip(" " + JOIN)})
        merits.update({target: weight * count / total for target, count in counts.items()})
        return [(target, float(merit)) for target, merit in merits.most_common()]

    def initialize(self, pairs: Sequence[Pair], resources: Resources) -> None:
        samples = self._memory.samples(pairs)
        self._memory.add(samples)
        self._tagger.initialize(list({pair: None for s in samples for pair in s.word_pairs()}))
        if resources.word_counts:
            self._tagger.lexicon = Lexicon.from_counts(resources.word_counts)
        self.encoder.initialize()

    def update(self, pairs: Sequence[Pair], drop: float) -> float:
        samples = self._memory.samples(pairs)
        self._memory.add(self._memory.unseen(samples))
        running = [
            (*pair, s.variety & DIALECT_MASK) for s in samples for pair in zip(s.forms, s.targets)
        ]
        items = {
            row: (form, labels, dialect)
            for row, (form, target, dialect) in enumerate(running)
            if target and is_word(form) and (labels := self._tagger.encode(form, target))
        }
        if not items:
            return 0.0
        sentences = [sentence for sentence, _ in pairs]
        vectors, backprop = self._project(sentences, list(items))
        network = self._tagger.committee[0]
        loss, d_projected = self._tagger.update(network, list(items.values()), drop, vectors)
        d_vectors = backprop(d_projected)
        # Centre the gradient, or the encoder collapses.
        d_vectors -= d_vectors.mean(0)
        self._optimizer = self._optimizer or Adam(self._learn_rate, use_averages=False)
        for layer in (network, self._projection):
            layer.finish_update(self._optimizer)
        gradient = np.zeros((len(running), d_vectors.shape[1]), np.float32)
        gradient[list(items)] = d_vectors
        ends = np.cumsum([len(sample.forms) for sample in samples])
        for sentence, part in zip(sentences, np.split(gradient, ends)):
            sentence.gradient = part
        return loss

    def to_data(self) -> dict[str, Any]:
        self._tagger.round_weights()
        return {
            "memory": self._memory.to_data(),
            "tagger": self._tagger.to_data(),
            "projection": self._projection.to_bytes(),
            "encoder": self.encoder.to_bytes(),
        }

    def from_data(self, data: dict[str, Any]) -> None:
        self._start(Memory.from_data(data["memory"]), Tagger.from_data(data["tagger"]))
        self._projection.from_bytes(data["projection"])
        self.encoder.from_bytes(data["encoder"])
