"""Gathers the possible spellings of words, and the evidence for each apart from its context."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from ...learning.hashing import HashTable, hash_strings
from ...learning.lexicon import WIDTH as LEXICON_WIDTH
from ...learning.lexicon import Lexicon, describe
from ...learning.ranker import Groups
from ..forms import JOIN, is_word
from ..memory import Memory
from .tagger import Tagger

# Words seen this often get no proposals from the tagger, which saves most of its time.
FREQUENT = 6
_MOST_REMEMBERED = 12
# Beyond the tagger's first few proposals, only known words are worth describing.
_ALWAYS_KEPT = 6
_CHUNK = 2000


class Query(NamedTuple):
    """A form to find candidates for.

    When the ranker is trained, the occurrence itself is taken out of all the evidence: its
    target and its true dialect out of the counts, and only the network that never saw it is asked.
    """

    form: str
    dialect: int
    own_target: str | None = None
    own_dialect: int = 0
    member: int | None = None


class Candidates(NamedTuple):
    spellings: list[list[str]]
    # The features of the words that have more than one spelling, if any has.
    groups: Groups | None


def edge_words(spelling: str) -> tuple[str, str]:
    """The first and the last word of a spelling. Punctuation keeps no spacing."""
    if spelling.isalpha():
        return spelling, spelling
    words = (spelling if spelling[:1].isalnum() else spelling.strip(JOIN)).split() or [" "]
    return words[0], words[-1]


@dataclass
class CandidateFinder:
    """With `member` set, only that network is asked, and `vocabulary` lacks its fold too."""

    memory: Memory
    tagger: Tagger
    # The user's word list, and the words of the training targets.
    lexicon: Lexicon
    vocabulary: Lexicon
    ngrams: HashTable
    count: int
    member: int | None = None

    def find(self, queries: Sequence[Query]) -> Iterator[Candidates]:
        """The candidates of the queries in order, in parts of bounded size."""
        for start in range(0, len(queries), _CHUNK):
            yield self._find(queries[start : start + _CHUNK])

    def _find(self, queries: Sequence[Query]) -> Candidates:
        remembered = [self._remembered(query) for query in queries]
        proposals = self._proposals(queries, remembered)
        spellings, rows = [], []
        contested, contests = [], []
        for query, counts, proposed in zip(queries, remembered, proposals):
            form = query.form
            options = list({**counts, **proposed, form: None})
            spellings.append(options)
            if len(options) == 1:
                continue
            contested.append(query)
            contests.append(options)
            rows += [
                (
                    *counts.get(option, (0, 0, 0)),
                    proposed.get(option, 0.0),
                    option == query.own_target,
                    Levenshtein.distance(form, option),
                    len(option) - len(form),
                    option.count(" "),
                    JOIN in option,
                    not option,
                )
                for option in options
            ]
        sizes = np.array([len(options) for options in contests], np.int64)
        if not contests:
            return Candidates(spellings, None)
        features = self._features(contested, contests, sizes, np.array(rows, np.float32).T)
        return Candidates(spellings, Groups(features, sizes))

    def _remembered(self, query: Query) -> dict[str, tuple[int, int, int]]:
        """For each known target: its count in all, in this dialect, and in any named dialect."""
        found = {}
        for target, counts in self.memory.counts.get(query.form, {}).items():
            if target == query.own_target:
                counts = {**counts, query.own_dialect: counts.get(query.own_dialect, 1) - 1}
            if total := sum(counts.values()):
                here = counts.get(query.dialect, 0) if query.dialect else 0
                found[target] = total, here, total - counts.get(0, 0)
        if len(found) > _MOST_REMEMBERED:
            ranked = sorted(found, key=lambda t: -found[t][0] - 5 * found[t][1])
            return {target: found[target] for target in ranked[:_MOST_REMEMBERED]}
        return found

    def _proposals(
        self, queries: Sequence[Query], remembered: Sequence[dict[str, tuple[int, int, int]]]
    ) -> list[dict[str, float]]:
        rare = [
            index
            for index, (query, counts) in enumerate(zip(queries, remembered))
            if is_word(query.form) and sum(count[0] for count in counts.values()) < FREQUENT
        ]
        forms, dialects = [queries[i].form for i in rare], [queries[i].dialect for i in rare]
        found = self.tagger.propose(forms, dialects, self.count, self.member)
        tail = [spelling for spellings in found for spelling in list(spellings)[_ALWAYS_KEPT:]]
        known = iter(
            (self.lexicon.zipf(tail) + self.vocabulary.zipf(tail)).tolist() if tail else ()
        )
        proposals: list[dict[str, float]] = [{} for _ in queries]
        for index, spellings in zip(rare, found):
            proposals[index] = {
                spelling: probability
                for rank, (spelling, probability) in enumerate(spellings.items())
                # Only the counts can delete a word: an empty proposal would lose text.
                if (rank < _ALWAYS_KEPT or next(known)) and spelling.strip(" " + JOIN)
            }
        return proposals

    def _features(
        self,
        queries: Sequence[Query],
        spellings: list[list[str]],
        sizes: np.ndarray,
        raw: np.ndarray,
    ) -> np.ndarray:
        starts = sizes.cumsum() - sizes
        counts, (tagged, own, distance, growth, splits, joins, deleted) = raw[:3], raw[3:]
        same = distance == 0

        def per_word(reduce: np.ufunc, values: np.ndarray) -> np.ndarray:
            return reduce.reduceat(values, starts, axis=-1).repeat(sizes, axis=-1)

        # Of a split, the rarer word tells more.
        words: dict[str, int] = {}
        edges = np.array(
            [
                words.setdefault(word, len(words))
                for options in spellings
                for option in options
                for word in edge_words(option)
            ]
        ).reshape(-1, 2)
        described = describe(list(words), [self.lexicon, self.vocabulary])
        rarer = np.where(
            np.less_equal(*(described[:, 0] + described[:, LEXICON_WIDTH])[edges.T]), *edges.T
        )
        lexical = described[rarer].T
        compared = lexical[[0, 1, LEXICON_WIDTH + 1]]
        other = described[edges.sum(1) - rarer, :2].T * (splits > 0)
        in_targets = self.ngrams.get(hash_strings(list(words)))[edges].min(1) - own
        in_targets = np.log1p(np.maximum(in_targets, 0))

        totals = per_word(np.add, counts)
        log_tagged = np.log(tagged + 1e-5)
        lengths = np.array([len(query.form) for query in queries]).repeat(sizes)
        has_dialect = np.array([query.dialect > 0 for query in queries]).repeat(sizes)
        columns = [
            np.log(counts[0] + 2 * counts[1] + 0.5 * tagged + 0.001 * same + 1e-5),
            *np.log1p(counts),
            *np.log1p(totals),
            *(counts / (totals + 0.5)),
            counts[0] > 0,
            tagged,
            log_tagged / 3,
            per_word(np.maximum, tagged),
            same,
            np.minimum(distance, 6),
            growth.clip(-4, 4),
            splits,
            joins,
            deleted,
            np.minimum(lengths, 20) / 4,
            has_dialect,
            in_targets,
            in_targets > 0,
            per_word(np.maximum, in_targets),
            *lexical,
            *other,
            *(compared - per_word(np.maximum, compared)),
            per_word(np.add, lexical[0] * same),
        ]
        return np.array(columns, np.float32).T.copy()
