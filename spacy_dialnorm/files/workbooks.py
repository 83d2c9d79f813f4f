"""The xlsx format. openpyxl is slow to import, so this module is imported on demand.

openpyxl drops what it does not know when it saves a workbook, such as pictures, pivot charts and
the results of formulas. So a copy is made of the file's own parts, with cells added to the XML.
"""

import io
import re
import shutil
import sys
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, time
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO
from xml.etree.ElementTree import iterparse
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.rich_text import CellRichText
from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import column_index_from_string, get_column_letter
from openpyxl.xml.constants import SHARED_STRINGS

from ..errors import DialnormError, FileError
from .headers import Layout
from .lines import STDIN, note
from .rows import Row, cell_text

_ROW = re.compile(r"<(\w+:|)row\b([^>]*?)(?:/>|>(.*?)</\1row>)", re.DOTALL)
_REFERENCE = re.compile(r"""\br=["']([A-Z]*)(\d+)""")
_ROW_END = re.compile(r".*</(?:\w+:)?row>", re.DOTALL)
_CELL = re.compile(r"<(\w+:|)c\b([^>]*?)(?:/>|>.*?</\1c>)", re.DOTALL)
_FORMULA = re.compile(r"<(?:\w+:)?f\b")
_RESULT = re.compile(r"""<(?:\w+:)?v\b[^>/]*>([^<]+)|\bt=["'](?:inlineS|s)tr""")
_TO_CALCULATE = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)""")
_ESCAPES = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")
# In units of UTF-16.
_LONGEST_CELL = 32_767
_WIDEST_COLUMN, _NARROW_COLUMN = 60, 14
_MOST_ROWS, _MOST_COLUMNS = 1_048_576, 16_384
# Spreadsheets keep 15 digits, which is too few for the ID of a tweet.
_LARGEST_INTEGER = 10**15 - 1
_NOT_XML = re.compile(r"[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_STYLE = re.compile(r"""\ss=["']\d+["']""")
_SPANS = re.compile(r"""\sspans=["'][^"']*["']""")
_MERGED = re.compile(r"""<(?:\w+:)?mergeCell ref=["']\w+:([A-Z]+)(\d+)""")
_COLUMNS = re.compile(r"(?:<(?:\w+:)?cols\b.*?)?<(\w+:|)sheetData>", re.DOTALL)
_COLUMN = re.compile(r"<(?:\w+:)?col\b([^>]*?)/?>")
_BOUND = re.compile(r"""\s(min|max)=["'](\d+)["']""")
_RANGE = re.compile(
    r"""(<(?:\w+:)?(dimension|autoFilter) ref=["'])([A-Z]+\d+)(?::([A-Z]+)(\d+))?"""
)

# A row's number, and the values to add to it.
Addition = tuple[int, Sequence[Any]]


class _Reader(ExcelReader):
    def read_strings(self) -> None:
        """As in openpyxl, which would undo some of the escapes, and so make others ambiguous."""
        if part := self.package.find(SHARED_STRINGS):
            for _, node in iterparse(self.archive.open(part.PartName[1:])):
                if node.tag.endswith("}si"):
                    self.shared_strings.append(Text.from_tree(node).content)  # type: ignore
                    node.clear()


class Workbook:
    """An xlsx file. A formula is read as the value that was last calculated."""

    def __init__(self, path: Path) -> None:
        self.path = path
        content = sys.stdin.buffer.read() if path == STDIN else path.read_bytes()
        with self._reading():
            reader = _Reader(io.BytesIO(content), read_only=True, data_only=True)
            reader.read()
            self.archive, self._book = reader.archive, reader.wb
            parts = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
            # By each sheet's name: its file in the archive, and the rows that it claims to have.
            self.parts = {sheet.title: parts[sheet.title] for sheet in self._book.worksheets}
            self.stated_rows = {sheet.title: sheet.max_row or 0 for sheet in self._book.worksheets}
            main_part = self.archive.read(reader.parser.workbook_part_name)
        # A program that calculates nothing saves 0 for each result, and asks for a calculation.
        self._no_result = "0" if _TO_CALCULATE.search(main_part) else ""

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        # XML parsers raise kinds of SyntaxError.
        except (BadZipFile, zlib.error, LookupError, OSError, SyntaxError, TypeError, ValueError):
            problem = "this is no xlsx workbook. Save it again as xlsx, with no password."
            raise FileError(self.path, None, problem) from None

    def rows(self, sheet: str) -> Iterator[Row]:
        # Some programs state a sheet's size wrongly.
        self._book[sheet].reset_dimensions()  # type: ignore[attr-defined]
        with self._reading():
            for number, values in enumerate(self._book[sheet].iter_rows(values_only=True), 1):
                yield Row(number, [*map(_plain_value, values)])

    def size(self, sheet: str) -> int:
        return self.archive.getinfo(self.parts[sheet]).file_size

    def xml(self, sheet: str) -> Iterator[str]:
        """The XML of a sheet, in chunks that do not cut a row."""
        text, rest = io.TextIOWrapper(self.archive.open(self.parts[sheet]), "utf-8", newline=""), ""
        with self._reading():
            while chunk := text.read(max(1 << 18, len(rest))):
                rest += chunk
                if whole := _ROW_END.match(rest):
                    yield whole[0]
                    rest = rest[whole.end() :]
        yield rest

    def name_unread(self, read: Collection[str], reason: str) -> None:
        """Name the filled sheets that are not among those `read`, and formulas with no result."""
        for sheet in self.parts:
            if sheet not in read:
                if any(any(row.cells) for row in self.rows(sheet)):
                    note(f"Skipped the sheet '{sheet}' of {self.path}: {reason}")
            elif cells := self._uncalculated(sheet):
                note(
                    f"Skipped formulas with no saved result in the sheet '{sheet}' of {self.path}: "
                    f"{cells}. Open and save it in a spreadsheet program to calculate them."
                )

    def _uncalculated(self, sheet: str) -> str:
        """For each column that has such formulas, the range from its first to its last."""
        ranges: dict[int, list[str]] = {}
        for chunk in filter(_FORMULA.search, self.xml(sheet)):
            for row in _ROW.finditer(chunk):
                for column, cell in _cells_of(row[3] or ""):
                    saved = _RESULT.search(cell[0])
                    if _FORMULA.search(cell[0]) and (not saved or saved[1] == self._no_result):
                        stated = _REFERENCE.search(row[2])
                        name = get_column_letter(column) + (stated[2] if stated else "")
                        ranges.setdefault(column, [])[1:] = [name]
        return ", ".join(":".join(ranges[column]) for column in sorted(ranges))


def _cells_of(row: str) -> Iterator[tuple[int, re.Match[str]]]:
    """The cells in the XML of a row, each with its column's number."""
    column = 0
    for cell in _CELL.finditer(row):
        stated = _REFERENCE.search(cell[2])
        column = column_index_from_string(stated[1]) if stated else column + 1
        yield column, cell


def _unescaped(run: re.Match[str]) -> str:
    """Each escape is a unit of UTF-16."""
    return bytes.fromhex(re.sub("[_x]", "", run[0])).decode("utf-16-be", "replace")


def _plain_value(value: object) -> object:
    if isinstance(value, str):
        return _ESCAPES.sub(_unescaped, value)
    # A workbook stores a date as its midnight.
    return value.date() if isinstance(value, datetime) and value.time() == time() else value


def _storable(text: str, row: int) -> str:
    text = text.encode("utf-8", "backslashreplace").decode()
    if len(text.encode("utf-16-le")) > 2 * _LONGEST_CELL:
        raise DialnormError(
            f"Row {row} needs a cell of more than {_LONGEST_CELL:,} characters, which xlsx does "
            "not allow. An emoji counts twice. Write .csv or .jsonl."
        )
    return _NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def write_workbook(stream: BinaryIO, rows: Iterable[Sequence[Any]]) -> None:
    """Write a new workbook, whose first row is its header."""
    rest = iter(rows)
    head = list(islice(rest, 50))
    if len(head[0]) > _MOST_COLUMNS:
        raise DialnormError(f"xlsx allows {_MOST_COLUMNS:,} columns. Write .csv or .jsonl.")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"
    for column, values in enumerate(zip(*head), 1):
        width = min(max(8, *(len(cell_text(value)) for value in values)) + 2, _WIDEST_COLUMN)
        sheet.column_dimensions[get_column_letter(column)].width = width

    def cell(value: Any, row: int) -> Any:
        if isinstance(value, int) and abs(value) > _LARGEST_INTEGER:
            value = str(value)
        if not isinstance(value, str):
            return value
        # openpyxl cuts plain text at the limit, even where only its escapes exceed it.
        stored: Any = _storable(value, row)
        stored = CellRichText(stored) if stored[_LONGEST_CELL:] else stored
        text = WriteOnlyCell(sheet, stored)
        text.data_type = "s"
        return text if value else None

    try:
        for number, row in enumerate(chain(head, rest), 1):
            if number > _MOST_ROWS:
                raise DialnormError(f"xlsx allows {_MOST_ROWS:,} rows. Write .csv or .jsonl.")
            sheet.append([cell(value, number) for value in row])
    finally:
        # Also after an error: only this removes openpyxl's temporary file.
        book.save(stream)


class SheetExtension:
    """Adds columns to one sheet, in the style of the text's column.

    names: those of the new columns.
    """

    def __init__(self, book: Workbook, layout: Layout, names: Sequence[str]) -> None:
        self._book, self._sheet, self._names = book, layout.table.sheet, names
        self.part, self._text_column = book.parts[self._sheet], layout.text + 1
        self._width = max(_used_columns(book.xml(self._sheet), layout.table.header.line), default=0)
        self._columns = range(self._width + 1, self._width + 1 + len(names))
        if self._columns[-1] > _MOST_COLUMNS:
            problem = (
                f"the sheet '{self._sheet}' is filled up to column {get_column_letter(self._width)}"
                ", and has no room for more. Clear that column, or write .csv or .jsonl."
            )
            raise FileError(book.path, None, problem)

    def xml(self, additions: Iterator[Addition]) -> Iterator[str]:
        """The sheet's XML with the new cells, which must come in the order of their rows."""
        number = 0
        coming = next(additions, None)

        def extend(row: re.Match[str]) -> str:
            nonlocal number, coming
            stated = _REFERENCE.search(row[2])
            number = int(stated[2]) if stated else number + 1
            while coming and coming[0] < number:
                coming = next(additions, None)
            return (
                self._extended(row, number, coming[1]) if coming and coming[0] == number else row[0]
            )

        for index, chunk in enumerate(self._book.xml(self._sheet)):
            chunk = chunk if index else _COLUMNS.sub(self._with_own_columns, chunk, 1)
            yield _RANGE.sub(self._widened, _ROW.sub(extend, chunk))

    def _with_own_columns(self, old: re.Match[str]) -> str:
        """Gives the new columns a width, in place of any settings that would hide them."""
        ranges = [
            (at, at, f' width="{_WIDEST_COLUMN if wide else _NARROW_COLUMN}" customWidth="1"')
            for at, wide in zip(self._columns, map("normalized".__eq__, self._names))
        ]
        for settings in _COLUMN.findall(old[0]):
            bounds = {name: int(value) for name, value in _BOUND.findall(settings)}
            first, last, rest = bounds["min"], bounds["max"], _BOUND.sub("", settings)
            ranges.append((first, min(last, self._width), rest))
            ranges.append((max(first, self._columns.stop), last, rest))
        tag = old[1] + "col"
        columns = (f'<{tag} min="{a}" max="{b}"{rest}/>' for a, b, rest in sorted(ranges) if a <= b)
        return f"<{tag}s>{''.join(columns)}</{tag}s><{old[1]}sheetData>"

    def _extended(self, row: re.Match[str], number: int, values: Sequence[Any]) -> str:
        prefix, content = row[1], row[3] or ""
        old = list(_cells_of(content))
        cells = {column: cell[0] for column, cell in old}
        text_cell = next((cell[2] for column, cell in old if column == self._text_column), "")
        style = "".join(_STYLE.findall(text_cell))
        for column, value in zip(self._columns, values):
            start = f'<{prefix}c r="{get_column_letter(column)}{number}"'
            if isinstance(value, float):
                cells[column] = f"{start}><{prefix}v>{value}</{prefix}v></{prefix}c>"
            elif value:
                cells[column] = (
                    f'{start}{style} t="inlineStr"><{prefix}is><{prefix}t xml:space="preserve">'
                    f"{escape(_storable(value, number))}</{prefix}t></{prefix}is></{prefix}c>"
                )
        ordered = "".join(cells[column] for column in sorted(cells))
        rest = content[old[-1][1].end() :] if old else content
        return f"<{prefix}row{_SPANS.sub('', row[2])}>{ordered}{rest}</{prefix}row>"

    def _widened(self, match: re.Match[str]) -> str:
        """The sheet's size takes in the new columns. So does its filter, or sorting would part
        them from their rows."""
        start, kind, first, column, row = match.groups()
        last = column_index_from_string(column) if column else 1
        if last >= self._columns[-1] or (kind == "autoFilter" and last < self._width):
            return match[0]
        return f"{start}{first}:{get_column_letter(self._columns[-1])}{row or 1}"


def _used_columns(xml: Iterable[str], header: int) -> Iterator[int]:
    """Those of cells with any content, and of merged cells, which would hide ours."""
    for chunk in xml:
        for row in _ROW.finditer(chunk):
            yield from (at for at, cell in _cells_of(row[3] or "") if cell[0].count("<") > 2)
        for column, last_row in _MERGED.findall(chunk):
            if int(last_row) >= header:
                yield column_index_from_string(column)


def copy_workbook(book: Workbook, stream: BinaryIO, changed: dict[str, Iterator[str]]) -> None:
    """Write a copy in which some parts have other XML. That is read last, and in order."""
    with ZipFile(stream, "w", ZIP_DEFLATED) as new:
        for part in book.archive.namelist():
            if part not in changed:
                with book.archive.open(part) as content, new.open(part, "w") as copy:
                    shutil.copyfileobj(content, copy)
        for part, xml in changed.items():
            with new.open(part, "w") as copy:
                copy.writelines(map(str.encode, xml))
