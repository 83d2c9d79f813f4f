"""The two ranking stages of the edit engine: applying them, and fitting them."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import Any
from zlib import crc32

import numpy as np

from ...learning.hashing import HashTable, hash_strings
from ...learning.lexicon import Lexicon
from ...learning.ranker import Groups, Ranker
from ..forms import OPAQUE, is_word
from ..memory import Memory, Sample
from .candidates import FREQUENT, CandidateFinder, Candidates, Query, edge_words
from .context import ContextRanker
from .shortlists import EDGE, Lattice, Shortlist, Shortlists

_LEAST_PROBABILITY = 0.004
_LONGEST_SHORTLIST = 6
_CHUNK = 2000
_MOST_OCCURRENCES = 10
# How often training hides a sentence's dialect, and how often it gives a wrong one.
_NO_DIALECT = 0.1
_WRONG_DIALECT = 0.08


def fold_of(sample: Sample, folds: int) -> int:
    return crc32(" ".join(sample.forms).encode("utf-8", "surrogatepass")) % folds


def noisy_dialect(dialect: int, count: int, chance: float) -> int:
    """The dialect as an identifier might give it. `chance` is uniform between 0 and 1."""
    if chance < _NO_DIALECT or not dialect:
        return 0
    wrong = (chance - _NO_DIALECT) / _WRONG_DIALECT
    return 1 + int(wrong * count) if wrong < 1 else dialect


def _lay_out(sentences: Iterable[Iterable[Query]]) -> tuple[list[Query], np.ndarray]:
    """The distinct queries, and the padded running text as indices into them."""
    indices = {Query(EDGE, 0): 0}
    words = [0, 0]
    for sentence in sentences:
        words += [indices.setdefault(query, len(indices)) for query in sentence]
        words += (0, 0)
    return list(indices), np.array(words)


class Decoder:
    """Shortlists each word's candidates apart from context, then chooses among them in it."""

    def __init__(self, ranker: Ranker | None = None, context: ContextRanker | None = None) -> None:
        self._ranker = ranker or Ranker()
        self.context = context or ContextRanker()

    def shortlists(self, queries: Sequence[Query], finder: CandidateFinder) -> list[Shortlist]:
        return [short for found in _find(queries, finder) for short in self._shorten(found)]

    def choose(
        self, lattice: Lattice, ngrams: HashTable, keep_bonus: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """The best row at each position, and its probability."""
        chosen, scores = lattice.starts.copy(), np.ones(len(lattice.starts))
        ambiguous = np.flatnonzero(lattice.sizes > 1)
        for start in range(0, len(ambiguous), _CHUNK):
            positions = ambiguous[start : start + _CHUNK]
            rows, sizes = lattice.rows(positions)
            probabilities = self.context.probabilities(lattice, positions, ngrams)
            merits = probabilities * np.exp(keep_bonus * lattice.is_unchanged(rows))
            best = np.lexsort((-merits, positions.repeat(sizes)))[sizes.cumsum() - sizes]
            chosen[positions], scores[positions] = rows[best], probabilities[best]
        return chosen, scores

    def _shorten(self, found: Candidates) -> list[Shortlist]:
        probabilities = iter(
            self._ranker.probabilities(found.groups).tolist() if found.groups else ()
        )
        shortlists = []
        for spellings in found.spellings:
            shortlist = [(spellings[0], 1.0)]
            if len(spellings) > 1:
                ranked = sorted(zip(spellings, probabilities), key=itemgetter(1), reverse=True)
                shortlist = [
                    item for item in ranked[:_LONGEST_SHORTLIST] if item[1] >= _LEAST_PROBABILITY
                ]
            shortlists.append(shortlist)
        return shortlists

    def fit(
        self, samples: Sequence[Sample], finder: CandidateFinder, folds: int, unnamed_weight: float
    ) -> "Decoder":
        """A new decoder, trained from this one on each word as if it had not been seen."""
        members = len(finder.tagger.networks)
        queries, words = _lay_out(_held_out_queries(samples, finder.memory, members, folds))
        weights = np.array([1.0 if query.own_dialect else unnamed_weight for query in queries])
        asked, found = [], []
        for member in (None, *range(members)):
            indices = [index for index, query in enumerate(queries) if query.member == member]
            unseen = (sample for sample in samples if fold_of(sample, folds) == member)
            vocabulary = Lexicon.from_counts(finder.memory.target_words(unseen))
            blind = replace(finder, member=member, vocabulary=vocabulary)
            asked += indices
            found += _find([queries[index] for index in indices], blind)
        spellings = [options for part in found for options in part.spellings]
        contests = [
            (index, options) for index, options in zip(asked, spellings) if len(options) > 1
        ]
        if not contests:
            return self
        groups = Groups.concatenate([part.groups for part in found if part.groups])
        gold = np.array([_place(queries[index].own_target, options) for index, options in contests])
        # Counts settle frequent words anyway, and these would crowd out the rest.
        totals = {form: finder.memory.total(form) for form in {query.form for query in queries}}
        shares = _MOST_OCCURRENCES / np.maximum(
            [totals[q.form] for q in queries], _MOST_OCCURRENCES
        )
        importance = (weights * shares * np.bincount(words))[[index for index, _ in contests]]
        usable = np.flatnonzero(gold >= 0)
        ranker = self._ranker.fit(groups.select(usable), gold[usable], importance[usable])

        shortlists = [[(query.own_target or query.form, 1.0)] for query in queries]
        decoder = Decoder(ranker, self.context)
        for index, shortlist in zip(asked, (s for part in found for s in decoder._shorten(part))):
            shortlists[index] = shortlist
        del found, groups
        store = Shortlists()
        store.extend(queries, shortlists)
        lattice = Lattice(store, words)
        targets = [
            query.form if query.own_target is None else query.own_target for query in queries
        ]
        edges = hash_strings([word for target in targets for word in edge_words(target)])
        lattice.gold_edges = edges.reshape(-1, 2)[words]
        gold = np.array(
            [_place(q.own_target, [s for s, _ in short]) for q, short in zip(queries, shortlists)]
        )[words]
        positions = np.flatnonzero((gold >= 0) & (lattice.sizes > 1))
        if len(positions):
            importance = weights[words[positions]]
            decoder.context = self.context.fit(
                lattice, positions, gold[positions], importance, finder.ngrams
            )
        return decoder

    def to_data(self) -> list:
        return [self._ranker.weights, self.context.to_data()]

    @classmethod
    def from_data(cls, data: Sequence[Any]) -> "Decoder":
        return cls(Ranker(data[0]), ContextRanker.from_data(data[1]))


def _find(queries: Sequence[Query], finder: CandidateFinder) -> list[Candidates]:
    return [
        finder.find(queries[start : start + _CHUNK]) for start in range(0, len(queries), _CHUNK)
    ]


def _place(target: str | None, spellings: list[str]) -> int:
    return spellings.index(target) if target in spellings else -1


# The member of a rare word that every network has seen. It serves only as context.
_UNTESTABLE = -1


def _held_out_queries(
    samples: Sequence[Sample], memory: Memory, members: int, folds: int
) -> Iterable[list[Query]]:
    rng = random.Random(0)
    frequent = {
        form for form in memory.counts if not is_word(form) or memory.total(form) > FREQUENT
    }
    for sample in samples:
        dialect = noisy_dialect(sample.dialect, len(memory.dialects), rng.random())
        fold = fold_of(sample, folds)
        member = fold if fold < members else _UNTESTABLE
        yield [
            Query(form, dialect)
            if target is None or form == OPAQUE
            else Query(form, dialect, target, sample.dialect, None if form in frequent else member)
            for form, target in zip(sample.forms, sample.targets)
        ]
