"""The `evaluate` command."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from spacy.language import Language
from spacy.util import is_package
from typer import Argument, Option

from ..components.normalizer import DialectNormalizer
from ..components.storage import bundled_languages
from ..corpus.aligned import Aligned
from ..corpus.entries import Columns, tidy
from ..corpus.files import read_lines, write_lines
from ..corpus.m2 import edits_for
from ..corpus.readers import read_corpus
from ..errors import DialnormError, FileError
from ..evaluation import tables
from ..evaluation.pipelines import Dialects, predict, score_identification
from ..evaluation.results import Evaluation
from . import options


def evaluate(
    gold: Annotated[Path, Argument(help="A corpus or an .m2 file.")],
    predictions: Annotated[
        Path | None, Option("--predictions", "-p", help="A line for each gold sentence.")
    ] = None,
    lang: options.Lang = None,
    model: options.Model = None,
    dialects: Annotated[Dialects, Option(help="What the model is told.")] = Dialects.predicted,
    m2: Annotated[Path | None, Option(help="Gold edits to use in place of the aligner's.")] = None,
    reference: Annotated[
        list[Path] | None, Option(help="Another right line for each sentence. May be repeated.")
    ] = None,
    against: Annotated[
        str | None,
        Option(help="Test against other predictions, a pipeline or a bundled language."),
    ] = None,
    errors: Annotated[bool, Option("--errors", help="Also print an analysis of errors.")] = False,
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
    references = [_read_versions(path, sentences) for path in reference or ()]

    def run(system: Path | Language, name: str) -> tuple[Evaluation, dict[str, Any]]:
        if isinstance(system, Path):
            predicted = _read_versions(system, sentences)
        else:
            predicted = predict(system, sentences, dialects)
        evaluation = Evaluation(sentences, predicted, edits, references)
        scores = evaluation.scores()
        if dialects == Dialects.predicted:
            scores |= score_identification(sentences, predicted)
        return evaluation, scores | {"system": name}

    rival = _find_system(against) if against else None
    system = predictions or _load_normalizer(lang, model)
    evaluation, scores = run(system, str(predictions or lang or model))
    shown = [tables.dialect_table(scores)]
    if rival:
        other, scores["against"] = run(rival, str(against))
        scores["p_values"] = evaluation.p_values(other)
        shown.append(tables.comparison_table(scores))
    if errors or output:
        scores["error_kinds"] = evaluation.error_kinds()
        scores["commonest_errors"] = evaluation.commonest_errors()
        scores["character_edits"] = evaluation.character_edits()
    if errors:
        shown.append(tables.kind_table(scores["error_kinds"]))
        shown.append(tables.error_table(scores["commonest_errors"]))
        shown.append(tables.edit_table(scores["character_edits"]))
    print("\n\n".join("\n".join(table.lines()) for table in shown))
    if output:
        write_lines(output, [json.dumps(scores, indent=2, ensure_ascii=False)])


def _load_normalizer(lang: str | None, model: str | None) -> Language:
    nlp = options.load_pipeline(lang, model, "dialect_normalizer")
    options.find_pipes(nlp, DialectNormalizer)
    return nlp


def _find_system(name: str) -> Path | Language:
    if name in bundled_languages():
        return _load_normalizer(name, None)
    path = Path(name)
    return _load_normalizer(None, name) if path.is_dir() or is_package(name) else path


def _read_versions(path: Path, gold: Sequence[Aligned]) -> list[Aligned]:
    lines = [tidy(line) for line in read_lines(path)]
    if not any(lines[len(gold) :]):
        del lines[len(gold) :]
    if len(lines) != len(gold):
        lines = [line for line in lines if line]
    if len(lines) != len(gold):
        problem = f"{len(lines)} lines for {len(gold)} gold sentences. Give one line for each."
        raise FileError(path, None, problem)
    return [Aligned.from_pair(sentence.source, line) for sentence, line in zip(gold, lines)]


def print_table(rows: Sequence[tuple[str, Mapping[str, Any]]]) -> None:
    print(*tables.score_table(rows).lines(), sep="\n")
