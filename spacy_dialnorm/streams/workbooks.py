"""Writes xlsx: a new workbook, or a copy of one with more columns.

openpyxl drops what it does not know when it saves a workbook, such as pictures, pivot charts and
the results of formulas. So the copy is made of the file's own parts, with cells added to the XML.
"""

import io
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO, Any, BinaryIO
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils import column_index_from_string, get_column_letter

from ..errors import DialnormError
from ..files.rows import Workbook, cell_text
from .layout import Layout

_LONGEST_CELL = 32_767
_WIDEST_COLUMN = 60
_MOST_ROWS = 1_048_576
# Spreadsheets keep 15 digits, which is too few for the ID of a tweet.
_LARGEST_INTEGER = 10**15 - 1
_NOT_XML = re.compile(r"[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x(?:00[01].|005F|FFF[EF])_)", re.I)
_ROW = re.compile(r"<(\w+:|)row\b([^>]*?)(?:/>|>(.*?)</\1row>)", re.DOTALL)
_ROW_END = re.compile(r".*</(?:\w+:)?row>", re.DOTALL)
_CELL = re.compile(r"<(\w+:|)c\b([^>]*?)(?:/>|>.*?</\1c>)", re.DOTALL)
_REFERENCE = re.compile(r"""\br=["']([A-Z]*)(\d+)""")
_STYLE = re.compile(r"""\ss=["']\d+["']""")
_SPANS = re.compile(r"""\sspans=["'][^"']*["']""")
_MERGED = re.compile(r"""<(?:\w+:)?mergeCell ref=["']\w+:([A-Z]+)(\d+)""")
_DATA_START = re.compile(r"(?:</(?:\w+:)?cols>\s*)?<(\w+:|)sheetData>")
_LAST_SIZED = re.compile(r"""<(?:\w+:)?col\b[^>]*\bmax=["'](\d+)""")
_RANGE = re.compile(
    r"""(<(?:\w+:)?(dimension|autoFilter) ref=["'])([A-Z]+\d+)(?::([A-Z]+)(\d+))?"""
)

# A row's number, and the values to add to it.
Addition = tuple[int, Sequence[Any]]


def _storable(text: str, row: int) -> str:
    if len(text) > _LONGEST_CELL:
        raise DialnormError(
            f"Row {row} needs a cell of more than {_LONGEST_CELL:,} characters, which xlsx does "
            "not allow. Write .csv or .jsonl."
        )
    text = text.encode("utf-8", "backslashreplace").decode()
    return _NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def write_workbook(stream: BinaryIO, rows: Iterable[Sequence[Any]]) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"
    rest = iter(rows)
    head = list(islice(rest, 50))
    for column, values in enumerate(zip(*head), 1):
        width = min(max(8, *(len(cell_text(value)) for value in values)) + 2, _WIDEST_COLUMN)
        sheet.column_dimensions[get_column_letter(column)].width = width

    def cell(value: Any, row: int) -> Any:
        if isinstance(value, int) and abs(value) > _LARGEST_INTEGER:
            value = str(value)
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, _storable(value, row))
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
    """Adds cells to the rows of one sheet, in the style of the text's column."""

    def __init__(self, book: Workbook, sheet: Any, layout: Layout, names: Sequence[str]) -> None:
        self._is_wide = names[0] == "normalized"
        self.part: str = sheet._worksheet_path
        self._text_column = layout.text + 1
        with ZipFile(io.BytesIO(book.content)) as archive, archive.open(self.part) as xml:
            self._width = max(_used_columns(xml, layout.header.line), default=0)
        self._columns = range(self._width + 1, self._width + 1 + len(names))

    def copy(self, xml: IO[bytes], copy: IO[bytes], additions: Iterator[Addition]) -> None:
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

        for index, chunk in enumerate(_whole_rows(xml)):
            chunk = self._with_width(chunk) if self._is_wide and not index else chunk
            copy.write(_RANGE.sub(self._widened, _ROW.sub(extend, chunk)).encode())

    def _with_width(self, head: str) -> str:
        """Gives the first new column room for a sentence, unless the sheet has sized it."""
        start, column = _DATA_START.search(head), self._columns[0]
        if not start or any(int(last) >= column for last in _LAST_SIZED.findall(head)):
            return head
        prefix = start[1]
        opening = "" if start[0].startswith("</") else f"<{prefix}cols>"
        size = (
            f'<{prefix}col min="{column}" max="{column}" width="{_WIDEST_COLUMN}" customWidth="1"/>'
        )
        data = f"</{prefix}cols><{prefix}sheetData>"
        return head[: start.start()] + opening + size + data + head[start.end() :]

    def _extended(self, row: re.Match[str], number: int, values: Sequence[Any]) -> str:
        prefix, content = row[1], row[3] or ""
        old = list(_cells(content))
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


def _used_columns(xml: IO[bytes], header: int) -> Iterator[int]:
    """Those of cells with any content, and of merged cells, which would hide ours."""
    for chunk in _whole_rows(xml):
        for row in _ROW.finditer(chunk):
            yield from (column for column, cell in _cells(row[3] or "") if cell[0].count("<") > 2)
        for column, last_row in _MERGED.findall(chunk):
            if int(last_row) >= header:
                yield column_index_from_string(column)


def _whole_rows(xml: IO[bytes]) -> Iterator[str]:
    """The XML of a sheet, in chunks that do not cut a row."""
    text, rest = io.TextIOWrapper(xml, "utf-8", newline=""), ""
    while chunk := text.read(max(1 << 18, len(rest))):
        rest += chunk
        if whole := _ROW_END.match(rest):
            yield whole[0]
            rest = rest[whole.end() :]
    yield rest


def _cells(row: str) -> Iterator[tuple[int, re.Match[str]]]:
    column = 0
    for cell in _CELL.finditer(row):
        stated = _REFERENCE.search(cell[2])
        column = column_index_from_string(stated[1]) if stated else column + 1
        yield column, cell


def copy_workbook(
    book: Workbook, stream: BinaryIO, sheets: Sequence[tuple[SheetExtension, Iterator[Addition]]]
) -> None:
    extended = {sheet.part for sheet, _ in sheets}
    with ZipFile(io.BytesIO(book.content)) as old, ZipFile(stream, "w", ZIP_DEFLATED) as new:
        for part in old.namelist():
            if part not in extended:
                with old.open(part) as content, new.open(part, "w") as copy:
                    shutil.copyfileobj(content, copy)
        for sheet, additions in sheets:
            with old.open(sheet.part) as content, new.open(sheet.part, "w") as copy:
                sheet.copy(content, copy, additions)
