"""Writes Swedish words as they sound in Finland, in the rough spelling of SweDia's transcripts.

The rules and the word list are model-labelled.
"""

import random
from collections import defaultdict
from collections.abc import Iterable

import regex

from spacy_dialnorm.files.lines import read_lines

from . import ASSETS

_C, _V, _FRONT = "[bcdfghjklmnpqrstvxz]", "[aeiouyåäö]", "(?=[eiyäö])"
# Each with the share of words in which it applies.
_SOUNDS = [
    ("x", "ks", 0.9),
    ("z", "s", 0.9),
    ("w", "v", 0.9),
    ("(t|ss?)ion", "sjon", 0.85),
    (f"skj|stj|sch|ch(?=.)|^sk{_FRONT}|(?<=[ai])sk(?=[ie].)", "sj", 0.8),
    (f"c{_FRONT}", "s", 0.85),
    ("c(?![kh])", "k", 0.85),
    (f"^k{_FRONT}|^kj", "tj", 0.8),
    (f"^g{_FRONT}|^[dghl]j|(?<=[lr])g(?=$|e)", "j", 0.8),
    (f"o(?={_C}{{2}}|m$)", "å", 0.7),
    ("ck", "kk", 0.15),
    ("(?<=.{3})igt?$", "i", 0.8),
    (f"(?<={_V}.+)ade$", "a", 0.85),
    (f"(?<={_V}.+[ei])t$", "", 0.7),
    (f"(?<={_V}.+a)[td]$", "", 0.6),
    (f"(?<={_V}.+[aeo])rna$", "na", 0.7),
    (f"(?<={_V}.+[ae])r$", "", 0.12),
    (f"(?<={_V}.+)el$", "e", 0.1),
    (f"(?<={_V}.+[dt])e$", "", 0.25),
    ("nd(?=$|[aes])", "nn", 0.2),
    (f"(?<={_C})[dtv](?={_C}{_V})", "", 0.2),
    (f"(?<=({_C}))\\1(?={_C})", "", 0.4),
    ("ä", "e", 0.3),
    ("e(?=r)", "ä", 0.15),
    (f"(?<=^{_C}*)({_V})(?={_C}({_V}|$))", r"\1\1", 0.2),
]
# Only in the broad dialects, of Österbotten above all.
_BROAD_SOUNDS = [
    (f"(?<={_V}{_C}+)[ae]$", "", 0.5),
    (f"(?<={_V}.+)en$", "in", 0.6),
    (f"(?<={_V}.+a)na$", "n", 0.6),
    (f"(?<={_V}.*)k(?=i(n|$))", "tj", 0.5),
    (f"(?<=^{_C}*)ee?(?={_C}({_V}|$))", "ei", 0.3),
    (f"(?<=^{_C}*)öö?(?={_C}({_V}|$))", "öy", 0.25),
    (f"(?<=^{_C}*)åå?(?={_C}({_V}|$))", "oå", 0.1),
    (f"u(?={_C}{{2}})", "o", 0.2),
]
_BROAD_SHARE = 0.35
_ATTESTED_SHARE = 0.85


class Speller:
    def __init__(self, attested: Iterable[tuple[str, str]], rng: random.Random) -> None:
        self._rng = rng
        self._spellings = defaultdict(list)
        rows = (line.split("\t") for line in read_lines(ASSETS / "finland_swedish_words.tsv")[1:])
        listed = [(word, norm) for norm, words in rows for word in words.split()]
        for word, norm in [*attested, *listed]:
            self._spellings[norm].append(word)
        self.listed = listed

    def respell(self, norms: Iterable[str]) -> list[str]:
        """As one speaker would say them."""
        rules = _SOUNDS + _BROAD_SOUNDS * (self._rng.random() < _BROAD_SHARE)
        return [self._word(norm, rules) for norm in norms]

    def _word(self, word: str, rules: list[tuple[str, str, float]]) -> str:
        if word in self._spellings and self._rng.random() < _ATTESTED_SHARE:
            return self._rng.choice(self._spellings[word])
        for pattern, sound, share in rules:
            if self._rng.random() < share:
                word = regex.sub(pattern, sound, word)
        return word
