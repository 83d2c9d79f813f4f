"""Reads the model-labelled corpora of written text in assets/labels.

LANG-posts.tsv labels public text and copies none of it. A line `# FILE MD5` names a source, and
each row after it has a text's number, its label and its changes. The change `4 2 a b` puts `a b` in
place of two words from the fifth on. LANG-made-up.tsv has rows of a label, a sentence and its norm.
"""

import hashlib
import sys
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from . import ASSETS
from .posts import read_posts

LABELS = ASSETS / "labels"
# One document in so many is kept for development.
DEV_SHARE = 10
MADE_UP_RUN = 20


class Post(NamedTuple):
    source: str
    target: str
    label: str
    # Texts with the same document are trained on, or held out, together.
    document: str

    @property
    def is_dev(self) -> bool:
        return zlib.crc32(self.document.encode()) % DEV_SHARE == 0


def apply_changes(text: str, changes: Sequence[str]) -> str:
    words = text.split()
    for change in reversed(changes):
        start, count, *new = change.split()
        words[int(start) : int(start) + int(count)] = new
    return " ".join(words)


def _rows(name: str) -> Iterator[list[str]]:
    """None for a kind of text that the language lacks."""
    path = LABELS / name
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return (line.split("\t") for line in lines)


def _document(name: str, number: int) -> str:
    if name.startswith("ntrex"):
        return read_posts("ntrex/DOCUMENT_IDS.tsv")[number]
    # A row of this file has one dialogue in three dialects.
    return f"{name} {number // 6 if name.startswith('naous') else number}"


def labelled_posts(lang: str, kind: str = "posts") -> Iterator[Post]:
    """Public texts with their norms.

    kind: `posts`; `second` for a sample that was labelled again; `regions` for labels alone.
    """
    name = ""
    for first, *rest in _rows(f"{lang}-{kind}.tsv"):
        if first.startswith("#"):
            _, name, checksum = first.split()
            content = (ASSETS / name).read_bytes()
            if hashlib.md5(content, usedforsecurity=False).hexdigest() != checksum:
                sys.exit(f"{ASSETS / name} is not the file that was labelled. Fetch it again.")
        else:
            text = read_posts(name)[int(first)]
            yield Post(text, apply_changes(text, rest[1:]), rest[0], _document(name, int(first)))


def made_up_posts(lang: str) -> Iterator[Post]:
    for number, (label, source, target) in enumerate(_rows(f"{lang}-made-up.tsv")):
        yield Post(source, target, label, f"made up {number // MADE_UP_RUN}")


def development_posts(lang: str) -> dict[str, list[tuple[str, str]]]:
    """The held-out texts and their norms, real and made up."""
    kinds = {"labelled": labelled_posts(lang), "made_up": made_up_posts(lang)}
    found = {name: [post[:2] for post in posts if post.is_dev] for name, posts in kinds.items()}
    return {name: pairs for name, pairs in found.items() if pairs}


def training_posts(lang: str) -> list[Post]:
    """All posts but the development ones, with the versions of a document side by side."""
    real, made_up = list(labelled_posts(lang)), made_up_posts(lang)
    places = {post.document: place for place, post in enumerate(reversed(real))}
    real.sort(key=lambda post: -places[post.document])
    return [post for post in (*real, *made_up) if not post.is_dev]
