"""Prepares Swiss German from ArchiMob's transcripts, and from made-up written text."""

import random
import unicodedata
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import islice
from xml.etree import ElementTree

import regex
from spacy.util import load_language_data, minibatch, registry

from spacy_dialnorm.corpus.aligned import Aligned
from spacy_dialnorm.corpus.readers import read_corpus
from spacy_dialnorm.files.lines import write_lines
from spacy_dialnorm.labels import STANDARD
from spacy_dialnorm.text.projection import offsets
from spacy_dialnorm.text.segments import WORD, segment

from . import resources
from .imitation import word_pairs
from .resources import ASSETS, CORPUS
from .swiss_spelling import ADJECTIVE, NOUN, VERB, Speller
from .written_forms import cased_frequencies

OUTPUT = CORPUS / "de"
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
APOSTROPHE, JOINED, TOKENIZED = 0.25, 0.06, 0.4
CONTRACTED = 0.5
WITH_CLITIC: dict[str | None, float] = {NOUN: 0.015, VERB: 0.1}
RESPELLINGS = 2
# How often a listed spelling counts if no sentence has it.
COPIES = 5
SAMPLED_WORDS, VOCABULARY, FREQUENCY_POWER = 55_000, 50_000, 0.5
LOANS = {"en": 3000, "fr": 500}
Pair = tuple[str, str]


def everyday_spelling(word: str, norm: str, rng: random.Random) -> str:
    word = unicodedata.normalize("NFD", word)
    if regex.search(r"[aeiouäöü]h", norm) and rng.random() < 0.5:
        word = regex.sub(r"([aeiou]\u0308?)\1", r"\1h", word, count=1)
    for pattern, replacement, chance in EVERYDAY_HABITS:
        if rng.random() < chance:
            word = regex.sub(pattern, replacement, word)
    return unicodedata.normalize("NFC", word)


def word_classes(frequencies: Iterable[str]) -> dict[str, str]:
    """The class of each word that inflects, which leaves out most names."""
    lemmas = dict(load_language_data(registry.lookups.get("de")["lemma_lookup"]))
    lemmas = {lemma: lemma for lemma in lemmas.values()} | lemmas
    classes: dict[str, str] = {}
    for word in frequencies:
        if lemma := lemmas.get(word) or lemmas.get(word.lower()):
            kind = NOUN if lemma[0].isupper() else VERB if lemma.endswith("n") else ADJECTIVE
            inflected = kind == VERB and regex.search(r"(ge.+(t|en)|iert|end)e[mnrs]?$", word)
            classes.setdefault(word.casefold(), ADJECTIVE if inflected else kind)
    return classes


def from_pieces(pairs: Sequence[Pair], label: str | None = LABEL) -> Aligned:
    """From words and their norms, each with its trailing space."""
    words, norms = ([*side[:-1], side[-1].rstrip()] for side in zip(*pairs))
    return Aligned("".join(words), offsets(words), norms, [1.0] * len(words), label)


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
    return from_pieces(result)


def pieces_of(sentence: Aligned) -> list[Pair]:
    return list(zip(sentence.source_pieces(), sentence.pieces))


def respelled(text: str, speller: Speller, rng: random.Random) -> list[Pair]:
    speller.next_writer()
    segments = segment(text.casefold())
    remaining = list(zip(segments.pieces(), segments.kinds))[::-1]
    pairs = []
    while remaining:
        norm, kind = remaining.pop()
        is_listed = remaining and (norm + remaining[-1][0]).strip() in speller.listed
        if is_listed and norm.endswith(" ") and rng.random() < CONTRACTED:
            norm += remaining.pop()[0]
        bare = norm.rstrip()
        pairs.append((speller.respell(bare) + norm[len(bare) :] if kind == WORD else norm, norm))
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


def written_sentences() -> tuple[list[Aligned], list[Aligned]]:
    sentences = read_corpus(ASSETS / "swiss_german_sentences.tsv")
    return resources.hold_out(sentences, 8)


def main() -> None:
    rng = random.Random(0)
    spoken, dev = (read_corpus(ASSETS / f"archimob/{split}.norm") for split in ("train", "dev"))
    written, written_dev = written_sentences()
    treebank = resources.treebank_sentences(ASSETS / "ud-de_gsd/de_gsd-ud-dev.conllu")
    standard, held_out = resources.hold_out(treebank, 3)
    frequencies = cased_frequencies("de")
    speller = Speller(word_classes(frequencies), rng)

    # The versions of a sentence stay together, so that they are held out together in training.
    train = []
    for sentence in spoken:
        everyday = [(everyday_spelling(*pair, rng), pair[1]) for pair in pieces_of(sentence)]
        train += [from_pieces(pieces_of(sentence)), typed(everyday, rng)]
    for sentence in written:
        versions = [respelled(sentence.target, speller, rng) for _ in range(RESPELLINGS)]
        train += [typed(pairs, rng) for pairs in (*[pieces_of(sentence)] * 3, *versions)]
    train += [typed(respelled(text, speller, rng), rng) for text in standard]

    attested = {word for word, _ in word_pairs(spoken + written)}
    listed = [
        (word, norm)
        for norm, words in speller.listed.items()
        for word in words
        for _ in range(1 if word in attested else COPIES)
    ]
    known = attested | {word for word, _ in listed}
    train += in_rows([*listed, *sampled_words(frequencies, speller, known, rng)])
    for sentence in (*dev, *written_dev):
        sentence.dialect = LABEL
    for split, sentences in (("train", train), ("dev", dev), ("written-dev", written_dev)):
        resources.write_corpus("de", split, sentences)

    made_up = resources.random_sentences("de", 20_000)
    text = [(line, STANDARD) for line in standard + made_up[:12_000]]
    for line in made_up[12_000:]:
        imitation = from_pieces(respelled(line, speller, rng)).source
        if imitation != line.casefold():
            text.append((imitation, LABEL))
    resources.write_labelled_text(OUTPUT / "text.tsv", text + resources.european_text("de"))
    resources.write_word_list(OUTPUT / "words.tsv", resources.word_frequencies("de", 400_000))
    write_lines(OUTPUT / "standard-dev.txt", held_out)
    test = resources.treebank_sentences(ASSETS / "ud-de_gsd/de_gsd-ud-test.conllu")
    write_lines(OUTPUT / "standard-test.txt", test)
    noah = [
        (" ".join(word.text or "" for word in sentence), LABEL)
        for genre in ("wiki", "blogs")
        for sentence in ElementTree.parse(ASSETS / f"noah/{genre}.xml").iter("s")
    ]
    resources.write_labelled_text(OUTPUT / "written.tsv", noah)


if __name__ == "__main__":
    main()
