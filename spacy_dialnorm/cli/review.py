"""The `review` command."""

import shlex
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import Annotated

from tqdm import tqdm
from typer import Option

from ..corpus.review import HEADER
from ..errors import FileError
from ..evaluation.doubts import Doubts
from ..files.lines import STDIN, note
from ..files.paths import input_size
from ..files.records import Record
from ..files.text_column import Reading
from . import options
from .annotate import File
from .annotator import Setup
from .formats import TABLES, open_source, write_table
from .streaming import batches_of
from .workers import Workers

_ALTERNATIVES = 4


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
    setup, doubts = Setup(lang, model, {"alternatives": _ALTERNATIVES}, dialect=dialect), Doubts()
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
