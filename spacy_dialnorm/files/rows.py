"""Streams the rows of CSV, TSV, xlsx and JSON Lines files."""

import csv
import io
import json
import math
import re
import sys
import warnings
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, time
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import regex

from ..errors import FileError
from .lines import BOM, LONGEST_LINE, STDIN, raw_lines

# A header is looked for among this many filled rows.
HEADER_ROWS = 30
_HEADER_LINES = 500
_DELIMITERS = ";\t,|"
# How far past its first quotation mark a TSV file is read to see how it uses them.
_QUOTING_SAMPLE = 4_000_000
_QUOTED_CELL = regex.compile(r'(?<![^\t\r\n]) *"(?:[^"]++|"")*+"(?![^\t\r\n])')
_OPEN_CELL = regex.compile(r'(?<![^\t\r\n])"[^"]*+(?:""[^"]*+)*+\Z')
# MADAR CODA is quoted like a spreadsheet, but its published scores count the marks as text.
_MADAR_HEADER = "sentID.BTEC\t"
_FORMULA = re.compile(r'[\s"]*[=+\-@]|[\t\r]')
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")
_XLSX_ESCAPE = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_", re.IGNORECASE)
csv.field_size_limit(LONGEST_LINE)


class Row(NamedTuple):
    line: int
    cells: list[Any]
    # As it stands in a text file, with its line end.
    raw: str = ""


def cell_text(value: object) -> str:
    """The text of a cell or a JSON value, which may be a list of words."""
    if isinstance(value, list):
        return " ".join(str(word) for word in value if word is not None)
    is_missing = value is None or (isinstance(value, float) and math.isnan(value))
    return "" if is_missing else str(value)


def extent(cells: Sequence[Any]) -> int:
    """The number of cells, up to the last filled one."""
    return next((n for n in range(len(cells), 0, -1) if cell_text(cells[n - 1]).strip()), 0)


def guard_formula(text: str) -> str:
    """Text for a CSV cell, with an apostrophe before it if a spreadsheet would calculate it."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def unguard_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text, 1) else text


def too_many_cells(path: Path, line: int) -> FileError:
    problem = "more cells than the header has. Quote any cell that holds the separator."
    return FileError(path, line, problem)


class Delimited:
    """The rows of a CSV or TSV file, to be read once. The header shows the delimiter."""

    def __init__(
        self,
        path: Path,
        encoding: str | None,
        is_header: Callable[[Sequence[str]], bool],
        usual_delimiter: str = "\t",
    ) -> None:
        self.path, self._is_header = path, is_header
        lines = raw_lines(path, encoding)
        head: list[str] = []
        for line in lines:
            head.append(line)
            if (
                len(head) == _HEADER_LINES
                or sum(bool(each.strip()) for each in head) == HEADER_ROWS
                or any(self._fit([line], each)[0] > 1 for each in _DELIMITERS)
            ):
                break
        self.has_bom = bool(head) and head[0].startswith(BOM)
        head[:1] = [line.removeprefix(BOM) for line in head[:1]]
        self.delimiter = max(usual_delimiter + _DELIMITERS, key=lambda each: self._fit(head, each))
        # Whether quotation marks are text, as in most TSV files. Known from the first mark on.
        self.literal = any(line.startswith(_MADAR_HEADER) for line in head)
        self._lines = chain(head, lines)

    def _fit(self, head: Sequence[str], delimiter: str) -> tuple[int, int]:
        """The width of the header under a delimiter, and how well the other rows agree."""
        rows = [row for row in csv.reader(head, delimiter=delimiter, skipinitialspace=True) if row]
        width = max((len(row) for row in rows if self._is_header(row)), default=0)
        divided = sum(len(row) > 1 for row in rows)
        if width == 1:
            return width, -divided
        return width, divided if 2 * divided > len(rows) else 0

    def __iter__(self) -> Iterator[Row]:
        number = 1
        while line := next(self._lines, ""):
            if '"' in line and not self.literal:
                self._lines = chain([line], self._lines)
                if self.delimiter != "\t" or self._is_quoted():
                    yield from self._quoted_rows(number)
                    return
                self.literal = True
            else:
                cells = line.rstrip("\r\n").split(self.delimiter)
                yield Row(number, [cell.lstrip(" ") for cell in cells], line)
                number += 1

    def _is_quoted(self) -> bool:
        """Whether quotation marks enclose whole cells only, as a spreadsheet writes them."""
        sample, size = [], 0
        while size < _QUOTING_SAMPLE and (line := next(self._lines, "")):
            sample.append(line)
            size += len(line)
        self._lines = chain(sample, self._lines)
        rest = _QUOTED_CELL.sub("", "".join(sample))
        return '"' not in (rest if size < _QUOTING_SAMPLE else _OPEN_CELL.sub("", rest))

    def _quoted_rows(self, number: int) -> Iterator[Row]:
        taken: list[str] = []

        def lines() -> Iterator[str]:
            for line in self._lines:
                taken.append(line)
                yield line

        reader = csv.reader(lines(), delimiter=self.delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                yield Row(number, cells or [""], "".join(taken))
                number += len(taken)
                taken.clear()
        except csv.Error:
            problem = (
                'a quotation mark is out of place. Quote the whole cell, and double the " in it.'
            )
            raise FileError(self.path, number, problem) from None


class Workbook:
    """An xlsx file. A formula is read as the value that was last calculated."""

    def __init__(self, path: Path) -> None:
        import openpyxl  # Slow to import, and seldom needed.

        self.path = path
        self.content = sys.stdin.buffer.read() if path == STDIN else path.read_bytes()
        # These are about parts that openpyxl could not save again, and it saves nothing here.
        warnings.filterwarnings("ignore", module=r"openpyxl\.(reader|styles|worksheet\._reader)")
        with self._reading():
            book = openpyxl.load_workbook(io.BytesIO(self.content), read_only=True, data_only=True)
        self.sheets: list[Any] = book.worksheets
        self.stated_rows = {sheet.title: sheet.max_row or 0 for sheet in self.sheets}

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        # XML parsers raise kinds of SyntaxError.
        except (BadZipFile, zlib.error, LookupError, OSError, SyntaxError, TypeError, ValueError):
            problem = "this is no xlsx workbook. Save it again as xlsx, with no password."
            raise FileError(self.path, None, problem) from None

    def rows(self, sheet: Any) -> Iterator[Row]:
        # Some programs state a sheet's size wrongly.
        sheet.reset_dimensions()
        with self._reading():
            for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
                yield Row(number, [*map(_plain_value, values)])


def _plain_value(value: object) -> object:
    if isinstance(value, str):
        return _XLSX_ESCAPE.sub(lambda match: chr(int(match[1], 16)), value)
    # A workbook stores a date as its midnight.
    return value.date() if isinstance(value, datetime) and value.time() == time() else value


def first_filled(rows: Iterable[Row]) -> Iterator[Row]:
    """The rows among which a header may be, with their cells as text."""
    filled = (row for row in rows if extent(row.cells))
    for _, row in zip(range(HEADER_ROWS), filled):
        yield row._replace(cells=[cell_text(cell) for cell in row.cells])


def json_objects(path: Path, encoding: str | None) -> Iterator[tuple[int, dict | None, str]]:
    """Each line's number, its object or None if it is blank, and the line itself."""
    for number, line in enumerate(raw_lines(path, encoding), 1):
        line = line.removeprefix(BOM)
        if not line.strip():
            yield number, None, line
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise FileError(path, number, "not a JSON object. Write one whole object on each line.")
        yield number, record, line
