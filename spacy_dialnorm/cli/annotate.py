"""The commands that run a model over the user's files."""

import os
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..components.base import DialectPipe
from ..components.normalizer import DialectNormalizer
from ..errors import DialnormError
from ..files.lines import STDIN, check_encoding
from ..files.text_column import Reading
from . import options
from .fields import Identified, Normalized, Results, ResultsFor
from .formats import FORMATS, READABLE, TABLES, check_format
from .jobs import Job, plan
from .streaming import run_file, run_folder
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
Processes = Annotated[int, Option("--n-process", "-n", help="Processes to use; -1 for all cores.")]


def normalize(
    file: File = STDIN,
    lang: options.Lang = None,
    model: options.Model = None,
    output: Output = None,
    column: options.Column = None,
    format: Format = None,
    input_format: FormatOfInput = None,
    encoding: options.Encoding = "utf-8",
    n_process: Processes = 1,
    dialect: options.Dialect = None,
    dialect_column: Annotated[
        str | None, options.control("COLUMN", "A column that gives each row's dialect.")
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
) -> None:
    """Write each line, or a table's column, in its conventional spelling."""
    reading = Reading(column, dialect_column, check_encoding(encoding), input_format)
    also_read = keep_file, replacements, model
    jobs = plan(file, output, reading, format, also_read, "jsonl" if alternatives else None)
    if alternatives and jobs[0].format not in ("jsonl", "spacy"):
        raise DialnormError(
            "--alternatives needs JSON Lines. Give an --output that ends in .jsonl."
        )
    settings = options.normalizer_settings(
        keep, keep_file, keep_pattern, replacements, min_score, all_dialect, alternatives
    )
    load = partial(options.load_pipeline, lang, model, "dialect_normalizer", settings)
    nlp = load()
    options.find_pipes(nlp, DialectNormalizer)
    with closing(Workers(nlp, load, _count(n_process), dialect)) as workers:
        _run(file, output, jobs, reading, workers, lambda _: Normalized(bool(alternatives)))


def identify(
    file: File = STDIN,
    lang: options.Lang = None,
    model: options.Model = None,
    output: Output = None,
    column: options.Column = None,
    format: Format = None,
    input_format: FormatOfInput = None,
    encoding: options.Encoding = "utf-8",
    n_process: Processes = 1,
    scores: Annotated[bool, Option("--scores", help="Add each dialect's probability.")] = False,
) -> None:
    """Write the dialect of each line or row. In plain text, - stands for none."""
    reading = Reading(column, None, check_encoding(encoding), input_format)
    jobs = plan(file, output, reading, format, [model])
    load = partial(options.load_pipeline, lang, model, "dialect_identifier")
    nlp = load()
    pipes = options.find_pipes(nlp, DialectPipe)
    labels = list(dict.fromkeys(label for pipe in pipes for label in pipe.labels))
    if not labels:
        raise DialnormError("The model knows no dialects. Train it on pairs with dialect labels.")

    def results(format: str) -> Results:
        return Identified(labels=labels) if scores and format in TABLES else Identified(scores)

    with closing(Workers(nlp, load, _count(n_process))) as workers:
        _run(file, output, jobs, reading, workers, results)


def _count(n_process: int) -> int:
    if n_process < 1 and n_process != -1:
        raise DialnormError("Give --n-process a number from 1, or -1 for all cores.")
    return n_process if n_process > 0 else os.cpu_count() or 1


def _run(
    file: Path,
    output: str | None,
    jobs: Sequence[Job],
    reading: Reading,
    workers: Workers,
    results: ResultsFor,
) -> None:
    if jobs[0].input == file:
        run_file(jobs[0], reading, workers, results)
    else:
        run_folder(jobs, str(output), reading, workers, results)
