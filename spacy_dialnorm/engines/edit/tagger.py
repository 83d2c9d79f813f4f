"""Proposes spellings for a word by labelling each of its characters with an edit."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
from thinc.api import Model, NumpyOps, noop

from ...alignment.characters import CharacterAligner
from ...learning.hashing import code_points
from ...learning.ranker import ranges
from .network import Characters, build_char_tagger, grow

# A label is the text that replaces a character, in which COPY stands for the character itself.
COPY = "\x03"
# Every word gets this first character, whose label is whatever is put before the word.
_START = "\x04"
_MOST_LABELS = 500
_LONGEST_LABEL = 6
_CHARACTER_DROPOUT = 0.08
_FARTHEST_POSITION = 8
_MOST_DIALECTS = 64
# The embedding table holds positions from the start and the end, then dialects, then characters.
_FIRST_DIALECT = 2 * (_FARTHEST_POSITION + 1)
_UNKNOWN = _FIRST_DIALECT + _MOST_DIALECTS
_CHUNK = 256
# The other networks are asked only about words that the first is less sure of than this.
_SURE = 0.98

# Candidates differ from the best labelling in up to three of its likeliest changes.
_CHANGES = 10
_COMBINATIONS = [c for size in range(4) for c in combinations(range(_CHANGES), size)]
_MEMBERSHIP = np.array([[i in c for c in _COMBINATIONS] for i in range(_CHANGES)], np.float32)
_PAIRS = np.array([c for c in _COMBINATIONS if len(c) == 2]).T
_HAS_PAIR = _MEMBERSHIP[_PAIRS[0]] * _MEMBERSHIP[_PAIRS[1]]
_RUNNERS_UP = 3
_WIDEST_MARGIN = 7.5
_IMPOSSIBLE = 1000.0


class Tagger:
    """A committee of networks. Each has one fold of the training sentences kept from it."""

    def __init__(self, prototype: Model, size: int) -> None:
        self.model: Model = noop()
        self.model.ops = NumpyOps()
        self.model.layers.extend(prototype.copy() for _ in range(size))
        self.characters = _START
        self.labels = [COPY, ""]
        self._aligner = CharacterAligner()
        self._encoded: dict[tuple[str, str], list[int] | None] = {}
        self._index()

    @property
    def networks(self) -> list[Model]:
        return self.model.layers

    def _index(self) -> None:
        self._label_ids = {label: index for index, label in enumerate(self.labels)}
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
        for network in self.networks:
            grow(network, _UNKNOWN + 1 + len(self.characters), len(self.labels))

    def _labels_of(self, word: str, target: str) -> list[str]:
        pieces = self._aligner.align(word, target)
        return [
            COPY + piece[1:] if piece[:1] == character else piece
            for character, piece in zip(_START + word, pieces)
        ]

    def _ids_of(self, labels: list[str]) -> list[int] | None:
        ids = [self._label_ids.get(label, -1) for label in labels]
        return None if -1 in ids else ids

    def encode(self, word: str, target: str) -> list[int] | None:
        """The labels that turn a word into a target, or None if the tagger lacks one."""
        if (word, target) not in self._encoded:
            self._encoded[word, target] = self._ids_of(self._labels_of(word, target))
        return self._encoded[word, target]

    def _characters(self, words: Sequence[str], dialects: np.ndarray) -> Characters:
        lengths = np.array([len(word) + 1 for word in words])
        before = ranges(np.zeros_like(lengths), lengths)
        after = lengths.repeat(lengths) - 1 - before
        columns = [
            self._rows.take(code_points(_START + _START.join(words)), mode="clip"),
            np.minimum(before, _FARTHEST_POSITION),
            np.minimum(after, _FARTHEST_POSITION) + _FARTHEST_POSITION + 1,
            (dialects % _MOST_DIALECTS).repeat(lengths) + _FIRST_DIALECT,
        ]
        return Characters(np.array(columns).T, before, after)

    def update(
        self, member: int, items: Sequence[tuple[str, list[int], int]], drop: float
    ) -> float:
        """Backpropagate words with their labels and dialects. Returns the loss for a word."""
        words, labels, dialects = zip(*items)
        characters = self._characters(words, np.array(dialects))
        hidden = np.random.random(len(characters.before)) < _CHARACTER_DROPOUT
        characters.features[hidden & (characters.before > 0), 0] = _UNKNOWN
        network = self.networks[member]
        network.attrs["dropout_rate"] = drop
        logits, backprop = network.begin_update(characters)
        gold = np.arange(len(logits)), [label for word in labels for label in word]
        gradient = _softmax(logits)
        loss = -float(np.log(gradient[gold] + 1e-9).sum())
        gradient[gold] -= 1
        gradient /= len(words)
        backprop(gradient)
        return loss / len(words)

    def propose(
        self, words: Sequence[str], dialects: Sequence[int], count: int, member: int | None = None
    ) -> list[dict[str, float]]:
        """Up to `count` spellings of each word with their probabilities, by one network or all."""
        networks = self.networks if member is None else [self.networks[member]]
        proposals = []
        for start in range(0, len(words), _CHUNK):
            chunk = words[start : start + _CHUNK]
            characters = self._characters(chunk, np.array(dialects[start : start + _CHUNK]))
            probabilities = _predict(networks, characters)
            # An edit to a character that was never seen would be a guess.
            unknown = characters.features[:, 0] == _UNKNOWN
            probabilities[unknown] = 0
            probabilities[unknown, 0] = 1
            proposals += self._spellings(chunk, characters, probabilities, count)
        return proposals

    def _spellings(
        self, words: Sequence[str], characters: Characters, probabilities: np.ndarray, count: int
    ) -> list[dict[str, float]]:
        starts = np.flatnonzero(characters.before == 0)
        best, costs = _top_labels(probabilities)
        base = np.exp(-np.add.reduceat(costs[:, 0], starts))
        # For each word, the cost of each single change to its best labelling.
        longest = max(characters.before.max() + 1, _CHANGES)
        margins = np.full((len(words), longest, _RUNNERS_UP), _IMPOSSIBLE, np.float32)
        margins[(characters.before == 0).cumsum() - 1, characters.before] = (
            costs[:, 1:] - costs[:, :1]
        )
        flat = margins.reshape(len(words), -1)
        changes = flat.argsort(axis=1, kind="stable")[:, :_CHANGES]
        places, ranks = np.divmod(changes, _RUNNERS_UP)
        clashes = (places[:, _PAIRS[0]] == places[:, _PAIRS[1]]).astype(np.float32)
        totals = np.take_along_axis(flat, changes, 1) @ _MEMBERSHIP
        totals += clashes @ _HAS_PAIR * _IMPOSSIBLE
        order = totals.argsort(axis=1, kind="stable")[:, :count]
        totals = np.take_along_axis(totals, order, 1)
        new_labels = best[np.minimum(starts[:, None] + places, len(best) - 1), ranks + 1]

        labels = self.labels
        first_choice = best[:, 0].tolist()
        results = []
        for word, start, size, chosen, odds, word_places, word_labels in zip(
            words,
            starts.tolist(),
            (totals < _WIDEST_MARGIN).sum(1).tolist(),
            order.tolist(),
            (np.exp(-totals) * base[:, None]).tolist(),
            places.tolist(),
            new_labels.tolist(),
        ):
            letters = ["", *word]
            pieces = [
                labels[label].replace(COPY, letter) if label else letter
                for letter, label in zip(letters, first_choice[start : start + len(letters)])
            ]
            spellings: dict[str, float] = {}
            for combination, probability in zip(chosen[:size], odds):
                changed = pieces.copy()
                for change in _COMBINATIONS[combination]:
                    place = word_places[change]
                    changed[place] = labels[word_labels[change]].replace(COPY, letters[place])
                spelling = "".join(changed)
                spellings[spelling] = spellings.get(spelling, 0.0) + probability
            results.append(spellings)
        return results

    def round_weights(self) -> None:
        """Round to the precision that is saved, so that saving changes no result."""
        for network in self.networks:
            for name in network.param_names:
                param: Any = network.get_param(name)
                param[...] = param.astype(np.float16)

    def to_data(self) -> dict[str, Any]:
        attrs = self.networks[0].attrs
        return {
            "characters": self.characters,
            "labels": self.labels,
            "width": attrs["width"],
            "dilations": attrs["dilations"],
            "networks": [
                {name: np.asarray(net.get_param(name), np.float16) for name in net.param_names}
                for net in self.networks
            ],
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Tagger":
        tagger = cls(build_char_tagger(data["width"], data["dilations"]), len(data["networks"]))
        tagger.characters, tagger.labels = data["characters"], data["labels"]
        tagger._index()
        for network, params in zip(tagger.networks, data["networks"]):
            for name, param in params.items():
                network.set_param(name, param.astype(np.float32))
        return tagger


def _softmax(logits: np.ndarray) -> np.ndarray:
    logits -= logits.max(1, keepdims=True)
    np.exp(logits, out=logits)
    logits /= logits.sum(1, keepdims=True)
    return logits


def _predict(networks: Sequence[Model], characters: Characters) -> np.ndarray:
    probabilities = _softmax(networks[0].predict(characters))
    is_start = characters.before == 0
    certainty = np.multiply.reduceat(probabilities.max(1), np.flatnonzero(is_start))
    unsure = (certainty < _SURE)[is_start.cumsum() - 1]
    if len(networks) > 1 and unsure.any():
        rest = Characters(*(array[unsure] for array in characters))
        others = sum(_softmax(network.predict(rest)) for network in networks[1:])
        probabilities[unsure] = (probabilities[unsure] + others) / len(networks)
    return probabilities


def _top_labels(probabilities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each character's best few labels and their negative log probabilities."""
    rows = np.arange(len(probabilities))
    labels, values = [], []
    for _ in range(_RUNNERS_UP + 1):
        labels.append(probabilities.argmax(1))
        values.append(probabilities[rows, labels[-1]])
        probabilities[rows, labels[-1]] = 0
    return np.array(labels).T, -np.log(np.array(values).T + np.float32(1e-30))
