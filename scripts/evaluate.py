"""Measures the figures of a model's card, and writes them to metrics/."""

import argparse
import json
import random
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language

from spacy_dialnorm.components.loading import load_pipeline
from spacy_dialnorm.corpus.aligned import Aligned, align_entries
from spacy_dialnorm.corpus.m2 import edits_for
from spacy_dialnorm.corpus.readers import read_corpus
from spacy_dialnorm.evaluation.measures import score_norms
from spacy_dialnorm.evaluation.predictions import predict
from spacy_dialnorm.files.lines import write_lines

from . import ASSETS, prepare_nb, prepare_sv, resources
from .archimob import read_archimob
from .confidence import confidence_scores
from .labelled import development_posts, labelled_posts
from .written_sets import DEVELOPMENT_SETS, Pair, written_scores

Scores = dict[str, Any]
NEWS = {
    "ar": "ud-ar_padt/ar-ud-test.conllu",
    "de": "ud-de_gsd/de_gsd-ud-test.conllu",
    "nb": "ud-no_bokmaal/no_bokmaal-ud-dev.conllu",
    "sv": "ud-sv_talbanken/sv_talbanken-ud-test.conllu",
}
USES_OF_A_NAME = 6


def normalized(nlp: Language, texts: Sequence[str]) -> list[str]:
    return [doc._.normalized for doc in nlp.pipe(texts)]


def changed_share(nlp: Language, texts: Sequence[str]) -> float:
    """The share of words that change, when each text is given alone."""
    words = [token for doc in nlp.pipe(texts) for token in doc if token.is_alpha]
    changed = (t._.norm != t.text or t._.norm_whitespace != t.whitespace_ for t in words)
    return sum(changed) / len(words)


def changed_names(nlp: Language, texts: Sequence[str]) -> float:
    """The share of names that change, at the start of dialect sentences and inside them."""
    rng, cases = random.Random(0), []
    names = {row[0]: row[1] for row in resources.read_table("labels/development-names.tsv")}
    for name in names[nlp.vocab.lang].split():
        for use in range(USES_OF_A_NAME):
            words = rng.choice(texts).split()
            words.insert(use % 2 and rng.randint(1, len(words)), name)
            cases.append((name, " ".join(words)))
    outputs = normalized(nlp, [text for _, text in cases])
    return sum(not re.search(rf"{name}\b", text) for (name, _), text in zip(cases, outputs)) / len(
        cases
    )


def agreement(lang: str) -> Scores:
    """The second, independent labelling of a sample, scored against the first."""
    first = {post.source: post.target for post in labelled_posts(lang)}
    second = list(labelled_posts(lang, "second"))
    pairs = [(post.source, first[post.source]) for post in second]
    return written_scores(lang, pairs, [post.target for post in second]) if second else {}


def written(nlp: Language) -> Scores:
    sets: dict[str, list[Pair]] = development_posts(nlp.vocab.lang)
    labelled = [pair for pairs in sets.values() for pair in pairs]
    if nlp.vocab.lang in DEVELOPMENT_SETS:
        sets = {"public": DEVELOPMENT_SETS[nlp.vocab.lang](), **sets}
    scores = {
        name: written_scores(
            nlp.vocab.lang, pairs, normalized(nlp, [source for source, _ in pairs])
        )
        for name, pairs in sets.items()
        if pairs
    }
    # The first third of the Norwegian treebank is trained on.
    news = resources.treebank_sentences(ASSETS / NEWS[nlp.vocab.lang])
    news = news[len(news) // 3 :] if nlp.vocab.lang == "nb" else news
    return scores | {
        "confidence": confidence_scores(nlp, labelled),
        "names_changed": changed_names(nlp, [source for source, _ in labelled]),
        "news_changed": changed_share(nlp, list(map(resources.without_marks, news))),
        "conventional_changed": changed_share(nlp, [target for _, target in labelled]),
    }


def norm_scores(nlp: Language, gold: Sequence[Aligned]) -> Scores:
    return score_norms(gold, predict(nlp, gold))


def arabic(nlp: Language, split: str) -> Scores:
    gold = read_corpus(ASSETS / f"madar-coda/{split}.tsv")
    edits = edits_for(ASSETS / f"madar-coda/{split}.m2", [sentence.source for sentence in gold])
    gulf = [sentence.target for sentence in gold if sentence.dialect == "DOH"]
    scores = score_norms(gold, predict(nlp, gold), edits)
    return {"madar": scores, "gulf_coda_changed": changed_share(nlp, gulf)}


def swiss_german(nlp: Language, split: str) -> Scores:
    return {
        "archimob": norm_scores(nlp, read_archimob(split)),
        "archimob_unmapped": norm_scores(nlp, read_archimob(split, mapped=False)),
    }


def norwegian(nlp: Language, split: str) -> Scores:
    return {"ndc": norm_scores(nlp, prepare_nb.transcripts(split))}


def swedish(nlp: Language, split: str) -> Scores:
    """SweDia's only held-out speakers are its test set. Each is scored as one text."""
    if split != "test":
        return {}
    entries = prepare_sv.swedia(prepare_sv.TEST_GROUP)
    for entry in entries:
        entry.chunks = [(source.replace("\n", " "), target) for source, target in entry.chunks]
    return {"swedia": norm_scores(nlp, list(align_entries(entries)))}


BENCHMARKS: dict[str, Callable[[Language, str], Scores]] = {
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
            show(value, f"{prefix}{name}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lang", choices=BENCHMARKS)
    parser.add_argument("split", choices=["dev", "test"])
    parser.add_argument("--model", help="Default: the bundled one.")
    args = parser.parse_args()
    nlp = load_pipeline(None if args.model else args.lang, args.model, "dialect_normalizer")
    scores = BENCHMARKS[args.lang](nlp, args.split)
    if args.split == "dev":
        scores |= {"written": written(nlp), "second_labelling": agreement(args.lang)}
    show(scores)
    report = json.dumps(scores, indent=2, ensure_ascii=False)
    write_lines(Path("metrics", f"{args.lang}-{args.split}.json"), [report])


if __name__ == "__main__":
    main()
