"""The `evaluate` command."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from spacy.util import is_package
from typer import Argument, Option

from ..api import load_model
from ..core.storage import bundled_folder
from ..corpus.aligned import Aligned
from ..corpus.m2 import edits_for
from ..corpus.readers import read_corpus
from ..corpus.review import check_gold
from ..display.report import render_report
from ..errors import DialnormError, FileError
from ..evaluation import score_tables as tables
from ..evaluation.measures import GoldEdits, error_rates, paired_test
from ..evaluation.predictions import Dialects, Model, predict, score_identification
from ..evaluation.results import Evaluation
from ..evaluation.speech import SpeechScorer, pair_utterances
from ..files.headers import Columns, Reading, names_a_pair
from ..files.lines import read_lines, tidy, write_lines
from ..files.paths import check_outputs
from ..training.baselines import baselines
from . import options
from .formats import check_page_name, input_format, open_source, save_page

_SPEECH = "Speech recognition"
_PAIRS_ONLY = {".conllu", ".m2", ".norm", ".spacy", ".vrt"}

# An utterance, and its dialect if the file has one.
Reference = tuple[str, str | None]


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
    train: Annotated[
        Path | None, Option(help="The training corpus, to score the baselines beside the system.")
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
    read = gold, target, predictions, model, m2, against, train, *(reference or ())
    check_outputs(filter(None, (output, report)), read)
    columns = Columns(source_column, target_column, dialect_column)
    if normalize_both:
        if not predictions:
            raise DialnormError("--normalize-both needs the recognizer's output as --predictions.")
        if m2 or reference or errors or train or report or dialects != Dialects.predicted:
            raise DialnormError(
                "--normalize-both gives error rates only. Leave out --m2, --reference, --errors, "
                "--report, --train and --dialects."
            )
        loaded = load_model(lang, model, {"keep_standard": False})
        references = _read_references(gold, target, columns, column, encoding)
        systems = [predictions, *([Path(against)] if against else [])]
        scores = _score_speech(loaded, references, systems, dialect, column, encoding)
        shown = [tables.speech_table(scores)]
        shown += [tables.comparison_table(scores)] if against else []
    else:
        if [predictions, lang, model].count(None) != 2:
            raise DialnormError(
                "Give one of --predictions, --lang and --model. To have a model normalize both "
                "the gold and the predictions, add --normalize-both."
            )
        if dialect or column:
            raise DialnormError("--dialect and --column go with --normalize-both. Leave them out.")
        m2 = m2 or (gold if gold.suffix.lower() == ".m2" else None)
        settings = {"use_dialect": False} if dialects == Dialects.none else {}
        first: Path | Model = predictions or load_model(lang, model, settings)
        named = [(str(predictions or lang or model), first)]
        named += [(against, _find_system(against, settings))] if against else []
        sentences = check_gold(gold, read_corpus(gold, target, columns, encoding))
        edits = edits_for(m2, [each.source for each in sentences], encoding) if m2 else None
        others = [_read_versions(path, sentences, encoding) for path in reference or ()]
        scores = _score_systems(sentences, named, dialects, edits, others, encoding)
        if train or report:
            training = read_corpus(train, None, columns, encoding) if train else None
            scores["baselines"] = {
                name: Evaluation(sentences, found, edits, others).scores()
                for name, found in baselines(sentences, training).items()
            }
        shown = [tables.dialect_table(scores)]
        shown += [tables.baseline_table(scores)] if train else []
        shown += [tables.comparison_table(scores)] if against else []
        shown += tables.analysis_tables(scores) if errors else []
    print("\n\n".join("\n".join(table.lines()) for table in shown))
    if output:
        write_lines(output, [json.dumps(scores, indent=2, ensure_ascii=False)])
    if report:
        save_page(report, render_report(scores, gold.name))


def _score_systems(
    gold: Sequence[Aligned],
    systems: Sequence[tuple[str, Path | Model]],
    dialects: Dialects,
    edits: GoldEdits | None,
    references: Sequence[Sequence[Aligned]],
    encoding: str,
) -> dict[str, Any]:
    """The first system's scores and errors, and its comparison with any second."""

    def run(name: str, system: Path | Model) -> tuple[Evaluation, dict[str, Any]]:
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
        "commonest_errors": evaluation.commonest_errors(offsets=True),
        "character_edits": evaluation.character_edits(),
    }


def _find_system(name: str, settings: dict[str, Any]) -> Path | Model:
    if bundled_folder(name):
        return load_model(name, None, settings)
    path = Path(name)
    return load_model(None, name, settings) if path.is_dir() or is_package(name) else path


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


def _read_references(
    path: Path, target: Path | None, columns: Columns, column: str | None, encoding: str
) -> list[Reference]:
    """The lines of a text, a column of a table, or the normalized side of a corpus."""
    if not (target or columns.target or path.suffix.lower() in _PAIRS_ONLY):
        records = list(open_source(path, Reading(column, columns.dialect, encoding)))
        if not any(record.text.strip() for record in records):
            raise FileError(path, None, "the reference is empty. Give a line for each utterance.")
        if column or not names_a_pair(list(records[0].fields), columns):
            return [(record.text, record.dialect) for record in records]
    return [(each.target, each.dialect) for each in read_corpus(path, target, columns, encoding)]


def _score_speech(
    model: Model,
    references: Sequence[Reference],
    systems: Sequence[Path],
    dialect: str | None,
    column: str | None,
    encoding: str,
) -> dict[str, Any]:
    """The first system's error rates, and its comparison with any second."""

    def read(path: Path) -> list[tuple[str, str]]:
        is_text = input_format(path, Reading()) == "text"
        records = open_source(path, Reading(None if is_text else column, None, encoding))
        return pair_utterances([text for text, _ in references], [r.text for r in records], path)

    files = list(map(read, systems))
    texts = [reference for reference, _ in files[0]]
    scorer = SpeechScorer(model, texts, [dialect or own for _, own in references[: len(texts)]])
    counts = [scorer.count([hypothesis for _, hypothesis in pairs]) for pairs in files]
    scores = {"system": str(systems[0])} | scorer.scores(counts[0])
    for path, other in zip(systems[1:], counts[1:]):
        scores["against"] = {"system": str(path)} | scorer.scores(other)
        scores["p_values"] = paired_test(counts[0]["after"], other["after"], error_rates)
    return scores
