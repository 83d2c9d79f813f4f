"""Writes xlsx: a new workbook, or a copy of one with more columns.

openpyxl drops what it does not know when it saves a workbook, such as pictures, pivot charts and
the results of formulas. So the copy is made of the file's own parts, with cells added to the XML.
"""

import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, BinaryIO
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils import column_index_from_string, get_column_letter

from ..errors import DialnormError, FileError
from .rows import cell_text
from .text_column import Layout
from .workbook_reader import REFERENCE, ROW, Workbook, cells_of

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
            stated = REFERENCE.search(row[2])
            number = int(stated[2]) if stated else number + 1
            while coming and coming[0] < number:
                coming = next(additions, None)
            return (
                self._extended(row, number, coming[1]) if coming and coming[0] == number else row[0]
            )

        for index, chunk in enumerate(self._book.xml(self._sheet)):
            chunk = chunk if index else _COLUMNS.sub(self._with_own_columns, chunk, 1)
            yield _RANGE.sub(self._widened, ROW.sub(extend, chunk))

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
        old = list(cells_of(content))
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
        for row in ROW.finditer(chunk):
            yield from (at for at, cell in cells_of(row[3] or "") if cell[0].count("<") > 2)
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
