"""The `evaluate` command."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..components.normalizer import DialectNormalizer
from ..corpus.aligned import Aligned
from ..corpus.entries import Columns, tidy
from ..corpus.files import read_lines, write_lines
from ..corpus.m2 import edits_for
from ..corpus.readers import read_corpus
from ..errors import DialnormError, FileError
from ..evaluation.measures import score_norms
from ..evaluation.pipelines import Dialects, predict, score_identification
from . import options

_HEADINGS = {
    "p": "P",
    "r": "R",
    "f1": "F1",
    "f0_5": "F0.5",
    "wer": "WER",
    "wer_folded": "Folded WER",
    "acc": "Word acc.",
    "dialect_acc": "Dialect acc.",
}


def evaluate(
    gold: Annotated[Path, Argument(help="A corpus or an .m2 file.")],
    predictions: Annotated[
        Path | None, Option("--predictions", "-p", help="A line for each gold sentence.")
    ] = None,
    lang: options.Lang = None,
    model: options.Model = None,
    dialects: Annotated[Dialects, Option(help="What the model is told.")] = Dialects.predicted,
    m2: Annotated[Path | None, Option(help="Gold edits to use in place of the aligner's.")] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Save scores as JSON.")] = None,
    target: options.Target = None,
    source_column: options.SourceColumn = None,
    target_column: options.TargetColumn = None,
    dialect_column: options.DialectColumn = None,
) -> None:
    """Score a file of predictions, or a model, in percent."""
    if [predictions, lang, model].count(None) != 2:
        raise DialnormError("Give one of --predictions, --lang and --model.")
    if output and output.suffix != ".json":
        raise FileError(output, None, "the scores are JSON. Give a name that ends in .json.")
    sentences = read_corpus(gold, target, Columns(source_column, target_column, dialect_column))
    m2 = m2 or (gold if gold.suffix.lower() == ".m2" else None)
    edits = edits_for(m2, [sentence.source for sentence in sentences]) if m2 else None
    if predictions:
        predicted = _read_predictions(predictions, sentences)
    else:
        nlp = options.load_pipeline(lang, model, "dialect_normalizer")
        options.find_pipes(nlp, DialectNormalizer)
        predicted = predict(nlp, sentences, dialects)
    scores = score_norms(sentences, predicted, edits)
    if dialects == Dialects.predicted:
        scores |= score_identification(sentences, predicted)
    by_dialect = scores.get("dialect_acc_per_type", {})
    rows = {
        dialect: row | {"dialect_acc": by_dialect.get(dialect, {}).get("acc")}
        for dialect, row in scores["norm_per_type"].items()
    }
    print_table([("All", scores), *rows.items()])
    if output:
        write_lines(output, [json.dumps(scores, indent=2, ensure_ascii=False)])


def _read_predictions(path: Path, gold: Sequence[Aligned]) -> list[Aligned]:
    lines = [tidy(line) for line in read_lines(path)]
    if len(lines) != len(gold):
        lines = [line for line in lines if line]
    if len(lines) != len(gold):
        problem = f"{len(lines)} lines for {len(gold)} gold sentences. Give one line for each."
        raise FileError(path, None, problem)
    return [Aligned.from_pair(sentence.source, line) for sentence, line in zip(gold, lines)]


def print_table(rows: Sequence[tuple[str, Mapping[str, Any]]]) -> None:
    shares = [{key.removeprefix("norm_"): value for key, value in row.items()} for _, row in rows]
    keys = [key for key in _HEADINGS if any(row.get(key) is not None for row in shares)]
    table = [["", *(_HEADINGS[key] for key in keys)]] + [
        [name, *("-" if row.get(key) is None else f"{100 * row[key]:.2f}" for key in keys)]
        for (name, _), row in zip(rows, shares)
    ]
    widths = [max(map(len, column)) for column in zip(*table)]
    for name, *cells in table:
        print(name.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), sep="  ")
