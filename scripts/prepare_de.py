"""Prepares Swiss German from labelled news and chat, ArchiMob, and text respelled by rule."""

import random
import unicodedata
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

import regex
from spacy.util import minibatch

from spacy_dialnorm.corpus.aligned import Aligned
from spacy_dialnorm.corpus.readers import read_corpus
from spacy_dialnorm.text.segments import WORD, segment
from spacy_dialnorm.text.spelling import match_case

from . import ASSETS, resources
from .archimob import in_standard_german, read_archimob
from .german_words import brown_clusters, in_usual_case, parts_of_speech
from .labelled import training_posts
from .swiss_spelling import NOUN, VERB, Speller
from .written import (
    SPEECH,
    WRITTEN,
    Intruders,
    Pair,
    align_posts,
    from_pieces,
    pieces_of,
    rare_respelled_words,
    read_names,
    unchanged,
    varied,
)

LABEL = "gsw"
# ArchiMob follows Dieth's phonetic spelling. Most writers stay closer to the standard.
EVERYDAY_HABITS = [
    (r"[\u0300\u0301\u0303]", "", 1.0),
    (r"^(g?)sch(?=[pt])", r"\1s", 0.9),
    (r"a\u0308i", "ei", 0.8),
    (r"kch", "k", 0.8),
    (r"(?<=\p{L}{2})scht", "st", 0.3),
    (r"([aeiou]\u0308?)\1", r"\1", 0.5),
]
# Shares of writers: who join an article to its noun, as in d'Stadt or dStadt, and whose text
# comes tokenized, with spaces around the punctuation.
APOSTROPHE, JOINED, TOKENIZED = 0.2, 0.06, 0.15
CONTRACTED = 0.5
WITH_CLITIC: dict[str | None, float] = {NOUN: 0.015, VERB: 0.1}
# The share of sentences that are also trained on in their standard form, which must stay.
STANDARD_SHARE = 0.06
SAMPLED_WORDS, VOCABULARY, FREQUENCY_POWER = 70_000, 60_000, 0.4
LOANS = {"en": 3000, "fr": 500}
LISTED_WORDS, CLUSTERED_WORDS = 400_000, 150_000


def everyday_spelling(word: str, norm: str, rng: random.Random) -> str:
    word = unicodedata.normalize("NFD", word)
    if regex.search(r"[aeiouäöü]h", norm) and rng.random() < 0.5:
        word = regex.sub(r"([aeiou]\u0308?)\1", r"\1h", word, count=1)
    for pattern, replacement, chance in EVERYDAY_HABITS:
        if rng.random() < chance:
            word = regex.sub(pattern, replacement, word)
    return unicodedata.normalize("NFC", word)


def typed(pairs: Sequence[Pair], rng: random.Random) -> Aligned:
    """A sentence with one writer's spacing."""
    style, tokenized = rng.random(), rng.random() < TOKENIZED
    result: list[Pair] = []
    for word, norm in pairs:
        if tokenized and not word.endswith(("'", " ")):
            word, norm = word + " ", norm.rstrip() + " "
        if result and regex.search(r"^[dsz] $", result[-1][0]) and word[:3].isalpha():
            article, its_norm = result[-1]
            if style < APOSTROPHE:
                result[-1] = article[0] + "'", its_norm
            elif style < APOSTROPHE + JOINED:
                word, norm = article[0] + word, result.pop()[1] + norm
        result.append((word, norm))
    return from_pieces(result, None)


def respelled(text: str, speller: Speller, rng: random.Random) -> list[Pair]:
    speller.next_writer()
    segments = segment(text.replace("ß", "ss"))
    remaining = list(zip(segments.pieces(), segments.kinds))[::-1]
    pairs = []
    while remaining:
        norm, kind = remaining.pop()
        is_listed = remaining and (norm + remaining[-1][0]).strip().lower() in speller.listed
        if is_listed and norm.endswith(" ") and rng.random() < CONTRACTED:
            norm += remaining.pop()[0]
        bare = norm.rstrip()
        word = match_case(speller.respell(bare.lower()), bare[0]) if kind == WORD else bare
        pairs.append((word + norm[len(bare) :], norm))
    return pairs


