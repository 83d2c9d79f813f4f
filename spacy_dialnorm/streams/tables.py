"""Writes new tables, in which text is never taken for a formula."""

import json
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from ..errors import FileError
from ..files.lines import BOM, replacing
from ..files.rows import cell_text, guard_formula
from .formats import DELIMITERS, TABLES


def encode(text: str) -> bytes:
    # JSON can hold half of a surrogate pair, which UTF-8 cannot. This gives JSON's own escape.
    return text.encode("utf-8", "backslashreplace")


def csv_cell(value: object, delimiter: str, quotes: bool = True) -> str:
    text = guard_formula(value) if isinstance(value, str) else cell_text(value)
    # A spreadsheet may cut at another delimiter than ours, and find a formula after it.
    marks = f'{delimiter}"\r\n' + (",;\t" if delimiter != "\t" else "")
    if quotes and (text.startswith(" ") or any(mark in text for mark in marks)):
        return '"' + text.replace('"', '""') + '"'
    return text


def write_rows(stream: BinaryIO, format: str, rows: Iterable[Sequence[Any]], bom: bool) -> None:
    """bom: start CSV or TSV with the mark by which Excel knows UTF-8."""
    flat = ([_flat(value) for value in row] for row in rows)
    if format == "xlsx":
        from .workbooks import write_workbook  # Slow to import, and seldom needed.

        write_workbook(stream, flat)
        return
    delimiter = DELIMITERS[format]
    stream.write(encode(BOM * bom))
    for row in flat:
        stream.write(encode(delimiter.join(csv_cell(value, delimiter) for value in row) + "\n"))


def _flat(value: object) -> object:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else value


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    format = path.suffix.lower()[1:]
    if format not in TABLES:
        raise FileError(path, None, "give the table a name that ends in .csv, .tsv or .xlsx.")
    with replacing(path) as draft, draft.open("wb") as stream:
        write_rows(stream, format, chain([header], rows), bom=format == "csv")
