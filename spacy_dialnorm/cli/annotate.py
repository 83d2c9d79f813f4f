"""The commands that run a model over the user's files."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import DialnormError
from ..files.lines import STDIN, check_encoding
from ..files.paths import input_size
from ..files.text_column import Reading
from . import options
from .annotator import BUNDLED_TAGGER, Setup
from .fields import Fields, Identified, Normalized, Tagged
from .formats import FORMATS, READABLE, TABLES, check_format
from .jobs import plan
from .streaming import run_jobs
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
