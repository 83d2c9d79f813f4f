"""Real text in each bundled language, at any length."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, cycle
from xml.etree import ElementTree

from scripts import ASSETS
from scripts.posts import READERS
from spacy_dialnorm.files.lines import read_lines

_NEW_WORD_SHARE = 0.1
# Sentences, posts and transcripts, with their links and mentions. No test set is among them.
_FILES = {
    "ar": ["shami/Data/*.txt", "arsarcasm-v2/*.csv", "sa-irony/*.csv", "iq-ciad/*.txt"],
    "de": ["noah/*.xml", "ntrex/*.gsw-*.txt"],
    "nb": ["nordial/*.json"],
    "sv": ["swedia-finland/*/*/*_o[mw]tr.txt", "swedia-finland/*/*/*_ymtr.txt"],
}


def count_words(lines: Iterable[str]) -> int:
    return sum(len(line.split()) for line in lines)


def first_words(lines: Iterable[str], count: int) -> list[str]:
    """As many lines as make up so many words."""
    taken = []
    for line in lines:
        taken.append(line)
        count -= len(line.split())
        if count <= 0:
            break
    return taken


def real_text(lang: str) -> list[str]:
    """The distinct lines of a language's corpora, shuffled."""
    texts: list[str] = []
    for path in (path for pattern in _FILES[lang] for path in sorted(ASSETS.glob(pattern))):
        if path.suffix == ".xml":
            sentences = ElementTree.parse(path).iter("s")
            texts += (" ".join(word.text or "" for word in each) for each in sentences)
        else:
            texts += READERS.get(path.relative_to(ASSETS).parts[0], read_lines)(path)
    lines = list(dict.fromkeys(filter(None, (" ".join(text.split()) for text in texts))))
    random.Random(0).shuffle(lines)
    return lines


def endless(lines: Sequence[str]) -> Iterator[str]:
    """The lines, and then over and over with a stray letter in a tenth of the words, so that new
    words never end."""
    rng = random.Random(0)
    letters = [letter for letter in "".join(lines[:1000]) if letter.isalpha()]

    def misspell(word: str) -> str:
        if rng.random() > _NEW_WORD_SHARE or not word.isalpha():
            return word
        place = rng.randrange(1, len(word) + 1)
        return word[:place] + rng.choice(letters).lower() + word[place:]

    return chain(lines, (" ".join(map(misspell, line.split())) for line in cycle(lines)))
