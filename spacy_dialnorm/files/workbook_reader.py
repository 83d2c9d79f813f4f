"""Reads xlsx workbooks. openpyxl is slow to import, so this module is imported on demand."""

import io
import re
import sys
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime, time
from pathlib import Path
from xml.etree.ElementTree import iterparse
from zipfile import BadZipFile

from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import column_index_from_string, get_column_letter
from openpyxl.xml.constants import SHARED_STRINGS

from ..errors import FileError
from .lines import STDIN, note
from .rows import Row

ROW = re.compile(r"<(\w+:|)row\b([^>]*?)(?:/>|>(.*?)</\1row>)", re.DOTALL)
REFERENCE = re.compile(r"""\br=["']([A-Z]*)(\d+)""")
_ROW_END = re.compile(r".*</(?:\w+:)?row>", re.DOTALL)
_CELL = re.compile(r"<(\w+:|)c\b([^>]*?)(?:/>|>.*?</\1c>)", re.DOTALL)
_FORMULA = re.compile(r"<(?:\w+:)?f\b")
_RESULT = re.compile(r"""<(?:\w+:)?v\b[^>/]*>([^<]+)|\bt=["'](?:inlineS|s)tr""")
_TO_CALCULATE = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)""")
_ESCAPES = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")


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
            for row in ROW.finditer(chunk):
                for column, cell in cells_of(row[3] or ""):
                    saved = _RESULT.search(cell[0])
                    if _FORMULA.search(cell[0]) and (not saved or saved[1] == self._no_result):
                        stated = REFERENCE.search(row[2])
                        name = get_column_letter(column) + (stated[2] if stated else "")
                        ranges.setdefault(column, [])[1:] = [name]
        return ", ".join(":".join(ranges[column]) for column in sorted(ranges))


def cells_of(row: str) -> Iterator[tuple[int, re.Match[str]]]:
    """The cells in the XML of a row, each with its column's number."""
    column = 0
    for cell in _CELL.finditer(row):
        stated = REFERENCE.search(cell[2])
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
