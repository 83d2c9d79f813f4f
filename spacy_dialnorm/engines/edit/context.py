"""Chooses among a word's surviving candidates by the words around it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...learning.arrays import stacked, starts_of
from ...learning.hashing import HashTable, combine, hash_strings
from ...learning.ranker import Groups, Ranker, softmax
from ...text.runs import EDGE
from ..memory import DIALECT_MASK, DOMAIN_SHIFT
from .candidates import all_edge_words
from .conditions import CAPITAL, VARIETY_MASK, shape_flags, shapes_of
from .shortlists import (
    CLASS,
    EDIT,
    ENDING,
    FORM,
    FORM_LETTER,
    HEAD,
    LETTER,
    PREFIX,
    SUFFIX,
    TAIL,
    TAIL_CLASS,
    WHOLE,
    Lattice,
)

_SLOTS = 1 << 21
# How many aspects of a candidate, from its whole spelling on, are paired with how many templates.
_FEATURES = 4, 47
# The templates from this one on are a bag: they share their weights.
_BAG = 40
# Each template gets its own odd multiplier, so that equal words in different roles differ.
_NUMBERS = np.minimum(np.arange(_FEATURES[1], dtype=np.uint32), _BAG)[:, None]
_ROLES = (2 * _NUMBERS + 1) * np.uint32(0x9E3779B1)
_HERE = 4
_WINDOW = np.arange(-_HERE, 4)[:, None]
_CHANGE_LEVELS = 10
_EPOCHS = 3
_BATCH = 256
_CHUNK = 20_000
_LEARN_RATE = 0.05
_DAMPING = 1.0
_WEIGHT_STEP = 1 / 128
_SIDES = np.array([[-1], [1]])


def ngram_keys(sentences: Sequence[Sequence[str]]) -> np.ndarray:
    """The hashes of the words and word pairs of some normalized sentences."""
    words, edges = all_edge_words([word for some in (*sentences, ()) for word in (EDGE, *some)])
    heads, tails = hash_strings(words)[edges]
    return np.concatenate([heads[1:], tails[heads != tails], combine(tails[:-1], heads[1:])])


class ContextRanker:
    """A ranker over word-pair counts, plus a weight for each hashed candidate and neighbour."""

    def __init__(
        self,
        ranker: Ranker | None = None,
        weights: np.ndarray | None = None,
        features: Sequence[int] = _FEATURES,
    ) -> None:
        self._ranker, self._features = ranker or Ranker(), features
        self._weights = np.zeros(_SLOTS, np.int8) if weights is None else weights

    def _slots(self, lattice: Lattice, positions: np.ndarray) -> np.ndarray:
        """The places of each candidate's weights: a column a candidate."""
        aspects, templates = self._features
        rows, sizes = lattice.rows(positions)
        contexts = (_contexts(lattice, positions)[:templates] + np.uint32(1)) * _ROLES[:templates]
        keys = lattice.keys.take(rows, axis=0).T[WHOLE : WHOLE + aspects, None].copy()
        mixed = keys ^ contexts.repeat(sizes, axis=1)
        mixed *= np.uint32(0x85EBCA6B)
        mixed >>= np.uint32(33 - len(self._weights).bit_length())
        return mixed.reshape(-1, len(rows))

    def probabilities(self, lattice: Lattice, positions: np.ndarray, counted: Groups) -> np.ndarray:
        steps = self._weights.take(self._slots(lattice, positions)).sum(0, dtype=np.int16)
        logits = self._ranker.logits(counted.features) + steps * np.float32(_WEIGHT_STEP)
        return softmax(logits, counted.sizes)

    def fit(
        self,
        lattice: Lattice,
        positions: np.ndarray,
        groups: Groups,
        gold: np.ndarray,
        importance: np.ndarray,
    ) -> "ContextRanker":
        """A new ranker, trained from this one. `gold` indexes each position's shortlist."""
        if not len(gold):
            return self
        ranker = self._ranker.fit(groups, gold, importance)
        parts = np.array_split(groups.features, 1 + len(groups.features) // _CHUNK)
        logits = np.concatenate([ranker.logits(part) for part in parts])
        weights = self._weights * np.float32(_WEIGHT_STEP)
        squares = np.full(len(weights), _DAMPING, np.float32)
        sums = np.zeros_like(weights)
        rng = np.random.default_rng(0)
        for _ in range(_EPOCHS):
            order = rng.permutation(len(positions))
            for batch in np.array_split(order, 1 + len(order) // _BATCH):
                slots, sizes = self._slots(lattice, positions[batch]), groups.sizes[batch]
                gradient = softmax(logits[groups.rows_of(batch)] + weights[slots].sum(0), sizes)
                gradient[starts_of(sizes) + gold[batch]] -= 1
                gradient *= importance[batch].repeat(sizes)
                telling = np.abs(gradient) > 0.002
                used = slots[:, telling].ravel().astype(np.intp)
                np.add.at(sums, used, np.tile(gradient[telling], len(slots)))
                summed, sums[used] = sums[used], 0
                # AdaGrad: rare features take large steps, common ones settle.
                squares[used] = spread = squares[used] + summed**2
                weights[used] -= _LEARN_RATE * summed / np.sqrt(spread)
        steps = (weights / _WEIGHT_STEP).round().clip(-127, 127).astype(np.int8)
        return ContextRanker(ranker, steps, self._features)

    def to_data(self) -> list:
        return [self._ranker.weights, self._weights, list(self._features)]

    @classmethod
    def from_data(cls, data: Sequence[Any]) -> "ContextRanker":
        return cls(Ranker(data[0]), *data[1:])


def count_context(lattice: Lattice, positions: np.ndarray, ngrams: HashTable) -> Groups:
    """Features from how often each candidate stands beside its neighbours' best spellings."""
    rows, sizes = lattice.rows(positions)
    neighbours = lattice.starts.take(positions + _SIDES)
    left, right = lattice.keys[neighbours, [[TAIL], [HEAD]]].repeat(sizes, axis=1)
    keys, at = lattice.keys.take(rows, axis=0).T, positions.repeat(sizes)
    head, tail = keys[:FORM]
    pairs = combine(np.array([left, tail]), np.array([head, right]))
    counts = ngrams.get(np.array([*pairs, head, tail, left, right])).astype(np.float32)
    starts = starts_of(sizes)
    prior = lattice.priors[rows]
    logs = np.log1p(counts)
    rates = (counts[:2] + 0.05) / (counts[2:4] + 5)
    # How much the neighbour favours this candidate over its rivals.
    rivals = np.add.reduceat(rates * prior, starts, axis=1).repeat(sizes, axis=1)
    stays, ends_alike = lattice.is_unchanged(rows), keys[LETTER] == keys[FORM_LETTER]
    other_changes, change_share = lattice.other_changes[:, at]
    conditions = lattice.conditions[at]
    columns = [
        np.log(prior),
        prior,
        logs,
        np.log(rates / rivals),
        np.log1p(np.add.reduceat(counts[:2], starts, axis=1)).repeat(sizes, axis=1),
        lattice.priors.take(neighbours).repeat(sizes, axis=1),
        stays,
        np.log(other_changes + 0.1),
        change_share,
        change_share * stays,
        # A writer who ends other words in a letter has not merely failed to type it here.
        ends_alike,
        np.log1p(lattice.letter_use(at, keys[LETTER])) * ~ends_alike,
        np.log(lattice.letter_use(at, keys[FORM_LETTER])) * ~ends_alike,
        lattice.support[at, 0],
        lattice.frequencies[rows],
        (conditions & VARIETY_MASK) >> DOMAIN_SHIFT == 1,
        shape_flags(conditions) * stays,
    ]
    return Groups(stacked(columns).T, sizes)


def _contexts(lattice: Lattice, positions: np.ndarray) -> np.ndarray:
    """Hashes of what stands around the positions: a row for each template. Models keep how many
    templates they were trained with, so new ones go last."""
    around = lattice.window(positions, _WINDOW)
    best = lattice.best(around).transpose(2, 0, 1)
    *farthest, far_left, left = best[TAIL, :_HERE]
    right, far_right, farthest_right = best[HEAD, _HERE + 1 :]
    form, forms = best[FORM, _HERE], best[FORM]
    conditions = lattice.conditions.take(around[_HERE:], mode="clip")
    shapes = shapes_of(conditions)
    dialect, domain = conditions[0] & DIALECT_MASK, (conditions[0] & VARIETY_MASK) >> DOMAIN_SHIFT
    left_class, (right_class, far_class, _) = best[TAIL_CLASS, _HERE - 1], best[CLASS, _HERE + 1 :]
    # In German, the next word with a capital is the noun that an article agrees with.
    noun = (shapes[1:] & CAPITAL).argmax(0) + _HERE + 1, np.arange(len(positions))
    pairs = np.array(
        [
            (left, right),
            (far_left, left),
            (right, far_right),
            (form, left),
            (form, right),
            (form, dialect),
            (form, domain),
            (form, shapes[0]),
            (shapes[0], left),
            (shapes[0], shapes[1]),
            (left_class, right_class),
            (right_class, far_class),
            (best[TAIL_CLASS, _HERE - 2], left_class),
            (best[ENDING, _HERE + 1], shapes[1]),
            (left, best[CLASS][noun]),
            (left, best[ENDING][noun]),
            (left, best[PREFIX, _HERE]),
        ]
    )
    pairs = combine(pairs[:, 0], pairs[:, 1])
    level = (lattice.other_changes[1, positions] * _CHANGE_LEVELS).astype(np.uint32)
    return stacked(
        [
            *(left, right, far_left, far_right, forms[_HERE - 1], forms[_HERE + 1], form, dialect),
            pairs[:6],
            best[ENDING, _HERE - 1 : _HERE + 2 : 2],
            best[PREFIX, _HERE + 1],
            pairs[6:],
            *(*farthest, farthest_right, domain, level, left_class, right_class, far_class),
            *(best[CLASS][noun], best[SUFFIX][noun], best[HEAD][noun], best[SUFFIX, _HERE + 1]),
            # What the writer does to other words.
            *(best[EDIT, :_HERE], best[EDIT, _HERE + 1 :]),
        ],
        np.uint32,
    )
