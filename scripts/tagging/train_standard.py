"""Trains small taggers on standard text alone, for the languages with no stock pipeline here."""

from pathlib import Path

import spacy
from spacy.cli.train import train
from spacy.tokens import Doc, DocBin

from ..resources import CORPUS, hold_out
from . import corpora

TAGGERS = Path("training/taggers")


def write(path: Path, lang: str, sentences: list[corpora.Sentence]) -> str:
    docs, vocab = DocBin(["ORTH", "TAG"]), spacy.blank(lang).vocab
    for sentence in sentences:
        words, tags, spaces, *_ = map(list, zip(*sentence))
        docs.add(Doc(vocab, words, spaces, tags=tags))
    path.parent.mkdir(parents=True, exist_ok=True)
    docs.to_disk(path)
    return str(path)


def main() -> None:
    treebanks = {
        "nb": corpora.norwegian_standard()[0],
        "sv": corpora.swedish_standard("dev"),
    }
    for lang, sentences in treebanks.items():
        paths = {
            f"paths.{split}": write(CORPUS / f"taggers/{lang}-{split}.spacy", lang, some)
            for split, some in zip(("train", "dev"), hold_out(sentences, 20))
        }
        train("configs/tagger.cfg", TAGGERS / lang, overrides={"nlp.lang": lang, **paths})


if __name__ == "__main__":
    main()
