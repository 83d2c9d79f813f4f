"""Finds the listed words that a careless or shortened spelling may stand for."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice

import regex
from rapidfuzz import process
from rapidfuzz.distance import LCSseq, Levenshtein

# The ways in which a spelling is found. It may be found in several.
WAYS = 9
ALIKE, SQUEEZED, REMEMBERED, REWRITTEN, TWICE_REWRITTEN, MISTYPED, FILLED, COMPLETED, SPLIT = range(
    WAYS
)
_EDGE = "\x04"
_MARKS = regex.compile(r"[\p{Mn}']")
# Unicode does not decompose these.
_PLAIN_LETTERS = str.maketrans("ıđłøß", "idlos")
_REPEATS = re.compile(r"(.)\1+")
_STRETCHES = re.compile(r"(.)\1\1+")
_LETTERS = 32
_MOST_RULES, _MOST_CHAINED_RULES, _LEAST_RULE_COUNT, _LONGEST_RULE = 150, 25, 3, 4
# Writers shorten only common words.
_SHORTENED_WORDS = 20_000
_ZIPF_A_DROPPED_LETTER = 0.4
# A word this common is no typing error, and an error is this much rarer than its word.
_COMMON_ZIPF, _TYPO_ZIPF_GAP = 4.5, 0.5
_LEAST_PART_ZIPF = 3.0
_SPLIT = re.compile("[ ']")


def skeleton(text: str) -> str:
    """The text without diacritics, apostrophes and repeated letters."""
    plain = _MARKS.sub("", unicodedata.normalize("NFD", text)).translate(_PLAIN_LETTERS)
    return _REPEATS.sub(r"\1", plain)


def edits(form: str, spelling: str) -> list[tuple[str, str, str, str]]:
    """Each changed run of letters: the letter before it, the run, its replacement, the next."""
    padded, found = f"{_EDGE}{form}{_EDGE}", []
    start = new_start = 0
    for end, new_end, size in Levenshtein.editops(form, spelling).as_matching_blocks():
        if end > start or new_end > new_start:
            found.append(
                (padded[start], form[start:end], spelling[new_start:new_end], padded[end + 1])
            )
        start, new_start = end + size, new_end + size
    return found


class Lookalikes:
    """Searches a word list by skeletons.

    zipfs: the listed words and their Zipf frequencies, the commonest first.
    targets: each word of a corpus, and what it most often becomes.
    """

    def __init__(self, zipfs: Mapping[str, float], targets: Mapping[str, str]) -> None:
        self.zipfs, self.targets = zipfs, targets

    @cached_property
    def _listed(self) -> dict[str, list[str]]:
        return _by_skeleton(self.zipfs)

    @cached_property
    def _remembered(self) -> dict[str, list[str]]:
        return _by_skeleton(self.targets)

    @cached_property
    def _by_initial(self) -> dict[str, list[str]]:
        words: dict[str, list[str]] = {}
        for word in islice(self.zipfs, _SHORTENED_WORDS):
            words.setdefault(word[0], []).append(word)
        return words

    @cached_property
    def _letters(self) -> list[str]:
        letters = Counter("".join(islice(self._listed, _SHORTENED_WORDS)).replace(_EDGE, ""))
        return [letter for letter, _ in letters.most_common(_LETTERS)]

    @cached_property
    def _rules(self) -> list[tuple[str, str]]:
        """The commonest rewritings of skeletons in the corpus."""
        counts = Counter[tuple[str, str]]()
        for form, target in self.targets.items():
            if form != target and target.isalpha():
                for before, old, new, after in edits(skeleton(form), skeleton(target)):
                    left = before if before == _EDGE or not old else ""
                    right = after if after == _EDGE else ""
                    if max(len(old), len(new)) <= _LONGEST_RULE:
                        counts[left + old + right, left + new + right] += 1
        return [rule for rule, n in counts.most_common(_MOST_RULES) if n >= _LEAST_RULE_COUNT]

    def zipf(self, spelling: str) -> float:
        """The frequency of a spelling's rarest word, or 0 if that is not listed."""
        if spelling in self.zipfs or spelling.isalpha():
            return self.zipfs.get(spelling, 0.0)
        return min(self.zipfs.get(part, 0.0) for part in _SPLIT.split(spelling))

    def find(self, form: str) -> dict[str, set[int]]:
        """The form and then its lookalikes, each with the ways in which it was found."""
        found: dict[str, set[int]] = {form: set()}
        for way, spellings in self._search(form):
            for spelling in spellings:
                if spelling != form:
                    found.setdefault(spelling, set()).add(way)
        return found

    def _search(self, form: str) -> Iterator[tuple[int, Iterable[str]]]:
        key, zipf = f"{_EDGE}{skeleton(form)}{_EDGE}", self.zipf(form)
        yield ALIKE, self._listed.get(key, ())[:4]
        yield SQUEEZED, (_STRETCHES.sub(kept, form) for kept in (r"\1", r"\1\1"))
        # A form's own target is left out, so that the corpus's words are like new ones.
        others = [self.targets[other] for other in self._remembered.get(key, ()) if other != form]
        yield REMEMBERED, others[:3]
        yield REWRITTEN, self._commonest(_rewrite([key], self._rules), 6, zipf - 1)
        chained = self._rules[:_MOST_CHAINED_RULES]
        twice = _rewrite(_rewrite([key], chained), chained)
        yield TWICE_REWRITTEN, self._commonest(twice, 3, zipf)
        if zipf >= _COMMON_ZIPF:
            return
        least = zipf + _TYPO_ZIPF_GAP
        if len(form) > 2:
            yield MISTYPED, self._commonest(_single_edits(key, self._letters), 5, least)
        longer = [word for word in self._containing(form) if self.zipfs[word] >= least]
        yield FILLED, longer[:3]
        yield COMPLETED, [word for word in longer if word.startswith(form)][:2]
        yield SPLIT, self._splits(form)

    def _commonest(self, keys: Iterable[str], count: int, least_zipf: float) -> list[str]:
        words = [word for key in self._listed.keys() & keys for word in self._listed[key][:2]]
        words.sort(key=lambda word: (-self.zipfs[word], word))
        return [word for word in words[:count] if self.zipfs[word] >= least_zipf]

    def _containing(self, form: str) -> list[str]:
        """The common words that have the form's letters in order, the likeliest first."""
        words = self._by_initial.get(form[0], [])
        found = process.extract(
            form, words, scorer=LCSseq.similarity, score_cutoff=len(form), limit=40
        )
        return sorted(
            (word for word, _, _ in found),
            key=lambda word: _ZIPF_A_DROPPED_LETTER * len(word) - self.zipfs[word],
        )

    def _splits(self, form: str) -> list[str]:
        """The likeliest cuts in two. Each part may be a word that the corpus respells."""
        found = {}
        for cut in range(1, len(form)):
            head, tail = form[:cut], form[cut:]
            respelled = self.targets.get(head, head), self.targets.get(tail, tail)
            for parts in ((head, tail), respelled):
                if min(zipfs := [*map(self.zipf, parts)]) >= _LEAST_PART_ZIPF:
                    found[" ".join(parts)] = sum(zipfs)
        return sorted(found, key=found.__getitem__, reverse=True)[:2]


def _by_skeleton(words: Iterable[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for key, word in zip(skeleton("\n".join(words)).split("\n"), words):
        found.setdefault(f"{_EDGE}{key}{_EDGE}", []).append(word)
    return found


def _rewrite(keys: Iterable[str], rules: Iterable[tuple[str, str]]) -> set[str]:
    """All that one use of a rule makes of the keys."""
    found = set()
    for key in keys:
        for old, new in rules:
            at = key.find(old)
            while at >= 0:
                found.add(key[:at] + new + key[at + len(old) :])
                at = key.find(old, at + 1)
    return found


def _single_edits(key: str, letters: Iterable[str]) -> list[str]:
    found: list[str] = []
    for at in range(1, len(key)):
        head, tail, rest = key[:at], key[at:], key[at + 1 :]
        found += head + rest, head + rest[:1] + key[at] + rest[1:]
        found += [f"{head}{letter}{end}" for letter in letters for end in (tail, rest)]
    return found
