"""Text that the bundled models have not seen, at any length."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle
from pathlib import Path

from spacy_dialnorm.corpus.readers import read_corpus

UNSEEN_WORDS = 10_000
_NEW_WORD_SHARE = 0.1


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


def held_out_text(lang: str) -> list[str]:
    """The sentences that the workflow keeps out of training."""
    paths = [Path("corpus", lang, f"{split}.spacy") for split in ("test", "dev")]
    lines = (each.source for path in paths if path.exists() for each in read_corpus(path))
    return first_words(lines, UNSEEN_WORDS)


def endless(lines: Sequence[str]) -> Iterator[str]:
    """The lines over and over. A tenth of the words get a stray letter, so new ones never end."""
    rng = random.Random(0)
    letters = [letter for letter in "".join(lines) if letter.isalpha()]

    def misspell(word: str) -> str:
        if rng.random() > _NEW_WORD_SHARE or not word.isalpha():
            return word
        place = rng.randrange(1, len(word) + 1)
        return word[:place] + rng.choice(letters).lower() + word[place:]

    return (" ".join(map(misspell, line.split())) for line in cycle(lines))
