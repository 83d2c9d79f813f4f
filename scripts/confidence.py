"""Measures how far `token._.norm_score` can be trusted, on a language's held-out words."""

import argparse

import numpy as np

from spacy_dialnorm.components.loading import load_pipeline
from spacy_dialnorm.corpus.readers import read_corpus
from spacy_dialnorm.evaluation.predictions import predict
from spacy_dialnorm.text.spelling import fold

from .resources import CORPUS

THRESHOLDS = 0.0, 0.7, 0.9, 0.97
# SweDia's only held-out speakers are its test set.
SPLITS = {"ar": "dev", "de": "dev", "nb": "dev", "sv": "test"}


def letters(text: str) -> list[str]:
    return "".join(c for c in fold(text) if c.isalnum() or c.isspace()).split()


def row(lang: str, model: str | None) -> list[str]:
    gold = read_corpus(CORPUS / lang / f"{SPLITS[lang]}.spacy")
    predicted = predict(load_pipeline(None if model else lang, model), gold)
    words = []
    for truth, guess in zip(gold, predicted):
        truth, guess = truth.by_word(), guess.by_word()
        sides = (map(letters, side) for side in (truth.source_pieces(), truth.pieces, guess.pieces))
        words += [
            (right != source, found != source, found == right, score)
            for source, right, found, score, is_aligned in zip(*sides, guess.scores, truth.scores)
            if source and is_aligned
        ]
    needed, changed, right, scores = map(np.array, zip(*words))
    # Text that is left alone has the score 1 by rule.
    scored = scores < 1
    gaps = np.bincount((scores[scored] * 10).astype(int), (scores - right)[scored])
    cells = [lang, f"{100 * np.abs(gaps).sum() / scored.sum():.1f}"]
    for threshold in THRESHOLDS:
        made = changed & (scores >= threshold)
        precision, recall = ((made & right).sum() / whole.sum() for whole in (made, needed))
        cells.append(f"{100 * precision:.1f} / {100 * recall:.1f}")
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", default=list(SPLITS))
    parser.add_argument("--model", help="Default: the bundled one.")
    args = parser.parse_args()
    print("| Model | Calibration error |", " | ".join(map(str, THRESHOLDS)), "|")
    for lang in args.languages:
        print("|", " | ".join(row(lang, args.model)), "|")


if __name__ == "__main__":
    main()
