"""Word lists, treebank text and corpus files for the bundled models."""

import json
import math
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import regex
import spacy
import wordfreq
from spacy.util import load_language_data, registry

from spacy_dialnorm.corpus.aligned import Aligned
from spacy_dialnorm.corpus.docs import write_docs
from spacy_dialnorm.files.lines import read_lines, write_lines
from spacy_dialnorm.labels import STANDARD

from . import ASSETS

CORPUS = Path("corpus")
Item = TypeVar("Item")


def word_frequencies(lang: str, count: int) -> dict[str, float]:
    frequencies = wordfreq.get_frequency_dict(lang)
    return dict(islice(((w, f) for w, f in frequencies.items() if w.isalpha()), count))


def lookup_table(lang: str, name: str) -> dict[str, Any]:
    """A table of spacy-lookups-data."""
    return dict(load_language_data(registry.lookups.get(lang)[name]))


@cache
def cased_frequencies(lang: str) -> dict[str, float]:
    """Those of spacy-lookups-data, which keep letter case, or failing these, wordfreq's."""
    if lang not in registry.lookups or "lexeme_prob" not in registry.lookups.get(lang):
        return word_frequencies(lang, 400_000)
    logs = lookup_table(lang, "lexeme_prob")
    return {word: math.exp(log) for word, log in logs.items() if word.isalpha()}


def lebanese_dev() -> list[dict[str, Any]]:
    """The development posts of the Lebanese corpus, with all their annotation."""
    return json.loads((ASSETS / "shami-coda/dev.json").read_text(encoding="utf-8"))


def read_table(name: str) -> list[list[str]]:
    """The rows of a table under assets, after the line that describes it."""
    return [line.split("\t") for line in read_lines(ASSETS / name)[1:]]


def write_resources(
    lang: str,
    frequencies: Mapping[str, float],
    standard_text: Iterable[str],
    names: Iterable[str],
    classes: Mapping[str, str],
) -> None:
    """Write what the engine knows of the target beside its pairs."""
    files = {
        "words.tsv": (f"{word}\t{share * 1e9:.0f}" for word, share in frequencies.items()),
        "text.tsv": (f"{STANDARD}\t{text}" for text in standard_text if text.strip()),
        "names.txt": sorted(names),
        "classes.tsv": (f"{name}\t{word}" for word, name in classes.items()),
    }
    for name, lines in files.items():
        write_lines(CORPUS / lang / name, lines)


def without_marks(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFC", text) if unicodedata.category(c) != "Mn")


def treebank_sentences(path: Path) -> list[str]:
    """The text of each sentence of a CoNLL-U file."""
    sentences, words, covered = [], [], 0
    for line in [*read_lines(path), ""]:
        if line[:1].isdigit():
            number, form, *_, misc = line.split("\t")
            first, _, last = number.partition("-")
            if first.isdigit() and int(first) > covered:
                covered = int(last or first)
                words.append(form if "SpaceAfter=No" in misc else form + " ")
        elif not line and words:
            sentences.append("".join(words).strip())
            words, covered = [], 0
    return sentences


def hold_out(items: Sequence[Item], every: int = 10) -> tuple[list[Item], list[Item]]:
    """The items to train on, and every so many to measure with."""
    return [item for index, item in enumerate(items) if index % every], list(items[::every])


def write_corpus(lang: str, split: str, sentences: Iterable[Aligned]) -> None:
    write_docs(CORPUS / lang / f"{split}.spacy", spacy.blank(lang), sentences)


def norwegian_places() -> dict[str, tuple[str, str]]:
    """The region and the split of each place."""
    rows = (line.split("\t") for line in read_lines(ASSETS / "norwegian_places.tsv")[2:])
    return {place: (region, split) for place, region, split in rows}


def place_of(recording: str) -> str:
    return regex.split(r"_\d", recording)[0]
