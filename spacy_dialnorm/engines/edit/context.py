"""Chooses among a word's surviving candidates by the words around it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...learning.hashing import HashTable, combine, hash_strings
from ...learning.ranker import Groups, Ranker, softmax
from .candidates import edge_words
from .shortlists import EDGE, ENDING, FORM, HEAD, TAIL, WHOLE, Lattice

_BITS = 20
_EPOCHS = 2
_BATCH = 256
_CHUNK = 20_000
_LEARN_RATE = 0.1
_DAMPING = 1.0
_WEIGHT_STEP = 1 / 128


def ngram_keys(sentences: Sequence[Sequence[str]]) -> np.ndarray:
    """The hashes of the words and word pairs of some normalized sentences."""
    edges = [edge_words(word) for sentence in sentences for word in (EDGE, *sentence)]
    heads, tails = (hash_strings(words) for words in zip(*edges, (EDGE, EDGE)))
    return np.concatenate([heads, tails[heads != tails], combine(tails[:-1], heads[1:])])


class ContextRanker:
    """A ranker over word-pair counts, plus a weight for each hashed candidate and neighbour."""

    def __init__(self, ranker: Ranker | None = None, weights: np.ndarray | None = None) -> None:
        self._ranker = ranker or Ranker()
        self._weights = np.zeros(1 << _BITS, np.float32) if weights is None else weights

    def probabilities(
        self, lattice: Lattice, positions: np.ndarray, ngrams: HashTable
    ) -> np.ndarray:
        groups = _counted(lattice, positions, ngrams)
        logits = self._ranker.logits(groups.features)
        return softmax(logits + self._weights[_hashed(lattice, positions)].sum(0), groups.sizes)

    def fit(
        self,
        lattice: Lattice,
        positions: np.ndarray,
        gold: np.ndarray,
        importance: np.ndarray,
        ngrams: HashTable,
    ) -> "ContextRanker":
        """A new ranker, trained from this one. `gold` indexes each position's shortlist."""
        parts = [
            _counted(lattice, positions[start : start + _CHUNK], ngrams)
            for start in range(0, len(positions), _CHUNK)
        ]
        groups = Groups.concatenate(parts)
        ranker = self._ranker.fit(groups, gold, importance)
        logits = np.concatenate([ranker.logits(part.features) for part in parts])
        weights = self._weights.copy()
        squares = np.full(len(weights), _DAMPING, np.float32)
        rng = np.random.default_rng(0)
        for _ in range(_EPOCHS):
            order = rng.permutation(len(positions))
            for batch in np.array_split(order, 1 + len(order) // _BATCH):
                slots, sizes = _hashed(lattice, positions[batch]), groups.sizes[batch]
                gradient = softmax(logits[groups.rows_of(batch)] + weights[slots].sum(0), sizes)
                gradient[sizes.cumsum() - sizes + gold[batch]] -= 1
                gradient *= importance[batch].repeat(sizes)
                telling = np.abs(gradient) > 0.002
                used, inverse = np.unique(slots[:, telling].ravel(), return_inverse=True)
                summed = np.bincount(inverse, np.tile(gradient[telling], len(slots)))
                # AdaGrad: rare features take large steps, common ones settle.
                squares[used] += summed**2
                weights[used] -= _LEARN_RATE * summed / np.sqrt(squares[used])
        return ContextRanker(ranker, _quantize(weights) * np.float32(_WEIGHT_STEP))

    def to_data(self) -> list:
        return [self._ranker.weights, _quantize(self._weights)]

    @classmethod
    def from_data(cls, data: Sequence[Any]) -> "ContextRanker":
        return cls(Ranker(data[0]), data[1] * np.float32(_WEIGHT_STEP))


def _quantize(weights: np.ndarray) -> np.ndarray:
    return (weights / _WEIGHT_STEP).round().clip(-127, 127).astype(np.int8)


def _counted(lattice: Lattice, positions: np.ndarray, ngrams: HashTable) -> Groups:
    """Features from how often each candidate stands beside its neighbours' best spellings."""
    rows, sizes = lattice.rows(positions)
    at = positions.repeat(sizes)
    head, tail = lattice.keys[rows, HEAD], lattice.keys[rows, TAIL]
    left, right = lattice.best(at - 1)[:, TAIL], lattice.best(at + 1)[:, HEAD]
    keys = np.array([combine(left, head), combine(tail, right), head, tail, left, right])
    counts = ngrams.get(keys).astype(np.float32)
    if (gold := lattice.gold_edges) is not None:
        # The sentence itself is in the counts, and must not vouch for its own gold.
        own = [gold[at, HEAD], gold[at, TAIL], gold[at - 1, TAIL], gold[at + 1, HEAD]]
        own_keys = np.array([combine(own[2], own[0]), combine(own[1], own[3]), *own])
        counts = np.maximum(counts - (keys == own_keys), 0)
    starts = sizes.cumsum() - sizes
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
        *(lattice.priors[lattice.starts[at + side]] for side in (-1, 1)),
    ]
    return Groups(np.array(columns, np.float32).T.copy(), sizes)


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
    mixed = (lattice.keys[rows, WHOLE:].T[:, None] ^ contexts) * np.uint32(0x85EBCA6B)
    return (mixed >> np.uint32(32 - _BITS)).reshape(-1, len(rows))
