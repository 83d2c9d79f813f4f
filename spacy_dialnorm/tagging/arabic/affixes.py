"""The ways to cut a written Arabic word into a stem and its clitics and inflections."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from ...text.arabic import plain_alefs

# The kinds of stem, each with its own affixes.
NOMINAL, VERBAL, UNINFLECTED = "N", "V", "U"
KIND_OF_TAG = {"NOUN": NOMINAL, "ADJ": NOMINAL, "NUM": NOMINAL, "VERB": VERBAL, "AUX": VERBAL}

# The tag and lemma of the clitics that writers also set apart.
PROCLITICS = {
    **{letter: ("CCONJ", letter) for letter in "وف"},
    **{letter: ("ADP", letter) for letter in "بلك"},
    "ع": ("ADP", "على"),
    "ال": ("DET", "ال"),
}

_CONJUNCTIONS = ["", "و", "ف"]
_PREPOSITIONS = ["", *"بلعفك"]
_ARTICLES = "ال بال عال هال فال كال مال لل بهال لهال عهال".split()
_PRONOUNS = "ي ك كي ج ه و ها نا كم كن كو هم هن هما".split()
_DATIVES = "لي لك له لو لها لنا لكم لهم".split()
_TENSES = ["", *"بحهكغلستدع"]
# Before these endings, a stem may have lost its ة. Careless writers put ه or ا for it.
_FEMININE = frozenset("ة ه ا ت ات تين".split())
_LONGEST_PREFIX, _LONGEST_SUFFIX = 5, 6


class Split(NamedTuple):
    """A word's parts. `prefix` is what follows the conjunction, and `enclitic` what follows
    the inflectional `ending`."""

    kind: str
    conjunction: str
    prefix: str
    stem: str
    ending: str
    enclitic: str

    def stems(self) -> list[str]:
        """The spellings under which a lexicon may have the stem."""
        if self.kind == NOMINAL and self.ending in _FEMININE:
            return [self.stem, self.stem + "ة"]
        if self.enclitic and self.stem.endswith("ا"):
            return [self.stem, self.stem[:-1] + "ي"]
        return [self.stem]


def stem_key(word: str) -> str:
    """A word without the distinctions that writers neglect: the hamza on alef, and ى from ي."""
    return plain_alefs(word).replace("ى", "ي")


def _prefixes() -> Iterator[tuple[str, str]]:
    yield from product([NOMINAL], [*_PREPOSITIONS, *_ARTICLES, "يا"])
    verbal = ["", "ب", "من", *map("".join, product(_TENSES, "ايتن"))]
    # CODA writes the negation and the indirect object apart, but they may have been missed.
    prefixes = dict.fromkeys(map("".join, product(["", "ما", "م"], verbal)))
    yield from product([VERBAL], prefixes)
    yield from product([UNINFLECTED], [*_PREPOSITIONS, "ما", "يا"])


def _suffixes() -> Iterator[tuple[str, str, str]]:
    yield from product([NOMINAL], ["", *"ة ه ا ات ين ون ان تين".split()], [""])
    yield from product([NOMINAL], ["", *"ت ات ي ين و".split()], [*_PRONOUNS, "ني"])
    objects = ["ني", *_PRONOUNS[1:]]
    negated = [clitic + "ش" for clitic in ["", *objects]]
    endings = ["", *"ت تي تو نا و ي يت يتي يتو ينا يو ات ون ين".split()]
    yield from product([VERBAL], endings, ["", *objects, *negated, *_DATIVES])
    yield from product([VERBAL], "وا توا يوا يتوا تم ن".split(), [""])
    yield from product([UNINFLECTED], [""], ["", "ي", *objects, *negated])


_STARTS: dict[str, list[tuple[str, str, str]]] = {}
for _conjunction, (_kind, _prefix) in product(_CONJUNCTIONS, _prefixes()):
    _STARTS.setdefault(_conjunction + _prefix, []).append((_kind, _conjunction, _prefix))
_ENDS: dict[tuple[str, str], list[tuple[str, str]]] = {}
for _kind, _ending, _enclitic in _suffixes():
    _ENDS.setdefault((_kind, _ending + _enclitic), []).append((_ending, _enclitic))


def splits(key: str) -> Iterator[Split]:
    """Every split that the affixes allow, of a word as `stem_key` gives it."""
    for start in range(min(len(key), _LONGEST_PREFIX + 1)):
        for kind, conjunction, prefix in _STARTS.get(key[:start], ()):
            shortest = 1 if kind == UNINFLECTED else 2
            for end in range(max(start + shortest, len(key) - _LONGEST_SUFFIX), len(key) + 1):
                for ending, enclitic in _ENDS.get((kind, key[end:]), ()):
                    if not (enclitic and prefix in _ARTICLES):
                        yield Split(kind, conjunction, prefix, key[start:end], ending, enclitic)
