"""Chooses among a word's surviving candidates by the words around it."""

from collections.abc import Sequence
from os.path import commonprefix
from typing import Any

import numpy as np

from ...learning.hashing import HashTable, combine, hash_strings
from ...learning.ranker import Groups, Ranker, ranges, softmax
from .candidates import edge_words

# A word's candidates with their probabilities, the likeliest first.
Shortlist = list[tuple[str, float]]
# Two of these stand on each side of every sentence.
EDGE = "\x05"

_BITS = 20
_EPOCHS = 2
_BATCH = 256
_CHUNK = 20_000
_LEARN_RATE = 0.1
_DAMPING = 1.0
_WEIGHT_STEP = 1 / 128
_HEAD, _TAIL, _WHOLE, _EDIT, _ENDING = range(5)


def ngram_keys(sentences: Sequence[Sequence[str]]) -> np.ndarray:
    """The hashes of the words and word pairs of some normalized sentences."""
    edges = [edge_words(word) for sentence in sentences for word in (EDGE, *sentence)]
    heads, tails = (hash_strings(words) for words in zip(*edges, (EDGE, EDGE)))
    return np.concatenate([heads, tails[heads != tails], combine(tails[:-1], heads[1:])])


def _names(form: str, spelling: str) -> tuple[str, ...]:
    shared = len(commonprefix([form, spelling]))
    shared_end = len(commonprefix([form[shared:][::-1], spelling[shared:][::-1]]))
    old, new = form[shared : len(form) - shared_end], spelling[shared : len(spelling) - shared_end]
    edit = f"{old}>{new}{shared > 0:d}{shared_end > 0:d}" if old or new else "="
    return *edge_words(spelling), spelling + "\n", edit, spelling[-2:] + "\n"


class Lattice:
    """Running text in which each word is an index into a list of distinct shortlists."""

    def __init__(
        self,
        forms: Sequence[str],
        shortlists: Sequence[Shortlist],
        words: np.ndarray,
        dialects: np.ndarray,
    ) -> None:
        self.words, self.dialects = words, dialects
        self.sizes = np.array([len(shortlist) for shortlist in shortlists])
        self.starts = self.sizes.cumsum() - self.sizes
        self.priors = np.array([p for shortlist in shortlists for _, p in shortlist], np.float32)
        names = [
            name
            for form, shortlist in zip(forms, shortlists)
            for spelling, _ in shortlist
            for name in _names(form, spelling)
        ]
        hashes = hash_strings([*forms, *names])
        self.form_keys, self.keys = hashes[: len(forms)], hashes[len(forms) :].reshape(-1, 5)
        # In training, the first and last word of each position's gold.
        self.gold_edges: np.ndarray | None = None

    def rows(self, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The candidates at some positions, and how many each has."""
        words = self.words[positions]
        return ranges(self.starts[words], self.sizes[words]), self.sizes[words]

    def best(self, positions: np.ndarray) -> np.ndarray:
        return self.keys[self.starts[self.words[positions]]]


class ContextRanker:
    """A ranker over word-pair counts, plus a weight for each hashed candidate and neighbour."""

    def __init__(self, ranker: Ranker | None = None, weights: np.ndarray | None = None) -> None:
        self._ranker = ranker or Ranker()
        self._weights = np.zeros(1 << _BITS, np.float32) if weights is None else weights

    def probabilities(self, lattice: Lattice, positions: np.ndarray, ngrams: HashTable) -> np.ndarray:
        groups = _counted(lattice, positions, ngrams)
        logits = self._ranker.logits(groups.features)
        return softmax(logits + self._weights[_hashed(lattice, positions)].sum(0), groups.sizes)

    def fit(
        self, lattice: Lattice, positions: np.ndarray, gold: np.ndarray, ngrams: HashTable
    ) -> "ContextRanker":
        """A new ranker, trained from this one. `gold` indexes each position's shortlist."""
        parts = [
            _counted(lattice, positions[start : start + _CHUNK], ngrams).features
            for start in range(0, len(positions), _CHUNK)
        ]
        groups = Groups(np.concatenate(parts), lattice.rows(positions)[1])
        ranker = self._ranker.fit(groups, gold, np.ones(len(gold)))
        logits = np.concatenate([ranker.logits(part) for part in parts])
        weights = self._weights.copy()
        squares = np.full(len(weights), _DAMPING, np.float32)
        rng = np.random.default_rng(0)
        for _ in range(_EPOCHS):
            order = rng.permutation(len(positions))
            for batch in np.array_split(order, 1 + len(order) // _BATCH):
                slots, sizes = _hashed(lattice, positions[batch]), groups.sizes[batch]
                gradient = softmax(logits[groups.rows_of(batch)] + weights[slots].sum(0), sizes)
                gradient[sizes.cumsum() - sizes + gold[batch]] -= 1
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
    head, tail = lattice.keys[rows, _HEAD], lattice.keys[rows, _TAIL]
    left, right = lattice.best(at - 1)[:, _TAIL], lattice.best(at + 1)[:, _HEAD]
    keys = np.array([combine(left, head), combine(tail, right), head, tail, left, right])
    counts = ngrams.get(keys).astype(np.float32)
    if (gold := lattice.gold_edges) is not None:
        # The sentence itself is in the counts, and must not vouch for its own gold.
        own = [gold[at, _HEAD], gold[at, _TAIL], gold[at - 1, _TAIL], gold[at + 1, _HEAD]]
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
        *(lattice.priors[lattice.starts[lattice.words[at + side]]] for side in (-1, 1)),
    ]
    return Groups(np.array(columns, np.float32).T.copy(), sizes)


def _hashed(lattice: Lattice, positions: np.ndarray) -> np.ndarray:
    """The weight slots of each candidate: a column a candidate."""
    around = positions + np.arange(-2, 3)[:, None]
    best, forms = lattice.best(around), lattice.form_keys[lattice.words[around]]
    left, right = best[1, :, _TAIL], best[3, :, _HEAD]
    far_left, far_right = best[0, :, _TAIL], best[4, :, _HEAD]
    dialects = lattice.dialects[positions].astype(np.uint32)
    pairs = combine(
        np.array([left, far_left, right, forms[2], forms[2], forms[2]]),
        np.array([right, left, far_right, left, right, dialects]),
    )
    singles = [left, right, far_left, far_right, forms[1], forms[3], forms[2], dialects]
    contexts = np.concatenate([singles, pairs, best[[1, 3], :, _ENDING]])
    rows, sizes = lattice.rows(positions)
    # Each context gets its own odd multiplier, so that equal words in different roles differ.
    roles = np.arange(1, 2 * len(contexts), 2, dtype=np.uint32)[:, None] * np.uint32(0x9E3779B1)
    contexts = ((contexts + np.uint32(1)) * roles).repeat(sizes, axis=1)
    mixed = (lattice.keys[rows, _WHOLE:].T[:, None] ^ contexts) * np.uint32(0x85EBCA6B)
    return (mixed >> np.uint32(32 - _BITS)).reshape(-1, len(rows))
