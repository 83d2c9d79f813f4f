"""The commands that run a model over the user's files."""

import shlex
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path
from typing import Annotated

from tqdm import tqdm
from typer import Argument, Option

from ..corpus.review import HEADER, Doubts
from ..errors import DialnormError, FileError
from ..files.headers import Reading
from ..files.lines import STDIN, check_encoding, note
from ..files.paths import check_outputs, input_size
from ..files.records import Record
from . import options
from .annotator import BUNDLED_TAGGER, Annotator, Setup
from .fields import Fields, Identified, Normalized, Tagged
from .formats import (
    FORMATS,
    READABLE,
    TABLES,
    check_format,
    check_page_name,
    open_source,
    save_page,
    write_table,
)
from .jobs import batches_of, plan, run_jobs
from .workers import Workers

File = Annotated[
    Path,
    Argument(
        help="Text, CSV, TSV, xlsx, JSON Lines, or a folder. Without it, standard input is read.",
        show_default=False,
    ),
]
Output = Annotated[
    str | None,
    Option("--output", "-o", metavar="PATH", help="A file or folder. Default: standard output."),
]
Format = Annotated[
    str | None,
    Option(
        "--format",
        "-f",
        metavar="NAME",
        help=f"{', '.join(FORMATS)}. Default: by the output's name, or else the input's format.",
        callback=lambda value: check_format(value, list(FORMATS)),
    ),
]
FormatOfInput = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help=f"{', '.join(READABLE)}. Default: by the input's name.",
        callback=lambda value: check_format(value, READABLE),
    ),
]
Processes = Annotated[
    int | None,
    Option("--n-process", "-n", help="Processes to use; -1 for all cores. Default: by input size."),
]
_REVIEWED_ALTERNATIVES = 4


def normalize(
    file: File = STDIN,
    lang: options.Lang = None,
    model: options.Model = None,
    output: Output = None,
    column: options.Column = None,
    format: Format = None,
    input_format: FormatOfInput = None,
    encoding: options.Encoding = "utf-8",
    n_process: Processes = None,
    dialect: options.Dialect = None,
    dialect_column: Annotated[
        str | None, options.control("COLUMN", "A column that gives each row's dialect or region.")
    ] = None,
    all_dialect: options.AllDialect = False,
    keep: options.Keep = None,
    keep_file: options.KeepFile = None,
    keep_pattern: options.KeepPattern = None,
    replacements: options.Replacements = None,
    min_score: options.MinScore = None,
    alternatives: Annotated[
        int | None,
        options.control("N", "Write JSON Lines with up to N norms for each word.", min=1),
    ] = None,
    tagger: Annotated[
        str | None,
        Option(help="A pipeline that adds tags, 'bundled' or 'none'. CoNLL-U takes any bundled."),
    ] = None,
) -> None:
    """Write each line, or a table's column, in its conventional spelling."""
    reading = Reading(column, dialect_column, check_encoding(encoding), input_format)
    also_read = keep_file, replacements, model, tagger
    jobs = plan(file, output, reading, format, also_read, "jsonl" if alternatives else None)
    if alternatives and jobs[0].format not in ("jsonl", "spacy"):
        raise DialnormError(
            "--alternatives needs JSON Lines. Give an --output that ends in .jsonl."
        )
    settings = options.normalizer_settings(
        keep, keep_file, keep_pattern, replacements, min_score, all_dialect, alternatives
    )
    if not tagger and lang and jobs[0].format == "conllu":
        from ..tagging.inner_pipeline import bundled_tagger

        tagger = BUNDLED_TAGGER if bundled_tagger(lang) else None
    tagger = None if tagger == "none" else tagger
    if tagger and any(job.format == "text" for job in jobs):
        raise DialnormError("Plain text has no place for tags. Give --format conllu, jsonl or csv.")

    def fields(format: str) -> Fields:
        return Tagged(format in TABLES) if tagger else Normalized(bool(alternatives))

    docs = bool(tagger or FORMATS[jobs[0].format].describe)
    setup = Setup(lang, model, settings, dialect=dialect, docs=docs, tagger=tagger)
    with closing(Workers(setup, n_process, input_size(file))) as workers:
        run_jobs(jobs, file, output, reading, workers, fields)


