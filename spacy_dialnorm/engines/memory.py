"""Counts of what each word became in training."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from sys import intern
from typing import Any, NamedTuple

import numpy as np

from ..labels import UNNAMED, split_domain
from ..learning.arrays import apply, starts_of
from ..text.spelling import MAX_WORD_LENGTH
from .base import Pair
from .forms import JOIN, OPAQUE, is_word, source_forms, target_forms

# A variety is the number of a dialect plus that of a domain, shifted. Both count from 1; 0 is none.
DOMAIN_SHIFT = 16
DIALECT_MASK = (1 << DOMAIN_SHIFT) - 1
Counts = dict[str, dict[str, dict[int, int]]]


class Sample(NamedTuple):
    """A training sentence in forms."""

    forms: tuple[str, ...]
    targets: tuple[str | None, ...]
    variety: int
    shapes: bytes = b""

    def word_pairs(self) -> list[tuple[str, str]]:
        """The words that a tagger can learn from, with their targets."""
        return [
            (form, target)
            for form, target in zip(self.forms, self.targets)
            if target and len(target) <= MAX_WORD_LENGTH and is_word(form)
        ]


class CountTable:
    """The counts of a `Memory` in flat arrays, which are smaller, and faster to read in bulk.

    Form number i has `sizes[i]` targets from `starts[i]`, and the same goes for each target's
    counts. The last number stands for an unknown form.
    """

    def __init__(self, counts: Counts) -> None:
        self.numbers = dict(zip(counts, range(len(counts))))
        self.sizes = apply(len, [*counts.values(), ()], np.int32)
        self.targets = np.fromiter(chain.from_iterable(counts.values()), object)
        by_target = list(chain.from_iterable(map(dict.values, counts.values())))
        self.count_sizes = apply(len, by_target, np.int32)
        self.starts, self.count_starts = starts_of(self.sizes), starts_of(self.count_sizes)
        self.varieties = np.fromiter(chain.from_iterable(by_target), np.int32)
        self.times = np.fromiter(chain.from_iterable(map(dict.values, by_target)), np.int64)

    def to_counts(self) -> Counts:
        pairs = zip(self.varieties.tolist(), self.times.tolist())
        targets = zip(self.targets, (dict(islice(pairs, n)) for n in self.count_sizes.tolist()))
        return {
            form: dict(islice(targets, n)) for form, n in zip(self.numbers, self.sizes.tolist())
        }


class Memory:
    """For each source form and each of its targets, the count in each variety."""

    def __init__(self) -> None:
        self.dialects: list[str] = []
        self.domains: list[str] = []
        self._counts: Counts | CountTable = {}
        self._seen: set[int] = set()

    @property
    def counts(self) -> Counts:
        """The counts as dicts, which may be changed."""
        if isinstance(self._counts, CountTable):
            self._counts = self._counts.to_counts()
        return self._counts

    def table(self) -> CountTable:
        """The counts as they are now. Only the table is kept, until `counts` is read again."""
        if not isinstance(self._counts, CountTable):
            self._counts = CountTable(self._counts)
        return self._counts

    def dialect_number(self, dialect: str | None) -> int:
        return self.dialects.index(dialect) + 1 if dialect in self.dialects else 0

    def samples(self, pairs: Iterable[Pair]) -> list[Sample]:
        samples = []
        for sentence, gold in pairs:
            forms = tuple(map(intern, source_forms(sentence)))
            targets = tuple(form and intern(form) for form in target_forms(sentence, gold))
            samples.append(Sample(forms, targets, self._take_variety(sentence.dialect or "")))
        return samples

    def _take_variety(self, label: str) -> int:
        dialect, domain = split_domain(label)
        if dialect not in ("", UNNAMED, *self.dialects):
            self.dialects.append(dialect)
        if domain not in ("", *self.domains):
            self.domains.append(domain)
        domain_number = self.domains.index(domain) + 1 if domain else 0
        return self.dialect_number(dialect) | domain_number << DOMAIN_SHIFT

    def unseen(self, samples: Iterable[Sample]) -> list[Sample]:
        """Those not counted yet: further epochs must not count a sentence again."""
        return [sample for sample in samples if hash(sample) not in self._seen]

    def add(self, samples: Iterable[Sample]) -> None:
        for sample in samples:
            self._seen.add(hash(sample))
            for form, target in zip(sample.forms, sample.targets):
                if target is not None and form != OPAQUE:
                    counts = self.counts.setdefault(form, {}).setdefault(target, {})
                    counts[sample.variety] = counts.get(sample.variety, 0) + 1

    def forget(self, samples: Sequence[Sample]) -> None:
        """Drop the counts of the samples' words, so that a new corpus's convention wins."""
        for sample in samples:
            for form, target in zip(sample.forms, sample.targets):
                if target is not None:
                    self.counts.pop(form, None)

    def multiply(self, forms: Iterable[str], factor: int) -> None:
        """Count these forms as if they had been seen so many times more often."""
        for form in forms:
            for counts in self.counts[form].values():
                counts.update({variety: count * factor for variety, count in counts.items()})

    def without(self, samples: Sequence[Sample]) -> Counts:
        """The counts of the samples' forms, as they would be without the samples."""
        own = Memory()
        own.add(samples)
        remaining: Counts = {}
        for form in {form for sample in samples for form in sample.forms} & self.counts.keys():
            for target, counts in self.counts[form].items():
                taken = own.counts.get(form, {}).get(target, {})
                if left := {
                    d: n - taken.get(d, 0) for d, n in counts.items() if n > taken.get(d, 0)
                }:
                    remaining.setdefault(form, {})[target] = left
        return remaining

    def target_words(self) -> Counter[str]:
        """How often each word stands in the targets."""
        targets: Counter[str] = Counter()
        for found in self.counts.values():
            for target, counts in found.items():
                targets[target] += sum(counts.values())
        return words_of_targets(targets)

    def most_frequent(self, form: str) -> tuple[str, float]:
        """The commonest target of a form, and its share."""
        totals = {target: sum(by.values()) for target, by in self.counts.get(form, {}).items()}
        if not totals:
            return form, 1.0
        best = max(totals, key=totals.__getitem__)
        return best, totals[best] / sum(totals.values())

    def to_data(self) -> dict[str, Any]:
        counts = dict(sorted(self.counts.items()))
        return {"dialects": self.dialects, "domains": self.domains, "counts": counts}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Memory":
        memory = cls()
        memory.dialects, memory._counts = data["dialects"], data["counts"]
        memory.domains = data.get("domains", [])
        return memory


def words_of_targets(targets: Counter[str]) -> Counter[str]:
    words: Counter[str] = Counter()
    for target, count in targets.items():
        for word in target.strip(JOIN).split():
            words[word] += count
    return words
