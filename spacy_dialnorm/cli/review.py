"""The `review` command."""

import shlex
import sys
from functools import partial
from itertools import count
from pathlib import Path
from typing import Annotated

from tqdm import tqdm
from typer import Option

from ..corpus.review import HEADER
from ..errors import FileError
from ..evaluation.doubts import Doubts
from ..files.batches import batches
from ..files.lines import STDIN
from ..files.records import Record
from ..files.text_column import Reading
from . import options
from .annotate import File
from .formats import TABLES, open_source, write_table
from .running import Runner, load_normalizer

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
    """List the least certain words in a table, to correct and give to `train`."""
    if output.suffix.lower()[1:] not in TABLES:
        raise FileError(output, None, f"give a name that ends in one of .{', .'.join(TABLES)}.")
    if output.exists():
        raise FileError(output, None, "this exists, and may hold corrections. Give a new --output.")
    nlp = load_normalizer(lang, model, alternatives=_ALTERNATIVES)
    run, doubts = Runner(nlp, dialect), Doubts(rows)
    records = iter(open_source(file, Reading(column, dialect_column, encoding)))
    with tqdm(records, unit=" lines", leave=False, disable=None) as progress:
        for batch in batches(progress, lambda record: len(record.text)):
            run(batch, partial(doubts.add, places=[_place(each, file) for each in batch]))
    found = doubts.least_certain()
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
    print(
        f"Wrote {len(found):,} words to {output}, the least certain first. Where a norm is wrong, "
        f"fill in 'correction'. Then run:\n  dialnorm {shlex.join(retrain)}",
        file=sys.stderr,
    )


def _place(record: Record, root: Path) -> str:
    name = "" if record.path == root else f"{record.path.relative_to(root).as_posix()}, "
    return f"{name}line {record.line}"
