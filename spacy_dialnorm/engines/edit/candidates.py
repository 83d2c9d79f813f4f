"""Gathers the possible spellings of words, and the evidence for each apart from its context."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, compress, count, pairwise, repeat
from operator import contains, not_
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from thinc.api import Model

from ...learning.arrays import apply, stacked, starts_of
from ...learning.hashing import HashTable, hash_strings
from ...learning.lexicon import WIDTH as LEXICON_WIDTH
from ...learning.lexicon import Lexicon, describe, frequencies
from ...learning.ranker import Groups
from ..forms import JOIN, is_word
from ..memory import DIALECT_MASK, DOMAIN_SHIFT, CountTable
from .conditions import VARIETY_MASK, is_name, shape_flags
from .recall import COUNTS, recall, support
from .settings import Settings
from .speller import Speller, with_suggestions
from .spellings import NO_SPELLINGS, Spellings, distinct
from .tagger import Tagger
from .typos import mend_typos

# Beyond the tagger's first few proposals, only known words are worth describing.
_MOST_UNKNOWN = 6
_CHUNK = 1000
_FIRST_DOMAINS = np.array([[1], [2]])
_BLANK = " " + JOIN


class Candidates(NamedTuple):
    """A query is a form in a condition. Each has `sizes[i]` spellings in turn."""

    forms: np.ndarray
    conditions: np.ndarray
    spellings: np.ndarray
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


@dataclass
class CandidateFinder:
    counts: CountTable
    tagger: Tagger
    networks: Sequence[Model]
    # The words of the training targets, and the counts of words and word pairs.
    vocabulary: Lexicon
    ngrams: HashTable
    word_classes: HashTable
    settings: Settings
    speller: Speller

    def find(self, forms: np.ndarray, conditions: np.ndarray) -> Iterator[Candidates]:
        """The candidates of some queries in order, in parts of bounded size."""
        for start in range(0, len(forms), _CHUNK):
            yield self._find(forms[start : start + _CHUNK], conditions[start : start + _CHUNK])

    def _find(self, forms: np.ndarray, conditions: np.ndarray) -> Candidates:
        is_fixed, varieties = is_name(conditions), conditions & VARIETY_MASK
        remembered = recall(self.counts, np.where(is_fixed, "", forms).tolist(), varieties)
        totals = support(remembered, len(forms))
        rare = ((totals < self.settings.trusted_count) & ~is_fixed).nonzero()[0]
        rare = rare[apply(is_word, forms.take(rare).tolist(), bool)]
        proposed, mended = self._propose(forms, varieties, rare)
        suggested = self.speller.suggestions(forms, proposed.owners)
        sources = remembered, proposed, mended, suggested
        owners = np.concatenate([*(some.owners for some in sources), np.arange(len(forms))])
        spellings = np.concatenate([*(some.texts for some in sources), forms])
        firsts, places = distinct(owners, spellings.tolist())
        owners, spellings = owners.take(firsts), spellings.take(firsts)
        sizes = np.bincount(owners)
        groups, zipfs = None, np.zeros(0, np.float32)
        if len(contested := (sizes.take(owners) > 1).nonzero()[0]):
            ends = accumulate((len(some.owners) for some in sources), initial=0)
            of_counts, of_tagger, of_typos, of_speller = (places[a:b] for a, b in pairwise(ends))
            evidence = np.zeros((COUNTS + 2, len(spellings)), np.float32)
            evidence[:COUNTS, of_counts] = remembered.values.T
            evidence[COUNTS, of_tagger] = proposed.values
            np.maximum.at(evidence[-1], of_typos, mended.values.astype(np.float32))
            rivals = owners.take(contested)
            groups, zipfs = self._features(
                forms.take(rivals).tolist(),
                conditions.take(rivals),
                spellings.take(contested).tolist(),
                sizes[sizes > 1],
                evidence.take(contested, axis=1),
            )
            if self.speller:
                is_contested = sizes.take(suggested.owners) > 1
                rows = contested.searchsorted(of_speller[is_contested])
                groups = with_suggestions(groups, rows, suggested.values[is_contested])
        certainties = np.zeros(len(forms))
        np.maximum.at(certainties, proposed.owners, proposed.values)
        supports = np.array([np.log1p(totals), certainties], np.float32).T
        return Candidates(forms, conditions, spellings, sizes, supports, groups, zipfs)

    def _propose(
        self, forms: np.ndarray, varieties: np.ndarray, rare: np.ndarray
    ) -> tuple[Spellings, Spellings]:
        """For the `rare` forms: the tagger's proposals, and the words of which they are typos."""
        if not (len(rare) and self.networks):
            return NO_SPELLINGS, NO_SPELLINGS
        settings, lexicons = self.settings, [self.tagger.lexicon, self.vocabulary]
        words, varieties = forms.take(rare).tolist(), varieties.take(rare)
        found = self.tagger.propose(
            self.networks, words, varieties, settings.candidates, settings.widest_margin
        )
        texts, places = found.texts.tolist(), found.places()
        zipfs = frequencies(texts, lexicons)
        firsts = found.values.take(np.arange(len(places)) - places)
        is_kept = (places < _MOST_UNKNOWN) & (found.values >= settings.least_odds * firsts)
        kept = (is_kept | zipfs.any(0)).nonzero()[0]
        # Only the counts can delete a word: an empty proposal would lose text.
        texts = found.texts.take(kept).tolist()
        kept = kept[apply(len, [*map(str.strip, texts, repeat(_BLANK))]) > 0]
        proposed = found._replace(owners=rare.take(found.owners)).select(kept)
        listed = 0 if lexicons[0] else 1
        mended = mend_typos(proposed, zipfs[listed, kept], lexicons[listed], settings.typo_letters)
        return proposed, mended

    def _features(
        self,
        forms: list[str],
        conditions: np.ndarray,
        spellings: list[str],
        sizes: np.ndarray,
        raw: np.ndarray,
    ) -> tuple[Groups, np.ndarray]:
        """All but `sizes` have an item or a column for each spelling."""
        starts = starts_of(sizes)

        def per_word(reduce: np.ufunc, values: np.ndarray) -> np.ndarray:
            return reduce.reduceat(values, starts, axis=-1).repeat(sizes, axis=-1)

        measures = chain(
            map(Levenshtein.distance, forms, spellings),
            map(len, chain(forms, spellings)),
            map(str.count, spellings, repeat(" ")),
            map(contains, spellings, repeat(JOIN)),
        )
        distance, lengths, new_lengths, splits, joins = (
            np.fromiter(measures, np.int64, 5 * len(forms)).astype(np.float32).reshape(5, -1)
        )
        counts, local, tagged, same = raw[:3], raw[3:5], raw[5], distance == 0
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
