"""The lexicon of the Arabic tagger: stems with their tags and lemmas."""

import csv
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from rapidfuzz.distance import Levenshtein

from spacy_dialnorm.files.lines import read_lines
from spacy_dialnorm.tagging.arabic.affixes import KIND_OF_TAG, UNINFLECTED, splits, stem_key
from spacy_dialnorm.tagging.arabic.analyzer import LEMMA, WORD
from spacy_dialnorm.tagging.arabic.camel_tagger import UPOS_OF_CAMEL
from spacy_dialnorm.tagging.arabic.crf import ARABIC_WORD

from .. import ASSETS
from ..arabic_lexicon import BUCKWALTER, ENTRY, as_coda, example_sentences, maknuune_lines
from ..resources import word_frequencies
from .corpora import Tagged

MOST_WORDS, COMMON_WORDS = 200_000, 120_000
# A stem, its tag, its lemma, and a letter for its source. Verbs have one for their aspect instead.
Entry = tuple[str, str, str, str]


def _maknuune() -> Iterator[Entry]:
    for line in maknuune_lines():
        forms = line.partition(r"\textsc{ph.}")[0].replace(r"\textunderscore ", "_")
        name = re.search(r"textsc\{([a-z_]+)", forms)
        if not (name and (tag := UPOS_OF_CAMEL.get(name[1]))):
            continue
        lemma = form = ""
        for written, _, aspect in ENTRY.findall(forms):
            form = as_coda(written) or form
            lemma = lemma or form
            if aspect or (written and tag != "VERB"):
                yield form[aspect == "i" :], tag, lemma, aspect or "m"


def _unimorph() -> Iterator[Entry]:
    for name in ("afb", "arz"):
        for row in (line.split("\t") for line in read_lines(ASSETS / f"unimorph-{name}" / name)):
            if len(row) == 3:
                lemma, form, features = as_coda(row[0]), as_coda(row[1]), row[2].split(";")
                tag = {"N": "NOUN", "V": "VERB"}.get(features[0], features[0])
                yield lemma, tag, lemma, "p" if tag == "VERB" else name[-1]
                if tag != "VERB" and "PL" in features and not form.endswith(("ات", "ين")):
                    yield form.removeprefix("ال"), tag, lemma, name[-1]
                elif {"IPFV", "MASC", "SG", "3"} <= set(features):
                    yield form[1:], tag, lemma, "i"


def _camel_morph() -> Iterator[Entry]:
    for path in sorted((ASSETS / "camel-morph").glob("*.csv")):
        kind = path.stem.split("-")[-1]
        tag, source = ("ADJ", "a") if kind == "LEX" else ("VERB", kind[0].lower())
        for row in csv.DictReader(read_lines(path)):
            form, lemma = (
                row[name].partition("-")[0].replace("#", "").translate(BUCKWALTER)
                for name in ("FORM", "LEMMA")
            )
            yield form, tag, as_coda(lemma), source


def listed_stems() -> dict[str, dict[str, str]]:
    """`Analyzer.listed`, from the open lexicons."""
    found: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for letter, read in (("M", _maknuune), ("U", _unimorph), ("C", _camel_morph)):
        for stem, tag, lemma, source in read():
            if ARABIC_WORD.fullmatch(stem) and ARABIC_WORD.fullmatch(lemma):
                kind = KIND_OF_TAG.get(tag, UNINFLECTED)
                found[kind + stem_key(stem)][f"{tag} {lemma}"].add(source)
                found[LEMMA + stem_key(lemma)][f"{tag} {lemma}"].add(letter)
    return {
        key: {entry: "".join(sorted(sources)) for entry, sources in entries.items()}
        for key, entries in sorted(found.items())
    }


def lexicon_keys(word: str, tag: str, lemma: str) -> list[str]:
    """Where a tagged word is counted: as itself, as its lemma, and as the stem most like that."""
    kind, key, wanted = KIND_OF_TAG.get(tag, UNINFLECTED), stem_key(word), stem_key(lemma)
    stems = [stem for split in splits(key) if split.kind == kind for stem in split.stems()]
    best = min(
        stems, key=lambda stem: (Levenshtein.distance(stem, wanted), -len(stem)), default=key
    )
    return [WORD + key, LEMMA + wanted, kind + best]


def counted_stems(tagged: Iterable[Tagged]) -> dict[str, dict[str, int]]:
    """`Analyzer.counted`, from tagged words."""
    words = Counter((word.text, word.tag, word.lemma) for word in tagged if word.tag)
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for (text, tag, lemma), count in words.items():
        for key in lexicon_keys(text, tag, lemma):
            found[key][f"{tag} {lemma}"] += count
    return {key: dict(entries) for key, entries in sorted(found.items())}


def common_words() -> set[str]:
    """The words that the tagger is likeliest to meet, in CODA."""
    texts = [*word_frequencies("ar", COMMON_WORDS), *example_sentences()]
    return set(ARABIC_WORD.findall(as_coda(" ".join(texts))))


def frequencies() -> dict[str, int]:
    """`Analyzer.frequencies`, from wordfreq."""
    shares: dict[str, float] = defaultdict(float)
    for word, share in word_frequencies("ar", MOST_WORDS).items():
        if ARABIC_WORD.fullmatch(word):
            shares[stem_key(word)] += share
    return {word: round(2 * math.log10(1e9 * share)) for word, share in sorted(shares.items())}
