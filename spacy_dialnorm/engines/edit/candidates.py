"""Gathers the possible spellings of words, and the evidence for each apart from its context."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, count, repeat
from operator import contains, not_
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from thinc.api import Model

from ...learning.hashing import HashTable, hash_strings
from ...learning.lexicon import WIDTH as LEXICON_WIDTH
from ...learning.lexicon import Lexicon, describe, is_known
from ...learning.ranker import Groups, stacked, starts_of
from ..forms import JOIN, is_word
from ..memory import DIALECT_MASK, DOMAIN_SHIFT
from .conditions import VARIETY_MASK, is_name, shape_flags
from .settings import Settings
from .speller import Speller, with_suggestions
from .tagger import Tagger
from .typos import mend_typos

_MOST_REMEMBERED = 12
# Beyond the tagger's first few proposals, only known words are worth describing.
_MOST_UNKNOWN = 6
_CHUNK = 1000
_FIRST_DOMAINS = np.array([[1], [2]])
_NEVER = 0, 0, 0, 0, 0
# How much a count from another domain does to spare a word the tagger's proposals.
_OTHER_DOMAIN_WEIGHT = 0.1
_BLANK = " " + JOIN

# A form and its condition.
Query = tuple[str, int]
# For each known target: its count in all, in the query's dialect, in any named variety, in the
# query's domain, and in its variety.
Remembered = dict[str, tuple[int, int, int, int, int]]


class Candidates(NamedTuple):
    """Each query has `sizes[i]` spellings in turn."""

    queries: Sequence[Query]
    spellings: list[str]
    sizes: np.ndarray
    # For each query: the log of its count in training, and the tagger's highest probability.
    support: np.ndarray
    # The features of the queries that have more than one spelling, if any has.
    groups: Groups | None
    # For each of their spellings, how common its rarest word is in the word list.
    frequencies: np.ndarray


def edge_words(spelling: str) -> tuple[str, str]:
    """The first and the last word of a spelling. Punctuation keeps no spacing."""
    if spelling.isalpha():
        return spelling, spelling
    words = (spelling if spelling[:1].isalnum() else spelling.strip(JOIN)).split() or [" "]
    return words[0], words[-1]


def all_edge_words(spellings: Sequence[str]) -> tuple[list[str], np.ndarray]:
    """Some words, and two rows of indices into them: of each spelling's first and last word."""
    words, edges = list(spellings), np.arange(len(spellings))[None].repeat(2, axis=0)
    for index in compress(count(), map(not_, map(str.isalpha, spellings))):
        words[index], last = edge_words(words[index])
        if last != words[index]:
            edges[1, index] = len(words)
            words.append(last)
    return words, edges


def _support(found: Remembered) -> float:
    """How often a form was seen, in text like the query's above all."""
    return sum(each[3] + _OTHER_DOMAIN_WEIGHT * (each[0] - each[3]) for each in found.values())


