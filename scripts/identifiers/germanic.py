"""What the identifiers of German, Norwegian and Swedish have in common."""

import random
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import accumulate

from spacy_dialnorm.labels import DOMAIN, FOREIGN, STANDARD, UNNAMED

from ..labelled import Post
from ..resources import word_frequencies
from .imitation import Pair, aligned
from .texts import drawn, text, window, words_in

SPEECH = f"{DOMAIN}speech"
# Text that is standard but for a word or two.
MIXED = f"{UNNAMED}{DOMAIN}mixed"
WITH_ENGLISH = 0.2


def distant_languages(*others: str) -> list[Post]:
    """English, the languages most likely to turn up in Europe, and some others."""
    posts = drawn("en", 5000, FOREIGN)
    for lang in ("es", "fi", "fr", "it", "pl", "pt", "tr", *others):
        posts += drawn(lang, 600, FOREIGN)
    return posts


def changed(posts: Iterable[Post]) -> list[Post]:
    return [post for post in posts if words_in(post.source) != words_in(post.target)]


def pairs_of(posts: Iterable[Post], label: str) -> list[Pair]:
    return [pair for post in posts if post.label == label for pair in aligned(post)]


def with_regions(posts: Iterable[Post], regions: Container[str]) -> list[Post]:
    """The texts that differ from their norms. Those of no known region join the mixed class."""
    return [p if p.label in regions else p._replace(label=MIXED) for p in changed(posts)]


def with_excerpts(posts: Sequence[Post], rng: random.Random) -> Iterator[Post]:
    """Texts, and a few words of each longer one. Those differ from their norm if the text does."""
    for post in posts:
        yield post
        pairs = aligned(post)
        if len(pairs) > 10:
            places = [place for place, (word, norm) in enumerate(pairs) if word != norm]
            part = pairs[window(len(pairs), rng, rng.choice(places) if places else None)]
            yield text([word for word, _ in part], post.label, post.document)


def nearly_standard(posts: Iterable[Post], rng: random.Random) -> Iterator[Post]:
    """Parts of the norms with a dialect word or two put back, and the same parts without them."""
    for post in posts:
        pairs = aligned(post)
        places = [place for place, (word, norm) in enumerate(pairs) if word and word != norm]
        if places:
            kept = rng.choices(places, k=rng.randint(1, 2))
            part = window(len(pairs), rng, kept[0]) if rng.random() < 0.8 else slice(None)
            words = [word if place in kept else norm for place, (word, norm) in enumerate(pairs)]
            yield text(words[part], MIXED, post.document)
            yield text([norm for _, norm in pairs[part]], STANDARD, post.document)


def with_english(posts: Iterable[Post], rng: random.Random) -> Iterator[Post]:
    """Some texts get a few English words, as titles and loans give them in any language."""
    frequencies = word_frequencies("en", 20_000)
    english, totals = list(frequencies), list(accumulate(f**0.85 for f in frequencies.values()))
    for post in posts:
        words = post.source.split()
        if len(words) > 1 and rng.random() < WITH_ENGLISH and not post.label.endswith(SPEECH):
            place, size = rng.randint(1, len(words)), rng.randint(1, min(6, len(words)))
            words[place:place] = rng.choices(english, cum_weights=totals, k=size)
        yield text(words, post.label, post.document)
