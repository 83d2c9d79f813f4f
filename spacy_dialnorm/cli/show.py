"""The `show` command."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from ..display.view import LIMIT, render
from ..errors import FileError
from ..files.lines import STDIN, note, write_lines
from ..files.paths import check_outputs
from ..files.text_column import Reading
from . import options
from .annotate import File
from .annotator import Annotator, Setup
from .formats import open_source


def show(
    file: File = STDIN,
    lang: options.Lang = None,
    model: options.Model = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="The .html file. Default: standard output.")
    ] = None,
    limit: Annotated[int, Option(min=1, help="About how many characters to show.")] = LIMIT,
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


def check_page_name(path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise FileError(path, None, "this will be a web page. Give a name that ends in .html.")


def save_page(path: Path, page: str) -> None:
    write_lines(path, [str(page).rstrip("\n")])
    note(f"Wrote {path}. Open it in a browser.")
