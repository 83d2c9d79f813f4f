"""Prepares Arabic from MADAR CODA, with extra text for the identifier."""

import csv
import random
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator

from spacy_dialnorm.corpus.readers import read_corpus
from spacy_dialnorm.files.lines import read_lines, write_lines
from spacy_dialnorm.labels import HINT, MADE_UP, UNNAMED
from spacy_dialnorm.text.arabic import plain_alefs

from .resources import (
    ASSETS,
    CORPUS,
    foreign_text,
    hold_out,
    random_sentences,
    treebank_sentences,
    without_marks,
    word_frequencies,
    write_corpus,
    write_labelled_text,
    write_word_list,
)

OUTPUT = CORPUS / "ar"
TWEET_GROUPS = ("egy", "glf", "lev", "mgr")
Labelled = list[tuple[str, str]]


def standard_text() -> list[str]:
    tatoeba = ASSETS / "tatoeba-ar/tatoeba-test-v2021-08-07.ara"
    labelled = zip(read_lines(tatoeba), read_lines(tatoeba.with_suffix(".ara.labels")))
    lines = [text for text, label in labelled if label == "ara"]
    lines += read_lines(ASSETS / "flores200-ar/arb_Arab.devtest")
    # MADAR has no diacritics, so the identifier would take any for a sign of MSA.
    return list(dict.fromkeys(without_marks(line).replace("ـ", "") for line in lines))


def levantine_text() -> list[str]:
    """Social media posts, so that not everything outside MADAR's travel phrases looks like MSA."""
    files = [ASSETS / f"shami/Data/{name}.txt" for name in ("Lebanees", "Palestinian", "jordinian")]
    return [without_marks(line.strip()) for file in files for line in read_lines(file)[::3]]


def model_labelled(name: str) -> Labelled:
    rows = (line.split("\t") for line in read_lines(ASSETS / f"arabic_{name}.tsv")[1:])
    return [(text, label) for label, text in rows]


def careless(text: str, degree: int) -> str:
    """As people type: from 1 without hamzas on alefs, and from 2 with ه for ة."""
    text = plain_alefs(text) if degree > 0 else text
    return text.replace("ة", "ه") if degree > 1 else text


def key(word: str) -> str:
    return careless(word, 2).replace("ى", "ي")


def count_keys(lines: Iterable[str]) -> Counter[str]:
    return Counter(key(word.strip(".،؟!")) for line in lines for word in line.split())


def dialect_hints() -> Labelled:
    """Each typical word a dozen times, in changing company."""
    rng, hints = random.Random(0), []
    for line, city in model_labelled("words") * 12:
        words = rng.sample(line.split(), len(line.split()))
        hints += [(" ".join(words[at : at + 4]), city) for at in range(0, len(words), 4)]
    return [(careless(text, rng.randrange(3)), HINT + city) for text, city in hints]


def made_up_standard(dialect_text: Iterable[str], markers: Container[str]) -> Labelled:
    """Words drawn from a large list, less its dialect words, to widen the standard's vocabulary."""
    in_dialects = count_keys(dialect_text)
    total, in_general = in_dialects.total(), defaultdict[str, float](float)
    for word, share in word_frequencies("ar", 100_000).items():
        in_general[key(word)] += share

    def is_standard(word: str) -> bool:
        typical = in_dialects[word] > max(2, 5 * in_general[word] * total)
        return len(word) > 1 and not (word.isascii() or typical or word in markers)

    text = []
    for index, line in enumerate(random_sentences("ar", 10_000)):
        line = " ".join(word for word in line.split() if is_standard(key(word)))
        text.append((careless(line, index % 7 - 4), (HINT if index % 3 else MADE_UP) + "MSA"))
    return text


def identifier_text(standard: list[str], dialect_text: list[str]) -> Labelled:
    """Each label comes in careless spelling too, or such spelling would decide the label."""
    text = []
    for index, line in enumerate(standard):
        text.append((line, "MSA"))
        if index % 3 == 0:
            text.append((careless(line, 1 if index % 9 else 2), MADE_UP + "MSA"))
    for index, (line, label) in enumerate(model_labelled("posts")):
        text.append((careless(line, index % 3), MADE_UP + label))
    in_standard = count_keys(standard)
    markers = {w for w in count_keys(t for t, _ in model_labelled("words")) if in_standard[w] < 3}
    levantine = levantine_text()
    # The corpus has posts in MSA too.
    text += [(line, UNNAMED) for line in levantine if markers & count_keys([line]).keys()]
    text += made_up_standard(dialect_text + levantine, markers)
    return text + dialect_hints() + foreign_text({"fa": 1000, "ur": 500})


def tweets() -> Iterator[tuple[str, str]]:
    for group in TWEET_GROUPS:
        lines = read_lines(ASSETS / f"qcri-pos/seg_plus_pos_{group}.txt")
        words = defaultdict(list)
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            if row["Word"] not in (None, "EOS"):
                words[row["SentID"]].append(row["Word"])
        yield from ((" ".join(tweet), group) for tweet in words.values())


def main() -> None:
    corpora = {split: read_corpus(ASSETS / f"madar-coda/{split}.tsv") for split in ("train", "dev")}
    for split, sentences in corpora.items():
        write_corpus("ar", split, sentences)
    trained, held_out = hold_out(standard_text())
    text = identifier_text(trained, [sentence.source for sentence in corpora["train"]])
    write_labelled_text(OUTPUT / "text.tsv", text)
    write_word_list(OUTPUT / "words.tsv", word_frequencies("ar", 400_000))
    write_labelled_text(OUTPUT / "tweets.tsv", tweets())
    write_lines(OUTPUT / "standard-held-out.txt", held_out)
    for split in ("dev", "test"):
        news = treebank_sentences(ASSETS / f"ud-ar_padt/ar-ud-{split}.conllu")
        write_lines(OUTPUT / f"standard-{split}.txt", map(without_marks, news))


if __name__ == "__main__":
    main()
