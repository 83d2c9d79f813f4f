"""Measures the figures of a model's card, and writes them to metrics/."""

import argparse
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language

from spacy_dialnorm.components.loading import load_pipeline
from spacy_dialnorm.corpus.aligned import Aligned
from spacy_dialnorm.corpus.m2 import edits_for
from spacy_dialnorm.corpus.readers import read_corpus
from spacy_dialnorm.corpus.resources import read_labelled_text
from spacy_dialnorm.evaluation.measures import score_norms
from spacy_dialnorm.evaluation.predictions import Dialects, predict
from spacy_dialnorm.files.lines import read_lines, write_lines

from .resources import ASSETS, CORPUS

Scores = dict[str, Any]
TWEET_LABELS = {"egy": {"CAI"}, "glf": {"DOH"}, "lev": {"BEI"}, "mgr": {"RAB", "TUN"}}


def accuracy(nlp: Language, labelled: Sequence[tuple[str, Any]]) -> float:
    docs = nlp.pipe(text for text, _ in labelled)
    return float(np.mean([doc._.dialect == label for doc, (_, label) in zip(docs, labelled)]))


def sentence_accuracy(nlp: Language, gold: Sequence[Aligned]) -> float:
    return accuracy(nlp, [(sentence.source, sentence.dialect) for sentence in gold])


def changed_share(nlp: Language, path: Path) -> float:
    """The share of words that change, when each line is given alone."""
    words = [token for doc in nlp.pipe(read_lines(path)) for token in doc if token.is_alpha]
    changed = (t._.norm != t.text or t._.norm_whitespace != t.whitespace_ for t in words)
    return sum(changed) / len(words)


def calibration_error(nlp: Language, gold: Sequence[Aligned]) -> float:
    """The mean gap between confidence and accuracy, over ten bins of confidence."""
    docs = list(nlp.pipe(sentence.source for sentence in gold))
    confidence = np.array([max(doc._.dialect_scores.values(), default=0) for doc in docs])
    right = np.array([doc._.dialect == sentence.dialect for doc, sentence in zip(docs, gold)])
    gaps = np.bincount(np.minimum(confidence * 10, 9).astype(int), confidence - right)
    return float(np.abs(gaps).sum() / len(gold))


def tweet_scores(nlp: Language) -> Scores:
    tweets = read_labelled_text(CORPUS / "ar/tweets.tsv")
    groups = np.array([group for _, group in tweets])
    found = zip(nlp.pipe(text for text, _ in tweets), groups)
    right = np.array([doc._.dialect in TWEET_LABELS[group] for doc, group in found])
    by_group = {group: right[groups == group].mean() for group in TWEET_LABELS}
    return {"tweet_acc": right.mean(), "tweet_acc_by_group": by_group}


def arabic(nlp: Language, split: str) -> Scores:
    gold = read_corpus(ASSETS / f"madar-coda/{split}.tsv")
    edits = edits_for(ASSETS / f"madar-coda/{split}.m2", [sentence.source for sentence in gold])
    scores: Scores = {
        f"{dialects}_dialect": score_norms(gold, predict(nlp, gold, dialects), edits)
        for dialects in Dialects
    }
    return scores | {
        "dialect_acc": sentence_accuracy(nlp, gold),
        "dialect_calibration_error": calibration_error(nlp, gold),
        **tweet_scores(nlp),
        "short_standard_changed": changed_share(nlp, CORPUS / "ar/standard-held-out.txt"),
    }


def swiss_german(nlp: Language, split: str) -> Scores:
    gold = read_corpus(ASSETS / f"archimob/{split}.norm")
    written = read_labelled_text(CORPUS / "de/written.tsv")
    return score_norms(gold, predict(nlp, gold)) | {
        "transcript_recognized": accuracy(nlp, [(sentence.source, "gsw") for sentence in gold]),
        "written_recognized": accuracy(nlp, written),
    }


def norwegian(nlp: Language, split: str) -> Scores:
    gold = read_corpus(CORPUS / f"nb/{split}.spacy")
    return score_norms(gold, predict(nlp, gold)) | {
        "sentence_region_acc": sentence_accuracy(nlp, gold),
        "speaker_region_acc": accuracy(
            nlp, read_labelled_text(CORPUS / f"nb/speakers-{split}.tsv")
        ),
    }


def swedish(nlp: Language, split: str) -> Scores:
    """SweDia has no dev set but that of cross-validation, so its test set is the default."""
    name = "dev" if split == "dev" and (CORPUS / "sv/dev.tsv").exists() else "test"
    texts, lines = read_corpus(CORPUS / f"sv/{name}.tsv"), read_corpus(CORPUS / f"sv/{name}.spacy")
    return score_norms(texts, predict(nlp, texts)) | {
        "text_region_acc": sentence_accuracy(nlp, texts),
        "sentence_region_acc": sentence_accuracy(nlp, lines),
        "line_by_line_wer_folded": score_norms(lines, predict(nlp, lines))["norm_wer_folded"],
    }


MEASURES: dict[str, Callable[[Language, str], Scores]] = {
    "ar": arabic,
    "de": swiss_german,
    "nb": norwegian,
    "sv": swedish,
}


def show(scores: Scores, prefix: str = "") -> None:
    for name, value in scores.items():
        if not isinstance(value, dict):
            print(f"{prefix}{name}: {100 * value:.2f}")
        elif name != "norm_per_type":
            show(value, f"{name}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lang", choices=MEASURES)
    parser.add_argument("split", choices=["dev", "test"])
    parser.add_argument("--model", help="Default: the bundled one.")
    args = parser.parse_args()
    nlp = load_pipeline(None if args.model else args.lang, args.model, "dialect_normalizer")
    scores = MEASURES[args.lang](nlp, args.split)
    for part in ("dev", "test"):
        text = CORPUS / args.lang / f"standard-{part}.txt"
        scores[f"standard_{part}_changed"] = changed_share(nlp, text)
    show(scores)
    report = json.dumps(scores, indent=2, ensure_ascii=False)
    write_lines(Path("metrics", f"{args.lang}-{args.split}.json"), [report])


if __name__ == "__main__":
    main()
