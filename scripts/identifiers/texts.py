"""Labelled text that the identifiers of all languages draw on."""

import json
import random
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain, islice

import regex

from spacy_dialnorm.labels import DOMAIN, FOREIGN

from .. import ASSETS
from ..labelled import Post, labelled_posts, made_up_posts
from ..posts import read_posts
from ..resources import treebank_sentences, word_frequencies

WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:['’]\p{L}+)*")
SENTENCE_BREAK = regex.compile(r"(?<=[.!?؟])\s+")
# A word is taken out of a word list if other text has it so many times as often.
TYPICAL_RATIO = 5
DRAWN_VOCABULARY = 50_000


@dataclass
class Material:
    """What an identifier is trained from, as `dialect_identifier.initialize` takes it."""

    texts: list[Post]
    word_list: Mapping[str, float]
    priors: dict[str, float]
    regions: dict[str, str] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)


def text(words: str | Sequence[str], label: str, document: str) -> Post:
    line = words if isinstance(words, str) else " ".join(words)
    return Post(line, line, label, document)


def relabelled(posts: Iterable[Post], label: str) -> list[Post]:
    return [post._replace(label=label) for post in posts]


def training(posts: Iterable[Post]) -> list[Post]:
    return [post for post in posts if not post.is_dev]


def development(posts: Iterable[Post]) -> list[Post]:
    return [post for post in posts if post.is_dev]


def by_document(posts: Iterable[Post]) -> list[Post]:
    """In an order that puts the versions of a text in the same fold of each class."""
    return sorted(posts, key=lambda post: zlib.crc32(post.document.encode()))


def foreign(name: str) -> str:
    return f"{FOREIGN}{DOMAIN}{name}"


def words_in(line: str) -> list[str]:
    return WORD.findall(line.lower().replace("ß", "ss"))


def count_words(lines: Iterable[str]) -> Counter[str]:
    return Counter(chain.from_iterable(map(words_in, lines)))


def numbered(lines: Iterable[str], label: str, name: str, run: int = 1) -> list[Post]:
    """Each `run` lines in turn are a document."""
    return [text(line, label, f"{name} {n // run}") for n, line in enumerate(lines) if line]


def news(code: str, label: str) -> list[Post]:
    """NTREX in one language."""
    lines = read_posts(f"ntrex/newstest2019-ref.{code}.txt")
    documents = read_posts("ntrex/DOCUMENT_IDS.tsv")
    return [text(line, label, document) for line, document in zip(lines, documents) if line]


def treebank(name: str, label: str) -> list[Post]:
    return numbered(treebank_sentences(ASSETS / name), label, name, 10)


def drawn_from(
    frequencies: Mapping[str, float], count: int, label: str, rng: random.Random
) -> list[Post]:
    """Sentences of words drawn by their frequency. To a bag of n-grams these look like text."""
    words = list(islice(frequencies, DRAWN_VOCABULARY))
    totals = list(accumulate(frequencies[word] for word in words))
    lines = (rng.choices(words, cum_weights=totals, k=rng.randint(2, 12)) for _ in range(count))
    return numbered(map(" ".join, lines), label, "drawn")


def drawn(lang: str, count: int, label: str) -> list[Post]:
    return drawn_from(word_frequencies(lang, DRAWN_VOCABULARY), count, label, random.Random(lang))


def written(lang: str) -> list[Post]:
    """The real and the made-up dialect texts that have norms."""
    return [*labelled_posts(lang), *made_up_posts(lang)]


def norms(posts: Iterable[Post], label: str) -> list[Post]:
    return [text(post.target, label, post.document) for post in posts]


def norwegian_tweets(split: str, category: str, label: str) -> list[Post]:
    """The tweets of one of NorDial's categories."""
    name = f"nordial/tweet_{split}.json"
    tweets = json.loads((ASSETS / name).read_text(encoding="utf-8"))
    return [
        text(line, label, f"{name} {number}")
        for number, (line, tweet) in enumerate(zip(read_posts(name), tweets))
        if tweet["category"] == category
    ]


def sentences(posts: Iterable[Post]) -> Iterator[Post]:
    for post in posts:
        for part in SENTENCE_BREAK.split(post.source):
            yield text(part, post.label, post.document)


def window(length: int, rng: random.Random, around: int | None = None) -> slice:
    """A few words of a sentence, as many as a short message has."""
    size = rng.randint(2, 10)
    place = rng.randrange(length) if around is None else around
    start = max(0, min(place - rng.randrange(size), length - size))
    return slice(start, start + size)


def standard_words(
    lang: str, count: int, standard: Iterable[Post], *others: Iterable[Post]
) -> dict[str, float]:
    """wordfreq's list, which is partly from social media, less the words typical of `others`."""
    frequencies, attested = word_frequencies(lang, count), count_words(p.source for p in standard)
    for posts in others:
        counts = count_words(post.source for post in posts)
        total, standard_total = counts.total(), attested.total()
        for word, uses in counts.items():
            expected = max(frequencies.get(word, 0), 5 * attested[word] / standard_total) * total
            if uses > max(1, TYPICAL_RATIO * expected):
                frequencies.pop(word, None)
    return frequencies


def commands(code: str, label: str) -> list[Post]:
    """xSID in one language. In Norwegian, a command's document is the code of its dialect."""
    posts = []
    for block in (ASSETS / f"xsid/{code}.valid.conll").read_text("utf-8").strip().split("\n\n"):
        notes = dict(regex.findall(r"(?m)^# (\w+)(?: =|:) (.*)", block))
        posts.append(text(notes["text"], label, notes.get("dialect", "")))
    return posts
