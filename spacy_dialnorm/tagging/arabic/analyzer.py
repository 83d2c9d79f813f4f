"""Lists the tags and lemmas that an Arabic word may have, with the evidence for each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from .affixes import NOMINAL, UNINFLECTED, Split, splits, stem_key

# Beside the kinds of stem, a lexicon has whole words and lemmas.
WORD, LEMMA = "W", "L"
WORD_TAGS = "NOUN VERB ADJ PROPN ADP PRON PART ADV SCONJ CCONJ DET AUX NUM INTJ X".split()
_ROOT_LETTER = re.compile("[^اويمتنةسءئ]")
# Only in a word shorter than this is an unknown stem of two letters likely.
_SHORT_WORD = 5
_NOTHING: dict = {}


class Analysis(NamedTuple):
    """A tag and a lemma that a word may have, with the features that they are scored by."""

    tag: str
    lemma: str
    features: list[str]


def pattern(stem: str) -> str:
    """A stem's template: مكتوب gives م..و."""
    return _ROOT_LETTER.sub(".", stem)


@dataclass
class Analyzer:
    """A lexicon. Its keys are a kind and a `stem_key`, and its entries are "TAG lemma".

    listed: the entries of dictionaries, each with letters that stand for its sources.
    counted: the entries of a tagged corpus, each with its count.
    frequencies: the Zipf frequency of words in untagged text, doubled and rounded.
    """

    listed: dict[str, dict[str, str]]
    counted: dict[str, dict[str, int]]
    frequencies: dict[str, int]

    def frequency(self, key: str) -> int:
        """The frequency of a word, or 0 if it is rare."""
        return self.frequencies.get(key, 0)

    def __call__(self, word: str) -> list[Analysis]:
        """The analyses of a word without vowel signs. Every one of `WORD_TAGS` has at least one."""
        key = stem_key(word)
        seen = self.counted.get(WORD + key, _NOTHING)
        total = sum(seen.values())
        analyses = [
            Analysis(tag, word, [f"whole {bool(seen)} {key[:2] == 'ال'}"]) for tag in WORD_TAGS
        ]
        for entry, count in seen.items():
            tag, lemma = entry.split()
            features = [f"seen {count.bit_length()}", f"share {4 * count // total}"]
            analyses.append(Analysis(tag, lemma, [*features, f"lemma {lemma}"]))
        for split in splits(key):
            entries = list(self._entries(split, word))
            shared = self._split_features(split, key) if entries else []
            for tag, lemma, origin in entries:
                own = self._entry_features(split, tag, lemma, origin)
                agrees = f"agrees {bool(seen)} {f'{tag} {lemma}' in seen} {origin[0]}"
                analyses.append(Analysis(tag, lemma, [*shared, *own, agrees]))
        return analyses

    def _entries(self, split: Split, word: str) -> Iterator[tuple[str, str, str]]:
        """Tags and lemmas, each with where it comes from."""
        for number, stem in enumerate(split.stems()):
            for entry, sources in self.listed.get(split.kind + stem, _NOTHING).items():
                tag, lemma = entry.split()
                yield tag, lemma, f"listed {number} {sources}"
            for entry, count in self.counted.get(split.kind + stem, _NOTHING).items():
                tag, lemma = entry.split()
                yield tag, lemma, f"counted {number} {min(count.bit_length(), 4)}"
        start = len(split.conjunction + split.prefix)
        if len(split.stem) > 2 or len(word) < _SHORT_WORD:
            yield from _guesses(split, word[start : start + len(split.stem)])

    def _split_features(self, split: Split, key: str) -> list[str]:
        kind, conjunction, prefix, stem, ending, enclitic = split
        with_article = self.frequency("ال" + stem + "ة" * (ending in ("ة", "ت")))
        marked = with_article if kind == NOMINAL else self.frequency("ي" + stem)
        return [
            f"prefix {kind} {conjunction}+{prefix}",
            f"suffix {kind} {ending}+{enclitic}",
            f"circumfix {kind} {prefix[-2:]} {ending} {bool(enclitic)}",
            f"pattern {kind} {pattern(stem)} {kind != NOMINAL and bool(prefix)}",
            f"marked {kind} {marked and max(-4, min(marked - self.frequency(key), 4)) + 5}",
        ]

    def _entry_features(self, split: Split, tag: str, lemma: str, origin: str) -> list[str]:
        key, source = stem_key(lemma), origin[0]
        count = self.counted.get(LEMMA + key, _NOTHING).get(f"{tag} {lemma}", 0)
        sources = self.listed.get(LEMMA + key, _NOTHING).get(f"{tag} {lemma}", "")
        return [
            f"origin {origin} {bool(split.prefix)}",
            f"ending {origin.rpartition(' ')[0]} {split.ending} {lemma[-1] == 'ة'}",
            f"length {source} {len(split.stem)}",
            f"known {source} {min(count.bit_length(), 5)} {len(sources)}",
            f"frequency {source} {self.frequency(key)}",
            f"lemma {lemma}",
        ]


def _guesses(split: Split, stem: str) -> Iterator[tuple[str, str, str]]:
    """The regular lemmas of a stem that no lexicon need have."""
    if split.kind == UNINFLECTED:
        if not split.enclitic and len(stem) > 2:
            yield "PROPN", stem, "guess name -"
    elif split.kind == NOMINAL:
        if split.ending not in ("ة", "ت", "تين"):
            yield "NOUN", stem, "guess stem -"
        if split.stems()[-1].endswith("ة") and split.ending:
            yield "NOUN", stem + "ة", "guess feminine -"
        yield "ADJ", stem, "guess stem -"
    else:
        yield "VERB", stem, "guess stem -"
        if stem[-1] in "اي":
            yield "VERB", stem[:-1] + "ى", "guess defective -"
        elif split.ending[:1] in ("ي", "و"):
            yield "VERB", stem + "ى", "guess shortened -"
        if len(stem) == 3 and stem[1] in "وي":
            yield "VERB", f"{stem[0]}ا{stem[2]}", "guess hollow -"
        if split.prefix and (stem[:2] == "ست" or len(stem) == 4 and "ت" in stem[1]):
            yield "VERB", "ا" + stem, "guess derived -"
