"""Prepares Finland Swedish from SweDia, helped by Swedish dialects from America and Sweden.

With `om`, `ow` or `ym` as its argument, it holds those SweDia speakers out as the dev set, for
cross-validation. The `yw` speakers are the test set, and are never trained on.
"""

import random
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import regex
from spacy.util import minibatch

from spacy_dialnorm.corpus.aligned import Aligned, Entry, align_entries, count_words
from spacy_dialnorm.corpus.parallel import whole_text
from spacy_dialnorm.corpus.vertical import word_pair_entry
from spacy_dialnorm.files.lines import read_lines, read_text, tidy, write_lines
from spacy_dialnorm.labels import STANDARD, UNNAMED

from . import resources
from .finland_spelling import Speller
from .imitation import imitate, word_pairs
from .resources import ASSETS, CORPUS

OUTPUT = CORPUS / "sv"
REGIONS = {"Aland": "Åland", "Aboland": "Åboland", "Nyland": "Nyland", "Osterbotten": "Österbotten"}
SPEAKER_GROUPS = ("om", "ow", "ym")
TEST_GROUP = "yw"
LINE_LENGTHS = range(4, 30)
RESPELLED_LINES, RESPELLED_WORDS = 3000, 20_000
LEAST_ATTESTED = 4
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
    # A rare spelling would vouch for itself when its sentence is held out in training.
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


def write_texts(split: str, entries: Iterable[Entry]) -> None:
    """Whole texts, one to a row, so that scoring does not depend on our own alignment."""
    rows = [f"{e.dialect}\t{tidy(e.chunks[0][0])}\t{e.chunks[0][1]}" for e in entries]
    write_lines(OUTPUT / f"{split}.tsv", ["region\tsource\ttarget", *rows])


def main(held_out: str | None = None) -> None:
    trained = [entry for group in SPEAKER_GROUPS if group != held_out for entry in swedia(group)]
    interviews, spoken = sweden()
    finland = list(align_entries(trained))
    others: list[Aligned] = [*align_entries(interviews), *align_entries(list(american_swedish()))]
    for name, sentences in (("SweDia", finland), ("Other corpora", others)):
        print("{}: {} words, {} set aside".format(name, *count_words(sentences)))
    others, dev = resources.hold_out(others, 50)
    # Unlabelled, so that the identifier does not learn from them.
    made_up_pairs = list(align_entries(list(respelled(spoken, finland))))
    resources.write_corpus("sv", "train", finland + others + made_up_pairs)
    resources.write_corpus("sv", "dev", align_entries(swedia(held_out)) if held_out else dev)
    write_texts("test", swedia(TEST_GROUP))
    resources.write_corpus("sv", "test", align_entries(swedia(TEST_GROUP)))
    (OUTPUT / "dev.tsv").unlink(missing_ok=True)
    if held_out:
        write_texts("dev", swedia(held_out))

    treebank = resources.treebank_sentences(ASSETS / "ud-sv_talbanken/sv_talbanken-ud-dev.conllu")
    written, held_out_text = resources.hold_out(treebank, 2)
    made_up = resources.random_sentences("sv", 28_000)
    text = [(line, STANDARD) for line in spoken + written + made_up[:24_000]]
    for index, region in enumerate(REGIONS.values()):
        pairs = word_pairs([sentence for sentence in finland if sentence.dialect == region])
        text += [(line, region) for line in imitate(made_up[24_000 + index :: 4], pairs)]
    resources.write_labelled_text(OUTPUT / "text.tsv", text + resources.european_text("sv"))
    resources.write_word_list(OUTPUT / "words.tsv", resources.word_frequencies("sv", 300_000))
    write_lines(OUTPUT / "standard-dev.txt", held_out_text)
    test = resources.treebank_sentences(ASSETS / "ud-sv_talbanken/sv_talbanken-ud-test.conllu")
    write_lines(OUTPUT / "standard-test.txt", test)


if __name__ == "__main__":
    main(*sys.argv[1:])
