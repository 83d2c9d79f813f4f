"""Reads ArchiMob, with its own norms for Swiss words mapped to Standard German."""

from dataclasses import replace
from functools import cache

import regex

from spacy_dialnorm.corpus.aligned import Aligned
from spacy_dialnorm.corpus.readers import read_corpus

from . import ASSETS
from .resources import read_table


@cache
def _rules() -> list[tuple[regex.Pattern[str], str]]:
    return [(regex.compile(old), new) for old, new in read_table("archimob_forms.tsv")]


@cache
def standard_word(norm: str) -> str:
    for pattern, replacement in _rules():
        if match := pattern.fullmatch(norm.lower()):
            new = match.expand(replacement)
            return new if norm.islower() else new.capitalize()
    return norm


def in_standard_german(sentence: Aligned) -> Aligned:
    pieces = [
        regex.sub(r"\w+", lambda word: standard_word(word[0]), piece).lstrip()
        for piece in sentence.pieces
    ]
    return replace(sentence, pieces=pieces)


def read_archimob(split: str, mapped: bool = True) -> list[Aligned]:
    sentences = read_corpus(ASSETS / f"archimob/{split}.norm")
    return list(map(in_standard_german, sentences)) if mapped else sentences
