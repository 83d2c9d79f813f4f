"""From sentences to windows of text, through a network, and back."""

import warnings
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from threading import Lock
from typing import Any, NamedTuple, Protocol

from thinc.api import PyTorchShim

from ...errors import DialnormError
from ...text.segments import PROTECTED, WORD
from ..base import Engine, Output, Pair, Resources, Sentence
from ..forms import close_gaps
from ..spans import source_text, target_text, unchanged
from .guard import Guard
from .hypotheses import Hypothesis, write_hypotheses
from .windows import windows

# The padded characters in one pass through a network, which bounds the memory.
_BATCH_SIZE = 4000
_LEAST_WRITABLE_SHARE = 0.5
_FEW_WORDS = 2
_LOADING = Lock()


class Lesson(NamedTuple):
    """A window's text and its normalization, which may merge with the word after the window."""

    source: str
    target: str
    joins: bool


class Network(Protocol):
    """What a `NeuralEngine` asks of a model that generates text."""

    module: Any
    # The most tokens in an input or an output.
    max_length: int

    def size(self, text: str) -> int | None:
        """The most tokens that a word takes, or None if it would not come back the same."""

    def loss(self, lessons: Sequence[Lesson], drop: float) -> Any:
        """A tensor with the mean loss of the target tokens."""

    def generate(self, sources: Sequence[str], beams: int) -> list[list[Hypothesis]]:
        """For each source, the outputs that came to an end, the best first."""

    def to_data(self) -> dict[str, Any]:
        """The weights and the vocabulary, as plain data and arrays."""


