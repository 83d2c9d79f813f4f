"""A spelling corrector that learns a corpus's kinds of noise, and gives the engine candidates."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from math import log, log1p, log10
from typing import Any

import numpy as np

from ...learning.arrays import apply, objects
from ...learning.ranker import Groups, Ranker
from ...text.spelling import MAX_WORD_LENGTH, fold
from ..forms import JOIN, is_word
from ..memory import Memory
from .lookalikes import WAYS, Lookalikes, edits
from .spellings import NO_SPELLINGS, Spellings

_MOST_WORDS = 200_000
_MOST_SUGGESTIONS = 5
_LEAST_PROBABILITY = 0.002
# How many descriptions an edit has, from its kind alone to its letters with a neighbour.
_VIEWS = 4
# An edit that was never offered counts as right 0.1 times in 3.
_PRIOR_RIGHT, _PRIOR_OFFERS = 0.1, 3.0
_UNLISTED_ZIPF = 1.0
_PRIOR_LOG_ODDS = 3.0
_NO_CHANCE = 1e-4
# The speller counts as much as the tagger.
_PRIOR_SHARE = 0.5
# A suggestion's evidence is its probability, its log, and its features.
WIDTH = 2 + 13 + 2 * _VIEWS + WAYS

Suggestions = dict[str, np.ndarray]


class Speller:
    """Ranks a word's lookalikes by their frequencies and by how often their edits were right.

    lookalikes: the word list and the corpus's words. With none, nothing is suggested.
    offered, right: for each description of an edit, how many of the corpus's words had a lookalike
        with it, and for how many that was the target.
    """

    def __init__(
        self,
        lookalikes: Lookalikes | None = None,
        offered: Mapping[str, int] | None = None,
        right: Mapping[str, int] | None = None,
        ranker: Ranker | None = None,
    ) -> None:
        self._lookalikes = lookalikes or Lookalikes({}, {})
        self._offered, self._right = Counter(offered), Counter(right)
        self._ranker = ranker or Ranker()
        # Training asks about the corpus's words again and again.
        self._of_corpus: dict[str, Suggestions] = {}

    def __bool__(self) -> bool:
        return bool(self._lookalikes.zipfs)

    @classmethod
    def learn(cls, word_counts: Mapping[str, float], memory: Memory) -> "Speller":
        """From a word list, and the counts of what each word of a corpus became."""
        commonest = {form: memory.most_frequent(form)[0] for form in memory.counts if is_word(form)}
        targets = {form: t for form, t in commonest.items() if t and JOIN not in form + t}
        speller = cls(Lookalikes(_zipfs(word_counts), targets))
        found = {form: speller._lookalikes.find(form) for form in targets}
        described = {form: _describe(form, list(found[form])) for form in targets}
        for form, descriptions in described.items():
            offered, right = speller._own_counts(form, descriptions)
            speller._offered.update(offered)
            speller._right.update(right)
        features = {form: speller._features(form, found[form], described[form]) for form in targets}
        if fit := [f for f in targets if len(found[f]) > 1 and targets[f] in found[f]]:
            gold = np.array([list(found[form]).index(targets[form]) for form in fit])
            groups = _groups([features[form] for form in fit])
            speller._ranker = speller._ranker.fit(groups, gold, np.ones(len(fit)))
        for form in targets:
            speller._of_corpus[form] = speller._rank(list(found[form]), features[form])
        return speller

    def suggest(self, form: str) -> Suggestions:
        """The form and its likeliest other spellings, each with `WIDTH` numbers of evidence."""
        if form in self._of_corpus:
            return self._of_corpus[form]
        if not self or JOIN in form:
            return {}
        found = self._lookalikes.find(form)
        return self._rank(list(found), self._features(form, found, _describe(form, list(found))))

    def suggestions(self, forms: np.ndarray, wanted: np.ndarray) -> Spellings:
        """What `suggest` gives for the forms at the indices `wanted`, which may repeat."""
        if not self:
            return NO_SPELLINGS
        wanted = np.unique(wanted)
        found = [self.suggest(form) for form in forms.take(wanted)]
        evidence = np.array([row for some in found for row in some.values()]).reshape(-1, WIDTH)
        return Spellings(wanted.repeat(apply(len, found)), objects([*chain(*found)]), evidence)

    def _rank(self, spellings: Sequence[str], features: np.ndarray) -> Suggestions:
        chances = self._ranker.probabilities(_groups([features]))
        evidence = np.column_stack([chances, np.log(chances + _NO_CHANCE) / 3, features])
        best = np.argsort(-chances, kind="stable")[:_MOST_SUGGESTIONS]
        kept = [0, *best[chances[best] >= _LEAST_PROBABILITY]]
        return {spellings[index]: evidence[index] for index in kept}

    def _own_counts(
        self, form: str, descriptions: Mapping[str, list[list[str]]]
    ) -> tuple[set[str], set[str]]:
        """What a form adds to the counts of offered and of right edits."""
        if (target := self._lookalikes.targets.get(form)) is None:
            return set(), set()
        right = set(chain(*_describe(form, [target])[target]))
        return right.union(*chain(*descriptions.values())), right

    def _features(
        self, form: str, found: Mapping[str, set[int]], descriptions: Mapping[str, list[list[str]]]
    ) -> np.ndarray:
        # A word's own edits would leak its target.
        own_offered, own_right = self._own_counts(form, descriptions)
        form_zipf, rows = self._lookalikes.zipf(form), []
        for spelling, ways in found.items():
            rates, counts = [0.0] * _VIEWS, [0.0] * _VIEWS
            for view, keys in enumerate(zip(*descriptions[spelling])):
                rights = [self._right.get(key, 0) - (key in own_right) for key in keys]
                counts[view] = log1p(min(rights))
                for key, right in zip(keys, rights):
                    offered = self._offered.get(key, 0) - (key in own_offered)
                    rates[view] += log((right + _PRIOR_RIGHT) / (offered + _PRIOR_OFFERS))
            zipf, stays = self._lookalikes.zipf(spelling), spelling == form
            gain = max(zipf, _UNLISTED_ZIPF) - max(form_zipf, _UNLISTED_ZIPF)
            length = min(len(form), 12)
            rows.append(
                [
                    sum(rates) / _VIEWS + gain - _PRIOR_LOG_ODDS * (not stays),
                    stays,
                    zipf,
                    zipf > 0,
                    gain,
                    form_zipf,
                    form_zipf * stays,
                    stays and not form_zipf,
                    length,
                    length * stays,
                    max(min(len(spelling) - len(form), 4), -4),
                    len(descriptions[spelling]),
                    len(found) * stays,
                    *rates,
                    *counts,
                    *[way in ways for way in range(WAYS)],
                ]
            )
        return np.array(rows, np.float32)

    def to_data(self) -> list[Any]:
        zipfs, targets = self._lookalikes.zipfs, self._lookalikes.targets
        tenths = (np.array(list(zipfs.values())) * 10).round().astype(np.uint8)
        counts = [dict(sorted(each.items())) for each in (self._offered, self._right)]
        return ["\n".join(zipfs), tenths, list(targets.items()), *counts, self._ranker.weights]

    @classmethod
    def from_data(cls, data: Sequence[Any]) -> "Speller":
        words, tenths, targets, offered, right, weights = data
        zipfs = dict(zip(words.split("\n"), (tenths / 10).tolist()))
        return cls(Lookalikes(zipfs, dict(targets)), offered, right, Ranker(weights))


def with_suggestions(groups: Groups, rows: np.ndarray, evidence: np.ndarray) -> Groups:
    """Candidates' features with the speller's evidence for some rows, which joins their prior."""
    added = np.zeros((len(groups.features), WIDTH), np.float32)
    added[:, 1] = log(_NO_CHANCE) / 3
    added[rows] = evidence
    features = np.hstack([groups.features, added])
    features[:, 0] = np.log(np.exp(features[:, 0]) + _PRIOR_SHARE * added[:, 0])
    return Groups(features, groups.sizes)


def _zipfs(word_counts: Mapping[str, float]) -> dict[str, float]:
    counts: dict[str, float] = {}
    for word, count in word_counts.items():
        if count > 0 and word[:1].isalpha() and len(word) <= MAX_WORD_LENGTH:
            folded = fold(word)
            counts[folded] = counts.get(folded, 0) + count
    total = sum(counts.values())
    words = sorted(counts, key=counts.__getitem__, reverse=True)[:_MOST_WORDS]
    return {word: max(round(10 * log10(counts[word] / total) + 90), 1) / 10 for word in words}


def _groups(features: Sequence[np.ndarray]) -> Groups:
    return Groups(np.concatenate(features), np.array([len(some) for some in features]))


def _describe(form: str, spellings: Sequence[str]) -> dict[str, list[list[str]]]:
    """For each spelling, the descriptions of each of its edits."""
    return {spelling: [_views(*edit) for edit in edits(form, spelling)] for spelling in spellings}


def _views(before: str, old: str, new: str, after: str) -> list[str]:
    repeats = len({*old, *new}) == 1 and (old or new)[0] in (before, after)
    # A stretch is the same edit however long it is.
    old = old[:2] if repeats else old
    place = f"{before.isalnum():d}{after.isalnum():d}"
    kind = f"{min(len(old), 3)}{min(len(new), 3)}{repeats:d}{' ' in new:d}{place}"
    edit = f"{old}>{new}>{repeats:d}"
    return [kind, edit, f"{before}<{edit}", f"{edit}>{after}"]
