"""Fits the decoder's rankers on each training word as if it had not been seen."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from zlib import crc32

import numpy as np

from ...learning.hashing import hash_strings
from ...learning.lexicon import Lexicon
from ...learning.ranker import Groups, Ranker
from ..forms import OPAQUE, is_word
from ..memory import Memory, Sample
from .candidates import FREQUENT, CandidateFinder, Candidates, Query, edge_words
from .decoder import Decoder
from .shortlists import EDGE, Lattice, Shortlist, Shortlists

_MOST_OCCURRENCES = 10
# How often training hides a sentence's dialect, and how often it gives a wrong one.
_NO_DIALECT = 0.1
_WRONG_DIALECT = 0.08
# The member of a rare word that every network has seen. It serves only as context.
_UNTESTABLE = -1


def fold_of(sample: Sample, folds: int) -> int:
    return crc32(" ".join(sample.forms).encode("utf-8", "surrogatepass")) % folds


def noisy_dialect(dialect: int, count: int, chance: float) -> int:
    """The dialect as an identifier might give it. `chance` is uniform between 0 and 1."""
    if chance < _NO_DIALECT or not dialect:
        return 0
    wrong = (chance - _NO_DIALECT) / _WRONG_DIALECT
    return 1 + int(wrong * count) if wrong < 1 else dialect


def fit_decoder(
    start: Decoder,
    samples: Sequence[Sample],
    finder: CandidateFinder,
    folds: int,
    unnamed_weight: float,
) -> Decoder:
    """A new decoder, trained from `start`."""
    members = len(finder.tagger.networks)
    queries, words = _lay_out(_held_out_queries(samples, finder.memory, members, folds))
    weights = np.array([1.0 if query.own_dialect else unnamed_weight for query in queries])
    asked: list[int] = []
    found: list[Candidates] = []
    for member in (None, *range(members)):
        indices = [index for index, query in enumerate(queries) if query.member == member]
        unseen = (sample for sample in samples if fold_of(sample, folds) == member)
        vocabulary = Lexicon.from_counts(finder.memory.target_words(unseen))
        blind = replace(finder, member=member, vocabulary=vocabulary)
        asked += indices
        found += blind.find([queries[index] for index in indices])

    # Counts settle frequent words anyway, and these would crowd out the rest.
    totals = {form: finder.memory.total(form) for form in {query.form for query in queries}}
    shares = _MOST_OCCURRENCES / np.maximum([totals[q.form] for q in queries], _MOST_OCCURRENCES)
    importance = (weights * shares * np.bincount(words))[asked]
    ranker = _fit_alone(start.ranker, [queries[index] for index in asked], found, importance)
    decoder = Decoder(ranker, start.context)

    shortlists = [[(query.own_target or query.form, 1.0)] for query in queries]
    for index, shortlist in zip(asked, decoder.shortlists(found)):
        shortlists[index] = shortlist
    del found
    lattice, gold = _gold_lattice(queries, shortlists, words)
    positions = np.flatnonzero((gold >= 0) & (lattice.sizes > 1))
    if len(positions):
        decoder.context = start.context.fit(
            lattice, positions, gold[positions], weights[words[positions]], finder.ngrams
        )
    return decoder


def _fit_alone(
    start: Ranker, queries: Sequence[Query], found: Sequence[Candidates], importance: np.ndarray
) -> Ranker:
    spellings = [options for part in found for options in part.spellings]
    contested = [index for index, options in enumerate(spellings) if len(options) > 1]
    if not contested:
        return start
    groups = Groups.concatenate([part.groups for part in found if part.groups])
    gold = np.array([_place(queries[index].own_target, spellings[index]) for index in contested])
    usable = np.flatnonzero(gold >= 0)
    return start.fit(groups.select(usable), gold[usable], importance[contested][usable])


def _gold_lattice(
    queries: Sequence[Query], shortlists: Sequence[Shortlist], words: np.ndarray
) -> tuple[Lattice, np.ndarray]:
    """The training text, and each position's right place in its shortlist, or -1."""
    store = Shortlists()
    store.extend(queries, shortlists)
    lattice = Lattice(store, words)
    targets = [query.form if query.own_target is None else query.own_target for query in queries]
    edges = hash_strings([word for target in targets for word in edge_words(target)])
    lattice.gold_edges = edges.reshape(-1, 2)[words]
    gold = [
        _place(query.own_target, [spelling for spelling, _ in shortlist])
        for query, shortlist in zip(queries, shortlists)
    ]
    return lattice, np.array(gold)[words]


def _place(target: str | None, spellings: list[str]) -> int:
    return spellings.index(target) if target in spellings else -1


def _lay_out(sentences: Iterable[Iterable[Query]]) -> tuple[list[Query], np.ndarray]:
    """The distinct queries, and the padded running text as indices into them."""
    indices = {Query(EDGE, 0): 0}
    words = [0, 0]
    for sentence in sentences:
        words += [indices.setdefault(query, len(indices)) for query in sentence]
        words += (0, 0)
    return list(indices), np.array(words)


def _held_out_queries(
    samples: Sequence[Sample], memory: Memory, members: int, folds: int
) -> Iterator[list[Query]]:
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