def in_other_habits(sentence: Aligned, speller: Speller) -> list[Pair]:
    """A dialect sentence as a writer from elsewhere might spell it."""
    speller.next_writer()
    pairs = []
    for word, norm in pieces_of(sentence):
        bare = word.rstrip()
        if bare.isalpha() and len(bare) > 1 and (word != norm or bare.islower()):
            word = match_case(speller.with_habits(bare.lower()), bare) + word[len(bare) :]
        pairs.append((word, norm))
    return pairs


def sampled_words(
    frequencies: dict[str, float], speller: Speller, known: Container[str], rng: random.Random
) -> Iterator[Pair]:
    """Rarer words, names and loans. No spelling may compete with one that is attested."""
    norms = [word.casefold() for word in islice(frequencies, VOCABULARY)]
    weights = [share**FREQUENCY_POWER for share in islice(frequencies.values(), VOCABULARY)]
    loans = [word for lang, n in LOANS.items() for word in resources.word_frequencies(lang, n)]
    pairs = []
    for norm in rng.choices(norms, weights, k=SAMPLED_WORDS):
        speller.next_writer()
        pairs.append((speller.respell(norm), norm))
        if rng.random() < WITH_CLITIC.get(speller.classes.get(norm), 0) and "ge" not in norm[:-3]:
            pairs.append(speller.with_clitic(norm))
    pairs += [(word, word) for word in loans]
    rng.shuffle(pairs)
    return (pair for pair in pairs if pair[0] not in known and len(pair[0]) > 2)


def in_rows(pairs: Iterable[Pair]) -> Iterator[Aligned]:
    """Words with no context, and with no label, so that the identifier does not learn them."""
    for row in minibatch(pairs, 10):
        yield from_pieces([(word + " ", norm + " ") for word, norm in row], None)


def earlier_sentences() -> Iterator[Aligned]:
    """These follow ArchiMob, which keeps the relative wo, so that word teaches nothing."""
    for sentence in map(in_standard_german, read_corpus(ASSETS / "swiss_german_sentences.tsv")):
        scores = [s * ("wo" not in p.split()) for p, s in zip(sentence.pieces, sentence.scores)]
        yield replace(sentence, scores=scores, dialect=LABEL + WRITTEN)


def main() -> None:
    rng = random.Random(0)
    spoken, posts = read_archimob("train"), align_posts(training_posts("de"), lambda _: LABEL)
    treebank = resources.treebank_sentences(ASSETS / "ud-de_gsd/de_gsd-ud-dev.conllu")
    standard, _ = resources.hold_out(treebank, 3)
    frequencies = resources.word_frequencies("de", LISTED_WORDS)
    speller = Speller(parts_of_speech(), rng)
    intruders = Intruders("de", rare_respelled_words(spoken), rng)

    # The versions of a sentence stay together, so that they are held out together in training.
    train = []
    for post in posts:
        if rng.random() < STANDARD_SHARE:
            train.append(unchanged(post.target, post.dialect))
        train.append(sentence := varied(post, intruders, rng))
        versions = in_other_habits(sentence, speller), respelled(sentence.target, speller, rng)
        train += [typed(pairs, rng) for pairs in versions]
    train += earlier_sentences()
    for sentence in spoken:
        everyday = [(everyday_spelling(*pair, rng), pair[1]) for pair in pieces_of(sentence)]
        train += [replace(sentence, dialect=LABEL + SPEECH), typed(everyday, rng)]
    train += [typed(respelled(text, speller, rng), rng) for text in standard]

    listed = [(word, norm) for norm, words in speller.listed.items() for word in words]
    known = {word.strip().lower() for each in spoken + posts for word in each.source_pieces()}
    known |= {word for word, _ in listed}
    train += in_rows([*listed, *sampled_words(frequencies, speller, known, rng)])
    resources.write_corpus("de", "train", train)
    dev = [replace(sentence, dialect=LABEL) for sentence in read_archimob("dev")]
    resources.write_corpus("de", "dev", dev)

    clusters = brown_clusters(dict(islice(frequencies.items(), CLUSTERED_WORDS)))
    # Capitals are learned from these. Their words are in the counts already.
    text = [sentence.target for sentence in train if sentence.dialect == LABEL + WRITTEN]
    resources.write_resources("de", in_usual_case(frequencies), text, read_names("de"), clusters)


if __name__ == "__main__":
    main()
