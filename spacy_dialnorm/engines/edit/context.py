"""Chooses among a word's surviving candidates by the words around it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...learning.hashing import HashTable, combine, hash_strings
from ...learning.ranker import Groups, Ranker, softmax, starts_of
from .candidates import all_edge_words
from .shortlists import EDGE, ENDING, FORM, HEAD, TAIL, WHOLE, Lattice

_BITS = 20
_EPOCHS = 2
_BATCH = 256
_CHUNK = 20_000
_LEARN_RATE = 0.1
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

    def __init__(self, ranker: Ranker | None = None, weights: np.ndarray | None = None) -> None:
        self._ranker = ranker or Ranker()
        self._weights = np.zeros(1 << _BITS, np.int8) if weights is None else weights

    def probabilities(self, lattice: Lattice, positions: np.ndarray, counted: Groups) -> np.ndarray:
        steps = self._weights.take(_hashed(lattice, positions)).sum(0, dtype=np.int16)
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
        rng = np.random.default_rng(0)
        for _ in range(_EPOCHS):
            order = rng.permutation(len(positions))
            for batch in np.array_split(order, 1 + len(order) // _BATCH):
                slots, sizes = _hashed(lattice, positions[batch]), groups.sizes[batch]
                gradient = softmax(logits[groups.rows_of(batch)] + weights[slots].sum(0), sizes)
                gradient[starts_of(sizes) + gold[batch]] -= 1
                gradient *= importance[batch].repeat(sizes)
                telling = np.abs(gradient) > 0.002
                used, inverse = np.unique(slots[:, telling].ravel(), return_inverse=True)
                summed = np.bincount(inverse, np.tile(gradient[telling], len(slots)))
                # AdaGrad: rare features take large steps, common ones settle.
                squares[used] += summed**2
                weights[used] -= _LEARN_RATE * summed / np.sqrt(squares[used])
        return ContextRanker(
            ranker, (weights / _WEIGHT_STEP).round().clip(-127, 127).astype(np.int8)
        )

    def to_data(self) -> list:
        return [self._ranker.weights, self._weights]

    @classmethod
    def from_data(cls, data: Sequence[Any]) -> "ContextRanker":
        return cls(Ranker(data[0]), data[1])


def count_context(lattice: Lattice, positions: np.ndarray, ngrams: HashTable) -> Groups:
    """Features from how often each candidate stands beside its neighbours' best spellings."""
    rows, sizes = lattice.rows(positions)
    neighbours = lattice.starts.take(positions + _SIDES)
    left, right = lattice.keys[neighbours, [[TAIL], [HEAD]]].repeat(sizes, axis=1)
    head, tail = lattice.keys.take(rows, axis=0).T[:FORM]
    pairs = combine(np.array([left, tail]), np.array([head, right]))
    counts = ngrams.get(np.array([*pairs, head, tail, left, right])).astype(np.float32)
    starts = starts_of(sizes)
    prior = lattice.priors[rows]
    logs = np.log1p(counts)
    rates = (counts[:2] + 0.05) / (counts[2:4] + 5)
    # How much the neighbour favours this candidate over its rivals.
    rivals = np.add.reduceat(rates * prior, starts, axis=1).repeat(sizes, axis=1)
    columns = [
        np.log(prior),
        prior,
        *logs,
        *np.log(rates / rivals),
        *np.log1p(np.add.reduceat(counts[:2], starts, axis=1)).repeat(sizes, axis=1),
        *lattice.priors.take(neighbours).repeat(sizes, axis=1),
    ]
    return Groups(np.array(columns, np.float32).T, sizes)


def _hashed(lattice: Lattice, positions: np.ndarray) -> np.ndarray:
    """The weight slots of each candidate: a column a candidate."""
    around = positions + np.arange(-2, 3)[:, None]
    best = lattice.best(around)
    forms = best[..., FORM]
    left, right = best[1, :, TAIL], best[3, :, HEAD]
    far_left, far_right = best[0, :, TAIL], best[4, :, HEAD]
    dialects = lattice.dialects[positions]
    pairs = combine(
        np.array([left, far_left, right, forms[2], forms[2], forms[2]]),
        np.array([right, left, far_right, left, right, dialects]),
    )
    singles = [left, right, far_left, far_right, forms[1], forms[3], forms[2], dialects]
    contexts = np.concatenate([singles, pairs, best[[1, 3], :, ENDING]])
    rows, sizes = lattice.rows(positions)
    # Each context gets its own odd multiplier, so that equal words in different roles differ.
    roles = np.arange(1, 2 * len(contexts), 2, dtype=np.uint32)[:, None] * np.uint32(0x9E3779B1)
    contexts = ((contexts + np.uint32(1)) * roles).repeat(sizes, axis=1)
    mixed = lattice.keys.take(rows, axis=0).T[WHOLE:, None].copy() ^ contexts
    mixed *= np.uint32(0x85EBCA6B)
    mixed >>= np.uint32(32 - _BITS)
    return mixed.reshape(-1, len(rows))
