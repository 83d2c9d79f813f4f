"""The `evaluate` command."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from spacy.language import Language
from spacy.util import is_package
from typer import Argument, Option

from ..core.storage import bundled_languages
from ..corpus.aligned import Aligned
from ..corpus.m2 import edits_for
from ..corpus.readers import read_corpus
from ..corpus.review import check_gold
from ..display.report import render_report
from ..errors import DialnormError, FileError
from ..evaluation import tables
from ..evaluation.predictions import Dialects, predict, score_identification
from ..evaluation.results import Evaluation
from ..files.headers import Columns
from ..files.lines import read_lines, tidy, write_lines
from ..files.paths import check_outputs
from . import options
from .running import load_normalizer
from .show import check_page_name, save_page
from .speech import read_references, score_speech

_SPEECH = "Speech recognition"


def evaluate(
    gold: Annotated[
        Path, Argument(help="A corpus or an .m2 file. With --normalize-both, also plain text.")
    ],
    predictions: Annotated[
        Path | None, Option("--predictions", "-p", help="A line for each gold sentence.")
    ] = None,
    lang: options.Lang = None,
    model: options.Model = None,
    dialects: Annotated[Dialects, Option(help="What the model is told.")] = Dialects.predicted,
    m2: Annotated[Path | None, Option(help="Gold edits to use in place of the aligner's.")] = None,
    reference: Annotated[
        list[Path] | None, Option(help="Another right line for each sentence. Repeatable.")
    ] = None,
    against: Annotated[
        str | None,
        Option(help="Test against other predictions, a pipeline or a bundled language."),
    ] = None,
    errors: Annotated[bool, Option("--errors", help="Also print an analysis of errors.")] = False,
    output: Annotated[Path | None, Option("--output", "-o", help="Save scores as JSON.")] = None,
    report: Annotated[Path | None, Option(help="Save a report as HTML.")] = None,
    normalize_both: Annotated[
        bool,
        Option(
            "--normalize-both",
            help="Normalize the gold and the predictions, so that spelling variants do not count.",
            rich_help_panel=_SPEECH,
        ),
    ] = False,
    dialect: Annotated[
        str | None, Option(help="Of both sides. Default: the gold's.", rich_help_panel=_SPEECH)
    ] = None,
    column: Annotated[
        str | None, Option(help="The utterances' column in a table.", rich_help_panel=_SPEECH)
    ] = None,
    target: options.Target = None,
    source_column: options.SourceColumn = None,
    target_column: options.TargetColumn = None,
    dialect_column: options.DialectColumn = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Score predictions, a model, or speech recognition output, in percent."""
    if output and output.suffix != ".json":
        raise FileError(output, None, "the scores are JSON. Give a name that ends in .json.")
    if report:
        check_page_name(report)
    read = gold, target, predictions, model, m2, against, *(reference or ())
    check_outputs(filter(None, (output, report)), read)
    columns = Columns(source_column, target_column, dialect_column)
    if normalize_both:
        if not predictions:
            raise DialnormError("--normalize-both needs the recognizer's output as --predictions.")
        if m2 or reference or errors or report or dialects != Dialects.predicted:
            raise DialnormError(
                "--normalize-both gives error rates only. Leave out --m2, --reference, --errors, "
                "--report and --dialects."
            )
        nlp = load_normalizer(lang, model, keep_standard=False)
        references = read_references(gold, target, columns, column, encoding)
        systems = [predictions, *([Path(against)] if against else [])]
        scores = score_speech(nlp, references, systems, dialect, column, encoding)
        shown = [tables.speech_table(scores)]
        shown += [tables.speech_comparison_table(scores)] if against else []
    else:
        if [predictions, lang, model].count(None) != 2:
            raise DialnormError(
                "Give one of --predictions, --lang and --model. To have a model normalize both "
                "the gold and the predictions, add --normalize-both."
            )
        if dialect or column:
            raise DialnormError("--dialect and --column go with --normalize-both. Leave them out.")
        m2 = m2 or (gold if gold.suffix.lower() == ".m2" else None)
        named = [(str(predictions or lang or model), predictions or load_normalizer(lang, model))]
        named += [(against, _find_system(against))] if against else []
        sentences = check_gold(gold, read_corpus(gold, target, columns, encoding))
        scores = _score_systems(sentences, named, dialects, m2, reference or [], encoding)
        shown = [tables.dialect_table(scores)]
        shown += [tables.comparison_table(scores)] if against else []
        shown += tables.analysis_tables(scores) if errors else []
    print("\n\n".join("\n".join(table.lines()) for table in shown))
    if output:
        write_lines(output, [json.dumps(scores, indent=2, ensure_ascii=False)])
    if report:
        save_page(report, render_report(scores, gold.name))


def _score_systems(
    gold: Sequence[Aligned],
    systems: Sequence[tuple[str, Path | Language]],
    dialects: Dialects,
    m2: Path | None,
    other_references: Sequence[Path],
    encoding: str,
) -> dict[str, Any]:
    """The first system's scores and errors, and its comparison with any second."""
    edits = edits_for(m2, [sentence.source for sentence in gold], encoding) if m2 else None
    references = [_read_versions(path, gold, encoding) for path in other_references]

    def run(name: str, system: Path | Language) -> tuple[Evaluation, dict[str, Any]]:
        if isinstance(system, Path):
            predicted = _read_versions(system, gold, encoding)
        else:
            predicted = predict(system, gold, dialects)
        evaluation = Evaluation(gold, predicted, edits, references)
        scores = {"system": name} | evaluation.scores()
        if dialects == Dialects.predicted:
            scores |= score_identification(gold, predicted)
        if scores.get("dialect_acc") is not None:
            scores["dialect_confusion"] = evaluation.confusion()
        return evaluation, scores

    evaluation, scores = run(*systems[0])
    for rival in systems[1:]:
        other, scores["against"] = run(*rival)
        scores["p_values"] = evaluation.p_values(other)
    return scores | {
        "error_kinds": evaluation.error_kinds(),
        "commonest_errors": evaluation.commonest_errors(),
        "character_edits": evaluation.character_edits(),
    }


def _find_system(name: str) -> Path | Language:
    if name in bundled_languages():
        return load_normalizer(name, None)
    path = Path(name)
    return load_normalizer(None, name) if path.is_dir() or is_package(name) else path


def _read_versions(path: Path, gold: Sequence[Aligned], encoding: str) -> list[Aligned]:
    lines = [tidy(line) for line in read_lines(path, encoding)]
    if not any(lines[len(gold) :]):
        del lines[len(gold) :]
    if len(lines) != len(gold):
        lines = [line for line in lines if line]
    if len(lines) != len(gold):
        problem = f"{len(lines)} lines for {len(gold)} gold sentences. Give one line for each."
        raise FileError(path, None, problem)
    return [Aligned.from_pair(sentence.source, line) for sentence, line in zip(gold, lines)]
