"""Streams the rows of CSV, TSV and JSON Lines files."""

import csv
import json
import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import regex

from ..errors import FileError
from ..text.arabic import MADAR_HEADER
from .lines import BOM, raw_lines, too_long

# A header is looked for among this many filled rows.
HEADER_ROWS = 30
_HEADER_LINES = 500
_DELIMITERS = ";\t,|"
# How far past its first quotation mark a TSV file is read to see how it uses them.
_QUOTING_SAMPLE = 4_000_000
_QUOTED_CELL = regex.compile(r'(?<![^\t\r\n]) *"(?:[^"]++|"")*+"(?![^\t\r\n])')
_OPEN_CELL = regex.compile(r'(?<![^\t\r\n])"[^"]*+(?:""[^"]*+)*+\Z')
_FORMULA = re.compile(r'[\s"]*[=+\-@]|[\t\r]')
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")


class Row(NamedTuple):
    """The cells of a row, and the number of its first line."""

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
    """The inverse of `guard_formula`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text, 1) else text


class Delimited:
    """The rows of a CSV or TSV file, to be read once. The header shows the delimiter.

    is_header: whether some cells are the header that the caller looks for.
    usual_delimiter: the one to take where no other fits better.
    """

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
        self.literal = any(line.startswith(MADAR_HEADER) for line in head)
        self._lines = chain(head, lines)

    def _fit(self, head: Sequence[str], delimiter: str) -> tuple[int, int]:
        """The width of the header under a delimiter, and how well the other rows agree."""
        rows: list[list[str]] = []
        # An overlong cell ends the sample. It is reported when its row is read.
        with suppress(csv.Error):
            rows += filter(None, csv.reader(head, delimiter=delimiter, skipinitialspace=True))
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
        except csv.Error as error:
            if "field limit" in str(error):
                raise too_long(self.path, number, csv.field_size_limit()) from None
            problem = (
                'a quotation mark is out of place. Quote the whole cell, and double the " in it.'
            )
            raise FileError(self.path, number, problem) from None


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
