"""Aligns a corpus, and splits it at random into training, development and test sets."""

import sys
from pathlib import Path

from spacy_dialnorm.cli.options import blank
from spacy_dialnorm.cli.train import read_and_report
from spacy_dialnorm.corpus.docs import write_docs
from spacy_dialnorm.corpus.review import check_gold
from spacy_dialnorm.errors import DialnormError, FileError
from spacy_dialnorm.files.headers import USUAL_COLUMNS
from spacy_dialnorm.files.paths import check_outputs
from spacy_dialnorm.training.plan import MOST_HELD_OUT_WORDS, shorten, split


def main(corpus: Path, folder: Path, lang: str) -> None:
    paths = [folder / f"{name}.spacy" for name in ("train", "dev", "test")]
    check_outputs(paths, [corpus])
    nlp = blank(lang)
    sentences = shorten(check_gold(corpus, read_and_report(corpus, None, USUAL_COLUMNS)))
    if len(sentences) < len(paths):
        raise FileError(corpus, None, "too few sentences for three sets. Add more.")
    sentences, test = split(sentences, MOST_HELD_OUT_WORDS)
    for path, part in zip(paths, [*split(sentences, MOST_HELD_OUT_WORDS), test]):
        write_docs(path, nlp, part)


if __name__ == "__main__":
    corpus, folder, lang = sys.argv[1:]
    if not corpus or not Path(corpus).exists():
        sys.exit(f"There is no corpus '{corpus}'. Name your file with `. --vars.corpus FILE`.")
    try:
        main(Path(corpus), Path(folder), lang)
    except DialnormError as error:
        sys.exit(f"Error: {error}")
