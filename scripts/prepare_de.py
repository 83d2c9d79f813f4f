"""Prepares Swiss German from ArchiMob."""

import random
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from xml.etree import ElementTree

import regex

from spacy_dialnorm.corpus.aligned import Aligned
from spacy_dialnorm.corpus.files import read_lines, write_lines
from spacy_dialnorm.corpus.readers import read_corpus
from spacy_dialnorm.labels import STANDARD

from . import resources
from .imitation import imitate, word_pairs
from .resources import ASSETS, CORPUS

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
APOSTROPHE_SHARE = 0.25
# Enough occurrences for a listed word to outweigh the tagger's guesses.
COPIES = 3


def everyday_spelling(word: str, norm: str, rng: random.Random) -> str:
    word = unicodedata.normalize("NFD", word)
    if regex.search(r"[aeiouäöü]h", norm) and rng.random() < 0.5:
        word = regex.sub(r"([aeiou]\u0308?)\1", r"\1h", word, count=1)
    for pattern, replacement, chance in EVERYDAY_HABITS:
        if rng.random() < chance:
            word = regex.sub(pattern, replacement, word)
    return unicodedata.normalize("NFC", word)


def clitic_spellings(sentences: Iterable[Aligned]) -> Iterator[tuple[str, str]]:
    """Such as gaht's, where ArchiMob has gahts."""
    for sentence in sentences:
        for word, norm in zip(sentence.source_pieces(), sentence.pieces):
            if word.strip().endswith("s") and norm.strip().endswith(" es"):
                yield word.strip()[:-1] + "'s", norm.strip()


def with_apostrophes(sentence: Aligned, rng: random.Random) -> Aligned:
    """Writers often join an article to its noun, as in d'Stadt, which ArchiMob never does."""
    if rng.random() > APOSTROPHE_SHARE:
        return sentence
    # The apostrophe takes the place of the space, so the alignment holds.
    return replace(sentence, source=regex.sub(r"(?<=\b[dsz]) (?=\p{L}{3})", "'", sentence.source))


def main() -> None:
    train, dev = (read_corpus(ASSETS / f"archimob/{split}.norm") for split in ("train", "dev"))
    pairs = word_pairs(train)
    rng = random.Random(0)
    everyday = [(everyday_spelling(word, norm, rng), norm) for word, norm in pairs]
    clitics = [(everyday_spelling(*pair, rng), pair[1]) for pair in clitic_spellings(train)]
    rows = (line.split("\t") for line in read_lines(ASSETS / "swiss_german_words.tsv")[1:])
    common = dict(rows)
    seen = Counter(word for word, _ in pairs)
    new = [
        pair
        for pair in dict.fromkeys(everyday + clitics)
        if not (seen[pair[0]] or pair[0] in common)
    ]
    new += [pair for pair in common.items() if seen[pair[0]] < COPIES] * COPIES
    extra = [Aligned.from_pair(*pair) for pair in new]
    for sentence in (*train, *dev):
        sentence.dialect = LABEL
    resources.write_corpus("de", "train", [*(with_apostrophes(s, rng) for s in train), *extra])
    resources.write_corpus("de", "dev", dev)

    treebank = resources.treebank_sentences(ASSETS / "ud-de_gsd/de_gsd-ud-dev.conllu")
    standard, held_out = resources.hold_out(treebank, 3)
    made_up = resources.random_sentences("de", 20_000)
    text = [(line, STANDARD) for line in standard + made_up[:12_000]]
    text += [
        (line, LABEL) for line in imitate(made_up[12_000:], everyday + [*common.items()] * COPIES)
    ]
    resources.write_labelled_text(OUTPUT / "text.tsv", text + resources.european_text("de"))
    resources.write_word_list(OUTPUT / "words.tsv", resources.word_frequencies("de", 400_000))
    write_lines(OUTPUT / "standard-dev.txt", held_out)
    test = resources.treebank_sentences(ASSETS / "ud-de_gsd/de_gsd-ud-test.conllu")
    write_lines(OUTPUT / "standard-test.txt", test)
    written = [
        (" ".join(word.text or "" for word in sentence), LABEL)
        for genre in ("wiki", "blogs")
        for sentence in ElementTree.parse(ASSETS / f"noah/{genre}.xml").iter("s")
    ]
    resources.write_labelled_text(OUTPUT / "written.tsv", written)


if __name__ == "__main__":
    main()
