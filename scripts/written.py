"""Turns labelled posts into training sentences, with names and foreign words put into some."""

import importlib
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import accumulate

import regex

from spacy_dialnorm.corpus.aligned import Aligned, Entry, align_entries
from spacy_dialnorm.labels import DOMAIN
from spacy_dialnorm.text.projection import offsets

from .labelled import Post
from .resources import read_table, word_frequencies

# The domains. The first that a corpus has is the one that a model expects.
WRITTEN, SPEECH = DOMAIN + "written", DOMAIN + "speech"
# The labels go word for word, so no run of unlike words is a paraphrase.
TOLERANCE = 6
FAKER_LOCALES = {
    "ar": ["ar_AA", "ar_DZ"],
    "de": ["de_CH", "de_DE", "de_AT", "en_GB"],
    "nb": ["no_NO", "sv_SE", "da_DK", "en_GB"],
    "sv": ["sv_SE", "fi_FI", "no_NO", "en_GB"],
}
TITLES = {"de": ["Frau", "Herr", "Herrn", "Familie"], "nb": ["Herr", "Fru"], "sv": ["Herr", "Fru"]}
TYPO_SHARE, INTRUDED_SHARE, LOWERCASE_SHARE = 0.05, 0.25, 0.1
# A word and its norm, each with its trailing space.
Pair = tuple[str, str]


def align_posts(posts: Sequence[Post], label_of: Callable[[Post], str]) -> list[Aligned]:
    entries = [
        Entry([(post.source, post.target)], label_of(post) + WRITTEN, TOLERANCE) for post in posts
    ]
    return list(align_entries(entries))


def pieces_of(sentence: Aligned) -> list[Pair]:
    return list(zip(sentence.source_pieces(), sentence.pieces))


def from_pieces(pairs: Sequence[Pair], label: str | None) -> Aligned:
    words, norms = ([*side[:-1], side[-1].rstrip()] for side in zip(*pairs))
    return Aligned("".join(words), offsets(words), norms, [1.0] * len(words), label)


def unchanged(text: str, label: str | None) -> Aligned:
    return Aligned.from_pair(text, text, label)


def in_lowercase(sentence: Aligned) -> Aligned:
    lower = sentence.source.lower()
    return replace(sentence, source=lower) if len(lower) == len(sentence.source) else sentence


def read_names(lang: str) -> list[str]:
    """First names, surnames, places and brands, each one word."""
    names = [name for row in read_table(f"labels/{lang}-names.tsv") for name in row[0].split()]
    for locale in FAKER_LOCALES[lang]:
        people = importlib.import_module(f"faker.providers.person.{locale}").Provider
        names += [*people.first_names, *people.last_names]
    return sorted({name for name in names + TITLES.get(lang, []) if name.isalpha()})


class Intruders:
    """Makes up what stands in dialect sentences and must not change: names, acronyms and English.

    lookalikes: rare dialect words, which stand in for the names that no list has.
    """

    def __init__(self, lang: str, lookalikes: Iterable[str], rng: random.Random) -> None:
        self._rng, self._names, self._titles = rng, read_names(lang), TITLES[lang]
        self._lookalikes = [word.capitalize() for word in lookalikes if len(word) > 3]
        english = word_frequencies("en", 4000)
        self._english = list(english)
        self._totals = list(accumulate(share**0.8 for share in english.values()))

    def _phrase(self) -> list[str]:
        rng = self._rng
        kind = rng.random()
        if kind < 0.45:
            return rng.choices(self._names, k=1 + (kind < 0.1))
        if kind < 0.65:
            return [rng.choice(self._titles if kind < 0.52 else self._names), *self._unlisted()]
        if kind < 0.73:
            return ["".join(rng.choices("ABCDEFGHIKLMNOPRSTUVWYZ", k=rng.randint(2, 4)))]
        words = rng.choices(self._english, cum_weights=self._totals, k=rng.randint(1, 4))
        if kind < 0.8:
            return [word for word in words if len(word) > 3] or ["sorry"]
        # As in titles, short words between others have no capital.
        link = rng.choice([["of"], ["of", "the"], ["in", "the"], ["and"], ["to"], [], [], []])
        return [*map(str.capitalize, words), *link, rng.choice(self._english).capitalize()]

    def _unlisted(self) -> list[str]:
        return [self._rng.choice(self._lookalikes)]

    def put_into(self, sentence: Aligned) -> Aligned:
        pairs = pieces_of(sentence)
        gaps = [at + 1 for at, pair in enumerate(pairs) if all(s.endswith(" ") for s in pair)]
        phrase = [(word + " ", word + " ") for word in self._phrase()]
        if gaps and self._rng.random() < 0.65:
            at = self._rng.choice(gaps)
            return from_pieces([*pairs[:at], *phrase, *pairs[at:]], sentence.dialect)
        word, norm = pairs[0]
        if regex.match(r"\p{Lu}\P{Lu}*$", word) and word != norm:
            pairs[0] = word.lower(), norm.lower()
        return from_pieces([*phrase, *pairs], sentence.dialect)


def rare_respelled_words(sentences: Iterable[Aligned]) -> list[str]:
    """The words that occur once, and change."""
    counts: dict[str, int] = {}
    for sentence in sentences:
        for word, norm in pieces_of(sentence):
            word = word.strip().lower()
            counts[word] = counts.get(word, 0) + 1 + (word == norm.strip().lower())
    return [word for word, count in counts.items() if count == 1 and word.isalpha()]


def with_typo(sentence: Aligned, rng: random.Random) -> Aligned:
    """One long word loses, doubles or swaps a letter."""
    pairs = pieces_of(sentence)
    if places := [
        at for at, (word, _) in enumerate(pairs) if regex.fullmatch(r"\p{L}{6,} ?", word)
    ]:
        at = rng.choice(places)
        word, norm = pairs[at]
        cut = rng.randrange(1, len(word) - 2)
        first, second = word[cut], word[cut + 1]
        middle = rng.choice([second, first * 2 + second, second + first])
        pairs[at] = word[:cut] + middle + word[cut + 2 :], norm
    return from_pieces(pairs, sentence.dialect)


def varied(sentence: Aligned, intruders: Intruders, rng: random.Random) -> Aligned:
    """The sentence, by chance with a typing error, with an intruder, or without capitals."""
    if rng.random() < TYPO_SHARE:
        sentence = with_typo(sentence, rng)
    if rng.random() < INTRUDED_SHARE:
        sentence = intruders.put_into(sentence)
    return in_lowercase(sentence) if rng.random() < LOWERCASE_SHARE else sentence