def identify(
    file: File = STDIN,
    lang: options.Lang = None,
    model: options.Model = None,
    output: Output = None,
    column: options.Column = None,
    format: Format = None,
    input_format: FormatOfInput = None,
    encoding: options.Encoding = "utf-8",
    n_process: Processes = None,
    scores: Annotated[bool, Option("--scores", help="Add each dialect's probability.")] = False,
) -> None:
    """Write the dialect of each line, with - for none, or the dialect and region of each row."""
    reading = Reading(column, None, check_encoding(encoding), input_format)
    jobs = plan(file, output, reading, format, [model])
    setup = Setup(lang, model, identify=True, docs=bool(FORMATS[jobs[0].format].describe))
    with closing(Workers(setup, n_process, input_size(file))) as workers:
        if not (labels := workers.annotator.model.labels):
            raise DialnormError("The model knows no dialects. Train it on pairs with labels.")

        def fields(format: str) -> Fields:
            return Identified(labels=labels) if scores and format in TABLES else Identified(scores)

        run_jobs(jobs, file, output, reading, workers, fields)


def show(
    file: File = STDIN,
    lang: options.Lang = None,
    model: options.Model = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="The .html file. Default: standard output.")
    ] = None,
    limit: Annotated[int | None, Option(min=1, help="About how many characters to show.")] = None,
    column: options.Column = None,
    encoding: options.Encoding = "utf-8",
    dialect: options.Dialect = None,
    dialect_column: options.DialectColumn = None,
    all_dialect: options.AllDialect = False,
    keep: options.Keep = None,
    keep_file: options.KeepFile = None,
    keep_pattern: options.KeepPattern = None,
    replacements: options.Replacements = None,
    min_score: options.MinScore = None,
) -> None:
    """Make a web page that marks each change, with its source and confidence."""
    from ..display.view import LIMIT, render

    limit = limit or LIMIT
    if output:
        check_page_name(output)
    check_outputs([output], [file, keep_file, replacements, model])
    settings = options.normalizer_settings(
        keep, keep_file, keep_pattern, replacements, min_score, all_dialect
    )
    run = Annotator(Setup(lang, model, settings, dialect=dialect, docs=True))
    records, size = [], 0
    for record in open_source(file, Reading(column, dialect_column, encoding)):
        if record.text.strip():
            # One text past the limit is read, by which the page knows that there is more.
            records.append(record._replace(text=record.text[: 2 * limit]))
            if size > limit:
                break
            size += len(record.text) + 1
    if not records:
        raise FileError(file, None, "there is no text to show. Give a file with some.")
    title = "Standard input" if file == STDIN else file.resolve().name
    page = run(records, partial(render, page=True, title=title, limit=limit))
    if output:
        save_page(output, page)
    else:
        print(page, end="")
    if size > limit:
        note(f"Only the first {limit:,} characters are shown. See --limit.")


def review(
    file: File = STDIN,
    lang: options.Lang = None,
    model: options.Model = None,
    output: Annotated[
        Path, Option("--output", "-o", help="A new .xlsx, .csv or .tsv file.")
    ] = Path("review.xlsx"),
    rows: Annotated[int, Option(min=1, help="The most words to list.")] = 200,
    column: options.Column = None,
    encoding: options.Encoding = "utf-8",
    dialect: options.Dialect = None,
    dialect_column: options.DialectColumn = None,
) -> None:
    """List the words with the most likely errors in a table, to correct and give to `train`."""
    if output.suffix.lower()[1:] not in TABLES:
        raise FileError(output, None, f"give a name that ends in one of .{', .'.join(TABLES)}.")
    if output.exists():
        raise FileError(output, None, "this exists, and may hold corrections. Give a new --output.")
    setup, doubts = (
        Setup(lang, model, {"alternatives": _REVIEWED_ALTERNATIVES}, dialect=dialect),
        Doubts(),
    )
    source = open_source(file, Reading(column, dialect_column, encoding))
    with (
        closing(Workers(setup, None, input_size(file))) as workers,
        tqdm(unit=" lines", leave=False, disable=None) as progress,
    ):
        for records, results in workers.annotate(batches_of(source, workers.count), list):
            for record, result in zip(records, results):
                doubts.add(result, _place(record, file))
            progress.update(len(records))
    found = doubts.worst(rows)
    if not found:
        raise FileError(
            file,
            None,
            "the model changes and doubts no word, so there is nothing to review. "
            "If the text is in a dialect, name that with --dialect.",
        )
    write_table(output, HEADER, (doubt.cells() for doubt in found))
    names = (f"corrected-{number}" if number > 1 else "corrected" for number in count(1))
    folder = next(name for name in names if not Path(name).exists())
    retrain = ["train", str(output), "--base-model", str(lang or model), "--output", folder]
    note(
        f"Wrote {len(found):,} words to {output}, the most useful first. Where a norm is wrong, "
        f"fill in 'correction'. Then run:\n  dialnorm {shlex.join(retrain)}",
    )


def _place(record: Record, root: Path) -> str:
    name = "" if record.path == root else f"{record.path.relative_to(root).as_posix()}, "
    return f"{name}line {record.line}"
