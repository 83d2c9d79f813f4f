"""Prepares Finland Swedish from made-up chat and SweDia, helped by dialects of America and Sweden.

With `om`, `ow` or `ym` as its argument, it holds those SweDia speakers out as the dev set, for
cross-validation. The `yw` speakers are the test set, and are never trained on.
"""

import random
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from os.path import commonprefix
from pathlib import Path

import regex
from spacy.util import minibatch

from spacy_dialnorm.corpus.aligned import Aligned, Entry, align_entries
from spacy_dialnorm.corpus.pairs import whole_text
from spacy_dialnorm.corpus.vertical import word_pair_entry
from spacy_dialnorm.files.lines import read_lines, read_text, tidy
from spacy_dialnorm.labels import UNNAMED

from . import ASSETS, resources
from .finland_spelling import Speller
from .imitation import word_pairs
from .labelled import training_posts
from .written import (
    SPEECH,
    Intruders,
    align_posts,
    from_pieces,
    pieces_of,
    rare_respelled_words,
    read_names,
    unchanged,
    varied,
)

REGIONS = {"Aland": "Åland", "Aboland": "Åboland", "Nyland": "Nyland", "Osterbotten": "Österbotten"}
SPEAKER_GROUPS = ("om", "ow", "ym")
TEST_GROUP = "yw"
LINE_LENGTHS = range(4, 30)
RESPELLED_LINES, RESPELLED_WORDS = 3000, 20_000
LEAST_ATTESTED = 4
# The share of chat that is also trained on in its standard form, which must stay.
STANDARD_SHARE = 0.12
# The share that gets a copy from a writer who spells long words by ear too.
BROAD_SHARE = 0.4
LISTED_WORDS = 300_000
VOCABULARY, FREQUENCY_POWER = 40_000, 0.4
MARKUP = regex.compile(r"\[[^\]]*\]|\{[^}]*\}|\S*[@%&+]\S*")


def swedia(group: str) -> list[Entry]:
    return [
        whole_text(
            read_lines(path),
            read_lines(path.with_name(path.name.replace("tr.txt", "ov.txt"))),
            REGIONS[path.parent.parent.name],
        )
        for path in sorted((ASSETS / "swedia-finland").rglob(f"*_{group}tr.txt"))
    ]


def american_swedish() -> Iterator[Entry]:
    """Each phonetic turn is followed by its orthography, word for word."""
    for path in sorted((ASSETS / "cans-swedish").glob("*.ort.txt")):
        turns = [
            block.split() for block in regex.split(r"\n\s*\n", read_text(path)) if block.strip()
        ]
        for (speaker, *words), (label, *norms) in pairwise(turns):
            if label == f"{speaker}_orthography" and len(words) == len(norms) and words != norms:
                pairs = [p for p in zip(words, norms) if regex.fullmatch(r"[\p{L}_]+", "".join(p))]
                if pairs:
                    yield word_pair_entry(pairs, UNNAMED)


def spoken_lines(path: Path) -> list[str]:
    """The turns of an interview, without their speaker codes, markup and punctuation."""
    turns = (MARKUP.sub(" ", tidy(line).partition(" ")[2]) for line in read_lines(path))
    return [text for turn in turns if (text := " ".join(regex.findall(r"\p{L}+", turn)))]


def sweden() -> tuple[list[Entry], list[str]]:
    """The interviews with a phonetic version, and the text of those without."""
    folder = ASSETS / "ndc-swedish"
    phonetic = {path.name.removesuffix(".tra.txt"): path for path in folder.rglob("*.tra.txt")}
    entries, text = [], []
    for path in sorted((folder / "txt").rglob("*.txt")):
        if path.stem in phonetic:
            entries.append(
                whole_text(spoken_lines(phonetic[path.stem]), spoken_lines(path), UNNAMED)
            )
        else:
            text += spoken_lines(path)
    return entries, text


def respelled(spoken: Sequence[str], finland: Sequence[Aligned]) -> Iterator[Entry]:
    """Made-up pairs: standard speech for the common words in context, and rarer words alone."""
    rng = random.Random(0)
    # A rare spelling would leak into its held-out fold.
    attested = Counter(word_pairs(finland))
    speller = Speller((p for p in attested.elements() if attested[p] >= LEAST_ATTESTED), rng)
    lines = [line.lower().split() for line in spoken if len(line.split()) in LINE_LENGTHS]
    frequencies = resources.word_frequencies("sv", VOCABULARY)
    weights = [share**FREQUENCY_POWER for share in frequencies.values()]
    rare = rng.choices(list(frequencies), weights, k=RESPELLED_WORDS)
    for norms in [*lines[:: len(lines) // RESPELLED_LINES], *minibatch(rare, 10)]:
        yield word_pair_entry(zip(speller.respell(norms), norms), None)
    for word, norm in speller.listed:
        yield word_pair_entry([(word, norm.replace(" ", "_"))], None)


def word_classes(words: Iterable[str]) -> dict[str, str]:
    """The ending of each form's lemma, and its own."""
    lemmas = resources.lookup_table("sv", "lemma_lookup")
    lemmas = {lemma: lemma for lemma in lemmas.values()} | lemmas
    classes = {}
    for word in filter(lemmas.__contains__, words):
        stem = len(commonprefix([word, lemmas[word]]))
        classes[word] = f"{lemmas[word].endswith('a')} {word[stem:][-3:]}"
    return classes


def as_it_sounds(post: Aligned, speller: Speller) -> Aligned:
    pairs = pieces_of(post)
    sounds = speller.respell(norm.strip() for _, norm in pairs)
    for index, ((_, norm), sound) in enumerate(zip(pairs, sounds)):
        if regex.fullmatch(r"\p{Ll}{5,} ?", norm):
            pairs[index] = sound + " " * norm.endswith(" "), norm
    return from_pieces(pairs, post.dialect)


def main(held_out: str | None = None) -> None:
    rng = random.Random(0)
    trained = [entry for group in SPEAKER_GROUPS if group != held_out for entry in swedia(group)]
    interviews, spoken = sweden()
    finland = list(align_entries(trained))
    others: list[Aligned] = [*align_entries(interviews), *align_entries(list(american_swedish()))]
    others, dev = resources.hold_out(others, 50)
    intruders = Intruders("sv", rare_respelled_words(others), rng)
    speller, train = Speller((), rng), []
    for post in align_posts(training_posts("sv"), lambda post: post.label):
        if rng.random() < STANDARD_SHARE:
            train.append(unchanged(post.target, post.dialect))
        train.append(varied(post, intruders, rng))
        if rng.random() < BROAD_SHARE:
            train.append(as_it_sounds(post, speller))
    train += [replace(sentence, dialect=f"{sentence.dialect}{SPEECH}") for sentence in finland]
    train += [*others, *align_entries(list(respelled(spoken, finland)))]
    resources.write_corpus("sv", "train", train)
    resources.write_corpus("sv", "dev", align_entries(swedia(held_out)) if held_out else dev)

    treebank = resources.treebank_sentences(ASSETS / "ud-sv_talbanken/sv_talbanken-ud-dev.conllu")
    text = spoken + resources.hold_out(treebank, 2)[0]
    text += read_lines(ASSETS / "ntrex/newstest2019-ref.swe.txt")
    frequencies = resources.word_frequencies("sv", LISTED_WORDS)
    resources.write_resources("sv", frequencies, text, read_names("sv"), word_classes(frequencies))


if __name__ == "__main__":
    main(*sys.argv[1:])