class NeuralEngine(Engine):
    """Generates each window of a sentence, and aligns the text with its words.

    packages: those that the network imports.
    beams: the width of the search.
    max_distance: the share of a word's letters that may change. None allows any output.
    most_words: the words in a window. None takes as many as the network has room for.
    """

    def __init__(
        self,
        packages: Sequence[str],
        beams: int,
        max_distance: float | None,
        most_words: int | None = None,
    ) -> None:
        if missing := [package for package in packages if not find_spec(package)]:
            raise DialnormError(
                f"The {self.kind} engine needs {' and '.join(missing)}. "
                'In a clone of spacy-dialnorm, run: pip install ".[transformers]"'
            )
        if beams < 1 or (max_distance or 0) < 0:
            raise DialnormError("Set `beams` to 1 or more, and `max_distance` to 0 or more.")
        super().__init__()
        self._beams, self._max_distance, self._most_words = beams, max_distance, most_words
        self.reset()

    @abstractmethod
    def _make_network(self, data: dict[str, Any] | None) -> Network:
        """The saved network, or with no data the one that training starts from."""

    def _prefix(self, dialect: str | None) -> str:
        return ""

    @property
    def network(self) -> Any:
        """The `Network`, which is made or loaded at first use."""
        with _LOADING:
            if self._network is None:
                self._attach(self._make_network(None))
        return self._network

    def _attach(self, network: Network) -> None:
        # The shim moves the module to spaCy's device, and gives its gradients to the optimizer.
        self.model.shims[:] = [PyTorchShim(network.module.eval())]
        self._network: Network | None = network

    def reset(self) -> None:
        self._network = None
        self.model.shims.clear()
        self._guard = Guard(self._max_distance)

    def _sizes(self, sentence: Sentence) -> list[int | None]:
        size = self.network.size
        return [None if k == PROTECTED else size(w) for w, k in zip(sentence.words, sentence.kinds)]

    def _windows(
        self, sentence: Sentence, sizes: Sequence[int | None]
    ) -> Iterator[tuple[slice, str]]:
        prefix = self._prefix(sentence.dialect)
        # A third is kept free, since a normalization can be longer than its source.
        room = self.network.max_length * 2 // 3
        for span in windows(sentence, sizes, room, self._most_words):
            yield span, prefix + source_text(sentence, span)

    def normalize(self, sentences: Sequence[Sentence], alternatives: int = 0) -> list[Output]:
        spans = [list(self._windows(sentence, self._sizes(sentence))) for sentence in sentences]
        sources = sorted(dict.fromkeys(text for some in spans for _, text in some), key=len)
        if not sources and sum(sentence.kinds.count(WORD) for sentence in sentences) > _FEW_WORDS:
            warnings.warn("The model cannot write this text, which is left as it is.", stacklevel=2)
        found: dict[str, list[Hypothesis]] = {}
        for batch in _batches([len(source) * self._beams for source in sources]):
            found.update(zip(sources[batch], self.network.generate(sources[batch], self._beams)))
        outputs = [unchanged(sentence) for sentence in sentences]
        for sentence, output, some in zip(sentences, outputs, spans):
            # A word that the network cannot read gets the score 0.
            output.scores = [float(kind != WORD) for kind in sentence.kinds]
            # From the right, so that a word that falls back has no say in the window before it.
            for span, source in reversed(some):
                write_hypotheses(sentence, output, span, found[source], self._guard, alternatives)
            close_gaps(output.norms, output.spaces)
        return outputs

    def initialize(self, pairs: Sequence[Pair], resources: Resources) -> None:
        self._guard.learn(pairs)
        words = Counter(
            (word, norm)
            for sentence, gold in pairs
            for word, kind, norm in zip(sentence.words, sentence.kinds, gold.norms)
            if kind == WORD
        )
        lost = Counter(
            {pair: n for pair, n in words.items() if None in map(self.network.size, pair)}
        )
        if lost:
            share = lost.total() / words.total()
            examples = ", ".join(" > ".join(pair) for pair, _ in lost.most_common(3))
            problem = (
                f"The model's tokenizer cannot write {share:.1%} of the training words, such as "
                f"{examples}. A byte-level model, such as google/byt5-small, can write any."
            )
            if share > 1 - _LEAST_WRITABLE_SHARE:
                raise DialnormError(problem)
            warnings.warn(f"{problem} These words are not learned.", stacklevel=2)

    def _lessons(self, sentence: Sentence, gold: Output) -> Iterator[Lesson]:
        sizes = [
            size if score and self.network.size(norm) is not None else None
            for size, norm, score in zip(self._sizes(sentence), gold.norms, gold.scores)
        ]
        for span, source in self._windows(sentence, sizes):
            last = span.stop - 1
            merges = sentence.spaces[last] and bool(gold.norms[last]) and not gold.spaces[last]
            joins = merges and sentence.kinds[last : last + 2] == [WORD, WORD]
            yield Lesson(source, target_text(gold, span), joins)

    def update(self, pairs: Sequence[Pair], drop: float) -> float:
        self._guard.learn(pairs)
        lessons = [lesson for pair in pairs for lesson in self._lessons(*pair)]
        lessons.sort(key=lambda lesson: len(lesson.source))
        weights = [len(lesson.target) + 1 for lesson in lessons]
        total = 0.0
        self.network.module.train()
        try:
            for batch in _batches([len(lesson.source) for lesson in lessons]):
                loss = self.network.loss(lessons[batch], drop) * sum(weights[batch]) / sum(weights)
                loss.backward()
                total += loss.item()
        finally:
            self.network.module.eval()
        return total

    def to_data(self) -> dict[str, Any]:
        return {"network": self.network.to_data(), "changes": sorted(self._guard.seen)}

    def from_data(self, data: dict[str, Any]) -> None:
        self._attach(self._make_network(data["network"]))
        self._guard = Guard(self._max_distance, data["changes"])


def _batches(lengths: Sequence[int]) -> Iterator[slice]:
    """Cut rising lengths into runs that are small enough, and that need little padding."""
    start = used = 0
    for index, length in enumerate(lengths):
        padded = (index - start + 1) * length
        if index > start and (padded > _BATCH_SIZE or padded - used - length > _BATCH_SIZE / 10):
            yield slice(start, index)
            start, used = index, 0
        used += length
    if lengths:
        yield slice(start, len(lengths))
