"""Reads the model-labelled tags and lemmas of Arabic posts, in assets/labels/ar-tags.tsv.

A row copies no post. It has the CRC-32 of a post's Arabic words in CODA, and a label for each word.
The label `NOUN` says that the word is its own lemma, and `NOUN,2,3,ة` that the lemma is the word
without its first two and last three letters, and with ة.
"""

import zlib
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import regex

from spacy_dialnorm.files.lines import read_lines
from spacy_dialnorm.tagging.arabic.crf import ARABIC_WORD
from spacy_dialnorm.tagging.parts import Part, main_part
from spacy_dialnorm.text.arabic import plain_arabic

from ..labelled import LABELS, labelled_posts
from .corpora import Sentence, Tagged

_TOKEN = regex.compile(rf"{ARABIC_WORD.pattern}|https?\S+|[@:]?[A-Za-z][\w:]*|\d+|\p{{P}}+|\S")


class TaggedPost(NamedTuple):
    """Only Arabic words have tags. `raw` has the writer's own spellings."""

    coda: Sentence
    raw: Sentence
    is_dev: bool


def tokens_of(text: str) -> list[str]:
    return _TOKEN.findall(" ".join(map(plain_arabic, text.split())))


def post_key(tokens: Sequence[str]) -> str:
    return f"{zlib.crc32(' '.join(filter(ARABIC_WORD.fullmatch, tokens)).encode()):08x}"


def read_label(word: str, label: str) -> Tagged:
    tag, start, cut, added = (label if "," in label else f"{label},0,0,").split(",")
    return Tagged(word, tag, lemma=word[int(start) : len(word) - int(cut)] + added)


def _as_written(tokens: Sequence[str], coda: Sentence) -> Iterator[Tagged]:
    """Respelled words keep their labels, and a fused one takes its main word's. The rest stay."""
    matcher = SequenceMatcher(None, tokens, [word.text for word in coda], autojunk=False)
    for _, start, end, first, last in matcher.get_opcodes():
        texts, words = tokens[start:end], coda[first:last]
        if len(texts) == 1 < len(words):
            parts = [Part(word.text, word.tag or "", *[""] * 5) for word in words]
            words = [words[main_part(parts)]]
        if len(texts) == len(words):
            words = [
                word._replace(text=text) if word.tag and ARABIC_WORD.fullmatch(text) else word
                for word, text in zip(words, texts)
            ]
        yield from words


def tagged_posts() -> Iterator[TaggedPost]:
    rows = dict(line.split("\t") for line in read_lines(LABELS / "ar-tags.tsv"))
    for post in labelled_posts("ar"):
        tokens, written = tokens_of(post.target), tokens_of(post.source)
        if row := rows.pop(post_key(tokens), None):
            labels = iter(row.split())
            coda = [
                read_label(text, next(labels))
                if ARABIC_WORD.fullmatch(text)
                else Tagged(text, None)
                for text in tokens
            ]
            yield TaggedPost(coda, list(_as_written(written, coda)), post.is_dev)
    if rows:
        print(f"Left out {len(rows)} tagged posts whose CODA has changed since they were tagged.")
