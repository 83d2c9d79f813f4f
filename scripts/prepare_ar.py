"""Prepares Arabic from MADAR CODA, with extra text for the identifier."""

import csv
from collections import defaultdict
from collections.abc import Iterator

from spacy_dialnorm.corpus.files import read_lines, write_lines
from spacy_dialnorm.corpus.readers import read_corpus
from spacy_dialnorm.labels import UNNAMED

from .resources import (
    ASSETS,
    CORPUS,
    foreign_text,
    hold_out,
    treebank_sentences,
    without_marks,
    word_frequencies,
    write_corpus,
    write_labelled_text,
    write_word_list,
)

OUTPUT = CORPUS / "ar"
TWEET_GROUPS = ("egy", "glf", "lev", "mgr")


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


def tweets() -> Iterator[tuple[str, str]]:
    for group in TWEET_GROUPS:
        lines = read_lines(ASSETS / f"qcri-pos/seg_plus_pos_{group}.txt")
        words = defaultdict(list)
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            if row["Word"] not in (None, "EOS"):
                words[row["SentID"]].append(row["Word"])
        yield from ((" ".join(tweet), group) for tweet in words.values())


def main() -> None:
    for split in ("train", "dev"):
        write_corpus("ar", split, read_corpus(ASSETS / f"madar-coda/{split}.tsv"))
    trained, held_out = hold_out(standard_text())
    text = [(line, "MSA") for line in trained] + foreign_text({"fa": 1000, "ur": 500})
    text += [(line, UNNAMED) for line in levantine_text()]
    write_labelled_text(OUTPUT / "text.tsv", text)
    write_word_list(OUTPUT / "words.tsv", word_frequencies("ar", 400_000))
    write_labelled_text(OUTPUT / "tweets.tsv", tweets())
    write_lines(OUTPUT / "standard-held-out.txt", held_out)
    for split in ("dev", "test"):
        news = treebank_sentences(ASSETS / f"ud-ar_padt/ar-ud-{split}.conllu")
        write_lines(OUTPUT / f"standard-{split}.txt", map(without_marks, news))


if __name__ == "__main__":
    main()