@dataclass
class CandidateFinder:
    counts: Mapping[str, Mapping[str, Mapping[int, int]]]
    tagger: Tagger
    networks: Sequence[Model]
    # The words of the training targets, and the counts of words and word pairs.
    vocabulary: Lexicon
    ngrams: HashTable
    word_classes: HashTable
    settings: Settings
    speller: Speller

    def find(self, queries: Sequence[Query]) -> Iterator[Candidates]:
        """The candidates of the queries in order, in parts of bounded size."""
        for start in range(0, len(queries), _CHUNK):
            yield self._find(queries[start : start + _CHUNK])

    def _find(self, queries: Sequence[Query]) -> Candidates:
        remembered = [self._remembered(*query) for query in queries]
        totals = [_support(found) if found else 0 for found in remembered]
        spellings: list[str] = []
        contested: list[str] = []
        counts: list[tuple[int, ...]] = []
        tagged: list[float] = []
        sizes = []
        proposals = self._propose(queries, totals)
        mended: list[float] = []
        lexicon = self.tagger.lexicon or self.vocabulary
        neighbours = mend_typos(proposals, lexicon, self.settings.typo_letters)
        suggested: list[np.ndarray | None] = []
        speller = self.speller or None
        for (form, _), known, proposed, near in zip(queries, remembered, proposals, neighbours):
            suggestions = speller.suggest(form) if speller and proposed else {}
            options = {**known, **proposed, **near, **suggestions, form: None}
            spellings += options
            sizes.append(len(options))
            if len(options) > 1:
                contested += options
                counts += map(known.get, options, repeat(_NEVER))
                tagged += map(proposed.get, options, repeat(0.0))
                mended += map(near.get, options, repeat(0.0))
                if speller:
                    suggested += map(suggestions.get, options)
        groups, frequencies = None, np.zeros(0, np.float32)
        if contested:
            rivals = [query for query, size in zip(queries, sizes) if size > 1]
            evidence = np.array([*zip(*counts), tagged, mended], np.float32)
            groups, frequencies = self._features(
                rivals, contested, np.array([n for n in sizes if n > 1]), evidence
            )
            if speller:
                groups = with_suggestions(groups, suggested)
        certainties = [max(proposed.values()) if proposed else 0 for proposed in proposals]
        support = np.array([np.log1p(totals), certainties], np.float32).T
        return Candidates(queries, spellings, np.array(sizes), support, groups, frequencies)

    def _remembered(self, form: str, condition: int) -> Remembered:
        found: Remembered = {}
        if form not in self.counts or is_name(condition):
            return found
        variety = condition & VARIETY_MASK
        dialect, domain = variety & DIALECT_MASK, variety >> DOMAIN_SHIFT
        for target, counts in self.counts[form].items():
            total = in_dialect = in_domain = 0
            for other, times in counts.items():
                total += times
                if other & DIALECT_MASK == dialect:
                    in_dialect += times
                if other >> DOMAIN_SHIFT == domain:
                    in_domain += times
            named = total - counts.get(0, 0)
            found[target] = total, dialect and in_dialect, named, in_domain, counts.get(variety, 0)
        if len(found) > _MOST_REMEMBERED:
            ranked = sorted(found, key=lambda t: -found[t][0] - 5 * found[t][1])
            if domain:
                ranked.sort(key=lambda target: not found[target][3])
            return {target: found[target] for target in ranked[:_MOST_REMEMBERED]}
        return found

    def _propose(self, queries: Sequence[Query], totals: Sequence[float]) -> list[dict[str, float]]:
        proposals: list[dict[str, float]] = [{}] * len(queries)
        trusted = self.settings.trusted_count
        rare = [
            index
            for index, ((form, condition), total) in enumerate(zip(queries, totals))
            if total < trusted and is_word(form) and not is_name(condition)
        ]
        if not (rare and self.networks):
            return proposals
        forms, conditions = zip(*(queries[index] for index in rare))
        found = self.tagger.propose(
            self.networks, forms, conditions, self.settings.candidates, self.settings.widest_margin
        )
        spellings = [spelling for some in found for spelling in some]
        chances = np.array([chance for some in found for chance in some.values()])
        sizes = np.array([len(some) for some in found])
        firsts = starts_of(sizes).repeat(sizes)
        likely = np.arange(len(spellings)) - firsts < _MOST_UNKNOWN
        likely &= chances >= self.settings.least_odds * chances[firsts]
        if doubtful := np.flatnonzero(~likely).tolist():
            words = [spellings[index] for index in doubtful]
            likely[doubtful] = is_known(words, [self.tagger.lexicon, self.vocabulary])
        kept = iter(likely.tolist())
        for index, some in zip(rare, found):
            # Only the counts can delete a word: an empty proposal would lose text.
            proposals[index] = {s: p for s, p in some.items() if next(kept) and s.strip(_BLANK)}
        return proposals

    def _features(
        self, queries: Sequence[Query], spellings: list[str], sizes: np.ndarray, raw: np.ndarray
    ) -> tuple[Groups, np.ndarray]:
        starts = starts_of(sizes)

        def per_word(reduce: np.ufunc, values: np.ndarray) -> np.ndarray:
            return reduce.reduceat(values, starts, axis=-1).repeat(sizes, axis=-1)

        forms = [form for (form, _), size in zip(queries, sizes.tolist()) for _ in range(size)]
        distance, lengths, new_lengths, splits, joins = np.array(
            [
                list(map(Levenshtein.distance, forms, spellings)),
                list(map(len, forms)),
                list(map(len, spellings)),
                list(map(str.count, spellings, repeat(" "))),
                list(map(contains, spellings, repeat(JOIN))),
            ],
            np.float32,
        )
        counts, local, tagged, same = raw[:3], raw[3:5], raw[5], distance == 0
        conditions = np.array([condition for _, condition in queries]).repeat(sizes)
        shapes = shape_flags(conditions)

        # Of a split, the rarer word tells more.
        words, edges = all_edge_words(spellings)
        described = describe(words, [self.tagger.lexicon, self.vocabulary])
        rarer = np.where(np.less_equal(*(described[0] + described[LEXICON_WIDTH])[edges]), *edges)
        lexical = described.take(rarer, axis=1)
        compared = lexical[[0, 1, LEXICON_WIDTH + 1]]
        other = described[:2].take(edges.sum(0) - rarer, axis=1) * (splits > 0)
        keys = hash_strings(words)
        in_targets = np.log1p(self.ngrams.get(keys)[edges].min(0), dtype=np.float32)
        # A word list from the web has misspellings too, but these have no class.
        has_class = self.word_classes.get(keys)[edges].min(0) > 0

        totals, local_totals = per_word(np.add, counts), per_word(np.add, local)
        columns = [
            np.log(counts[0] + 2 * counts[1] + 0.5 * tagged + 0.001 * same + 1e-5),
            np.log1p(counts),
            np.log1p(totals),
            counts / (totals + 0.5),
            counts[0] > 0,
            tagged,
            np.log(tagged + 1e-5) / 3,
            per_word(np.maximum, tagged),
            same,
            np.minimum(distance, 6),
            np.minimum(np.maximum(new_lengths - lengths, -4), 4),
            splits,
            joins,
            new_lengths == 0,
            np.minimum(lengths, 20) / 4,
            conditions & DIALECT_MASK > 0,
            in_targets,
            in_targets > 0,
            per_word(np.maximum, in_targets),
            lexical,
            other,
            compared - per_word(np.maximum, compared),
            per_word(np.add, lexical[0] * same),
            np.log1p(local),
            np.log1p(local_totals),
            local / (local_totals + 0.5),
            (conditions & VARIETY_MASK) >> DOMAIN_SHIFT == _FIRST_DOMAINS,
            shapes,
            shapes * same,
            per_word(np.add, in_targets * same),
            distance / (lengths + 1),
            raw[6],
            (raw[6] > 0) & (tagged == 0),
            has_class,
            per_word(np.maximum, has_class),
            per_word(np.maximum, has_class & same),
        ]
        return Groups(stacked(columns).T, sizes), lexical[0]
