"""Proposes spellings for a word by labelling each of its characters with an edit."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from thinc.api import Model

from ...alignment.characters import CharacterAligner
from ...learning.arrays import apply, ranges
from ...learning.hashing import Strings, code_points
from ...learning.lexicon import Lexicon
from ..memory import DIALECT_MASK, DOMAIN_SHIFT
from .conditions import VARIETY_MASK
from .labellings import COPY, START, best_spellings
from .network import Characters, build_char_tagger, grow
from .spellings import Spellings

_MOST_LABELS = 500
_LONGEST_LABEL = 6
_CHARACTER_DROPOUT = 0.08
_FARTHEST_POSITION = 8
_MOST_DIALECTS, _DIALECTS_A_DOMAIN = 64, 16
_FREQUENCY_BANDS = 12
_BANDS_A_ZIPF = 1.5
# The embedding table holds positions from the start and the end, dialects, the frequencies of
# four parts of the word, and characters.
_FIRST_DIALECT = 2 * (_FARTHEST_POSITION + 1)
FIRST_BAND = _FIRST_DIALECT + _MOST_DIALECTS
BAND_ROWS = 4 * _FREQUENCY_BANDS
_UNKNOWN = FIRST_BAND + BAND_ROWS
_CHUNK = 256
# The other networks are asked only about words that the first is less sure of than this.
_SURE = 0.98


class Tagger:
    """A committee of networks over one set of characters and labels."""

    def __init__(self, prototype: Model, size: int) -> None:
        self.committee = [prototype.copy() for _ in range(size)]
        self.characters = START
        self.labels = [COPY, ""]
        # The networks see which beginnings and endings of a word are words of this list.
        self.lexicon = Lexicon()
        self._aligner = CharacterAligner()
        self._encoded: dict[tuple[str, str], list[int] | None] = {}
        self._index()

    def _index(self) -> None:
        self._label_ids = {label: index for index, label in enumerate(self.labels)}
        self._label_strings = Strings(self.labels)
        codes = code_points(self.characters)
        self._rows = np.full(codes.max() + 2, _UNKNOWN)
        self._rows[codes] = np.arange(len(codes)) + _UNKNOWN + 1

    def initialize(self, pairs: Sequence[tuple[str, str]]) -> None:
        """Add the characters and the edits of these distinct word pairs."""
        self._aligner = CharacterAligner(pairs)
        labelled = {pair: self._labels_of(*pair) for pair in pairs}
        counts = Counter(label for labels in labelled.values() for label in labels)
        least = 2 if len(pairs) > 1000 else 1
        self.labels += [
            label
            for label, count in counts.most_common(_MOST_LABELS)
            if count >= least and len(label) <= _LONGEST_LABEL and label not in self._label_ids
        ]
        new_characters = set("".join(word for word, _ in pairs)) - set(self.characters)
        self.characters += "".join(sorted(new_characters))
        self._index()
        self._encoded = {pair: self._ids_of(labels) for pair, labels in labelled.items()}
        for network in self.committee:
            grow(network, _UNKNOWN + 1 + len(self.characters), len(self.labels))

    def _labels_of(self, word: str, target: str) -> list[str]:
        pieces = self._aligner.align(word, target)
        return [
            COPY + piece[1:] if piece[:1] == character else piece
            for character, piece in zip(START + word, pieces)
        ]

    def _ids_of(self, labels: list[str]) -> list[int] | None:
        ids = [self._label_ids.get(label, -1) for label in labels]
        return None if -1 in ids else ids

    def encode(self, word: str, target: str) -> list[int] | None:
        """The labels that turn a word into a target, or None if the tagger lacks one."""
        if (word, target) not in self._encoded:
            self._encoded[word, target] = self._ids_of(self._labels_of(word, target))
        return self._encoded[word, target]

    def read(
        self, words: Sequence[str], dialects: np.ndarray, vectors: np.ndarray | None = None
    ) -> Characters:
        """A network's input for some words, each with its dialect and any vector."""
        lengths = apply(len, words) + 1
        before = ranges(np.zeros_like(lengths), lengths)
        after = lengths.repeat(lengths) - 1 - before
        bands = (self.lexicon.parts(words) * _BANDS_A_ZIPF).round().astype(np.int64)
        columns = [
            self._rows.take(code_points(START + START.join(words)), mode="clip"),
            np.minimum(before, _FARTHEST_POSITION),
            np.minimum(after, _FARTHEST_POSITION) + _FARTHEST_POSITION + 1,
            _variety_rows(dialects).repeat(lengths) + _FIRST_DIALECT,
            *np.minimum(bands, _FREQUENCY_BANDS - 1)
            + np.arange(FIRST_BAND, _UNKNOWN, _FREQUENCY_BANDS)[:, None],
        ]
        context = None if vectors is None else vectors.repeat(lengths, axis=0)
        return Characters(np.array(columns).T, before, after, context)

    def update(
        self,
        network: Model,
        items: Sequence[tuple[str, list[int], int]],
        drop: float,
        vectors: np.ndarray | None = None,
    ) -> tuple[float, np.ndarray]:
        """Backpropagate words with their labels and dialects, and any vector for each.

        Returns the loss for a word, and the gradient of the vectors.
        """
        words, labels, dialects = zip(*items)
        characters = self.read(words, np.array(dialects), vectors)
        hidden = np.random.random(len(characters.before)) < _CHARACTER_DROPOUT
        characters.features[hidden & (characters.before > 0), 0] = _UNKNOWN
        network.attrs["dropout_rate"] = drop
        logits, backprop = network.begin_update(characters)
        gold = np.arange(len(logits)), [label for word in labels for label in word]
        gradient = _softmax(logits)
        loss = -float(np.log(gradient[gold] + 1e-9).sum())
        gradient[gold] -= 1
        gradient /= len(words)
        starts = np.flatnonzero(characters.before == 0)
        return loss / len(words), np.add.reduceat(backprop(gradient), starts)

    def propose(
        self,
        networks: Sequence[Model],
        words: Sequence[str],
        dialects: np.ndarray,
        count: int,
        widest_margin: float,
        vectors: np.ndarray | None = None,
    ) -> Spellings:
        """Up to `count` spellings of each of one or more words, with their probabilities."""
        parts = []
        for start in range(0, len(words), _CHUNK):
            chunk = slice(start, start + _CHUNK)
            some_vectors = None if vectors is None else vectors[chunk]
            characters = self.read(words[chunk], dialects[chunk], some_vectors)
            logits = _predict(networks, characters)
            # An edit to a character that was never seen would be a guess.
            logits[characters.features[:, 0] == _UNKNOWN, 1:] = -np.inf
            strings = Strings(words[chunk], START)
            found = best_spellings(strings, self._label_strings, logits, count, widest_margin)
            parts.append(found._replace(owners=found.owners + start))
        return Spellings(*map(np.concatenate, zip(*parts)))

    def round_weights(self) -> None:
        """Round to the precision that is saved, so that saving changes no result."""
        for network in self.committee:
            for name in network.param_names:
                param: Any = network.get_param(name)
                param[...] = param.astype(np.float16)

    def to_data(self) -> dict[str, Any]:
        attrs = self.committee[0].attrs
        return {
            "characters": self.characters,
            "labels": self.labels,
            "width": attrs["width"],
            "dilations": attrs["dilations"],
            "networks": [
                {name: np.asarray(net.get_param(name), np.float16) for name in net.param_names}
                for net in self.committee
            ],
            "lexicon": self.lexicon.to_data(),
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Tagger":
        tagger = cls(build_char_tagger(data["width"], data["dilations"]), len(data["networks"]))
        tagger.characters, tagger.labels = data["characters"], data["labels"]
        tagger.lexicon = Lexicon.from_data(data["lexicon"])
        tagger._index()
        for network, params in zip(tagger.committee, data["networks"]):
            for name, param in params.items():
                network.set_param(name, param.astype(np.float32))
        return tagger


def _variety_rows(varieties: np.ndarray) -> np.ndarray:
    domains = (varieties & VARIETY_MASK) >> DOMAIN_SHIFT
    return ((varieties & DIALECT_MASK) + domains * _DIALECTS_A_DOMAIN) % _MOST_DIALECTS


def _softmax(logits: np.ndarray) -> np.ndarray:
    # Over short rows, `argmax` is four times as fast as `max`.
    logits -= logits[np.arange(len(logits)), logits.argmax(1), None]
    np.exp(logits, out=logits)
    logits /= logits.sum(1, keepdims=True)
    return logits


def _predict(networks: Sequence[Model], characters: Characters) -> np.ndarray:
    """The committee's logits."""
    logits = networks[0].predict(characters)
    if len(networks) == 1:
        return logits
    probabilities, is_start = _softmax(logits), characters.before == 0
    certainty = np.multiply.reduceat(probabilities.max(1), np.flatnonzero(is_start))
    if (unsure := (certainty < _SURE)[is_start.cumsum() - 1]).any():
        rest = Characters(*(array[unsure] for array in characters if array is not None))
        probabilities[unsure] += sum(_softmax(network.predict(rest)) for network in networks[1:])
    return np.log(probabilities + np.float32(1e-30))
