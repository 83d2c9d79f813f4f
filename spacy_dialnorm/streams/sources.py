"""The texts of an input file or folder, each with the rest of its row."""

import re
import sys
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, tee
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import FileError
from ..files.lines import BOM, STDIN, raw_lines
from ..files.paths import files_to_read
from ..files.rows import (
    Delimited,
    Row,
    Workbook,
    cell_text,
    extent,
    json_objects,
    too_many_cells,
)
from .formats import DELIMITERS, INPUT_SUFFIXES, InputFormat, input_format
from .layout import Layout, MissingColumn, Wanted, column_names, find_layout

_SURROGATE = re.compile("[\ud800-\udfff]")
# A key that none of the first so many lines has is taken for a mistake.
_KEYLESS_LINES = 1000


class Record(NamedTuple):
    """A line or a row."""

    path: Path
    line: int
    text: str
    dialect: str | None
    # All of its values, by column.
    fields: dict[str, Any]
    # As it stands in the file, with its line end. For a workbook, the name of its sheet.
    raw: str


class Reading(NamedTuple):
    """How the user wants files to be read."""

    column: str | None = None
    dialect_column: str | None = None
    encoding: str = "utf-8"
    format: InputFormat | None = None

    @property
    def wanted(self) -> Wanted:
        return Wanted(self.column, self.dialect_column)


class Source:
    """Plain text, and the base of the other sources. Its records can be read once."""

    format: InputFormat = "text"
    # The keys of every record's fields, or None if they can differ.
    columns: Sequence[str] | None = ("text",)
    # The name of the text's column, if the file has several.
    text_column: str | None = None

    def __init__(self, path: Path, reading: Reading) -> None:
        self.path, self.reading = path, reading

    def __iter__(self) -> Iterator[Record]:
        for number, line in enumerate(raw_lines(self.path, self.reading.encoding), 1):
            text = line.removeprefix(BOM).rstrip("\r\n")
            yield Record(self.path, number, text, None, {"text": text}, line)

    def _from_row(self, row: Row, layout: Layout, names: Sequence[str], raw: str) -> Record:
        text, dialect = (
            cell_text(row.cells[place]) if place is not None and place < len(row.cells) else ""
            for place in (layout.text, layout.dialect)
        )
        fields = dict(zip(names, row.cells))
        return Record(self.path, row.line, text, dialect.strip() or None, fields, raw)


class DelimitedSource(Source):
    columns: Sequence[str]

    def __init__(self, path: Path, reading: Reading, format: InputFormat) -> None:
        super().__init__(path, reading)
        self.format = format
        self.table = Delimited(path, reading.encoding, reading.wanted.is_header, DELIMITERS[format])
        self._rows, head = tee(self.table)
        self.layout = find_layout(path, head, reading.wanted)
        header = self.layout.header
        self.columns = column_names(header.cells, len(header.cells))
        self.text_column = self.columns[self.layout.text]
        self.titles: list[str] = []
        while header.line and (row := next(self._rows)).line < header.line:
            self.titles.append(row.raw)

    def __iter__(self) -> Iterator[Record]:
        width = len(self.columns)
        for row in self._rows:
            raw = row.raw
            if len(row.cells) != width and raw.strip():
                if extent(row.cells) > width:
                    raise too_many_cells(self.path, row.line)
                raw = _with_width(row, width, self.table.delimiter)
            yield self._from_row(row, self.layout, self.columns, raw)


def _with_width(row: Row, width: int, delimiter: str) -> str:
    """A row's text, with empty cells added to its end or taken from it."""
    content = row.raw.rstrip("\r\n")
    end, missing = row.raw[len(content) :], width - len(row.cells)
    return content.rsplit(delimiter, max(-missing, 0))[0] + delimiter * missing + end


class WorkbookSource(Source):
    """Reads every sheet that has the column, or if none has a header, the first."""

    format = "xlsx"
    columns = None

    def __init__(self, path: Path, reading: Reading) -> None:
        super().__init__(path, reading)
        self.book = Workbook(path)
        sheets, errors = [], []
        for sheet in self.book.sheets:
            try:
                sheets.append((sheet, find_layout(path, self.book.rows(sheet), reading.wanted)))
            except MissingColumn as error:
                errors.append(error)
        if not sheets:
            raise next((error for error in errors if error.line), errors[0])
        self.sheets = [each for each in sheets if each[1].header.line] or sheets[:1]
        layout = self.sheets[0][1]
        self.text_column = layout.header.cells[layout.text]

    def __iter__(self) -> Iterator[Record]:
        for sheet, layout in self.sheets:
            header, last = layout.header, layout.header.line
            names: list[str] = []
            for row in self.book.rows(sheet):
                if row.line > last and (width := extent(row.cells)):
                    if width > len(names):
                        names = column_names(header.cells, max(width, extent(header.cells)))
                    # Empty rows count only between filled ones.
                    blank = (Row(line, []) for line in range(last + 1, row.line))
                    for each in chain(blank, [row]):
                        padded = each._replace(cells=[*each.cells, *[None] * len(names)])
                        yield self._from_row(padded, layout, names, sheet.title)
                    last = row.line


class JsonSource(Source):
    """An object that lacks the text's key has no text. It is an error if all do."""

    format = "jsonl"
    columns = None

    def __iter__(self) -> Iterator[Record]:
        wanted = self.reading.wanted

        @lru_cache(maxsize=256)
        def keys_among(names: tuple[str, ...]) -> list[str | None]:
            places = wanted.text_place(names), wanted.dialect_place(names)
            return [None if at is None or at >= len(names) else names[at] for at in places]

        first: Row | None = None
        has_dialects = False
        for number, fields, line in json_objects(self.path, self.reading.encoding):
            fields = fields or {}
            first = first or (Row(number, list(fields)) if fields else None)
            text_key, dialect_key = keys_among(tuple(fields))
            self.text_column = self.text_column or text_key
            has_dialects |= dialect_key is not None
            if first and number == first.line + _KEYLESS_LINES:
                self._check_keys(first, has_dialects)
            text, dialect = (fields.get(key) for key in (text_key, dialect_key))
            if isinstance(text, dict):
                problem = f"'{text_key}' holds an object. Give --column a key that holds text."
                raise FileError(self.path, number, problem)
            # Text that was cut inside an emoji has half of a surrogate pair.
            text = _SURROGATE.sub("\ufffd", cell_text(text))
            yield Record(self.path, number, text, cell_text(dialect).strip() or None, fields, line)
        if first:
            self._check_keys(first, has_dialects)

    def _check_keys(self, first: Row, has_dialects: bool) -> None:
        if self.text_column is None:
            raise self.reading.wanted.missing(self.path, first.line, first.cells)
        if self.reading.dialect_column and not has_dialects:
            raise self.reading.wanted.missing_dialect(self.path, first.line, first.cells)


class FolderSource(Source):
    """All the texts of a folder as one table, which says where each is from."""

    columns = ("file", "line", "text")

    def __init__(self, path: Path, reading: Reading) -> None:
        super().__init__(path, reading)
        self.files = folder_files(path, reading)

    def __iter__(self) -> Iterator[Record]:
        for file in self.files:
            name = file.relative_to(self.path).as_posix()
            try:
                for record in open_file(file, self.reading):
                    fields = {"file": name, "line": record.line, "text": record.text}
                    yield record._replace(fields=fields, raw="\n")
            except MissingColumn as error:
                skip_table(error, self.reading)


def skip_table(error: MissingColumn, reading: Reading) -> None:
    """Among texts, a table with none is likely a list of speakers."""
    if reading.column:
        raise error
    print(f"Skipped {error}", file=sys.stderr)


def folder_files(folder: Path, reading: Reading, without: Path | None = None) -> list[Path]:
    """The files to read, but for those in the subfolder `without`."""
    files = files_to_read(folder, None if reading.format else INPUT_SUFFIXES, without)
    if not files:
        raise FileError(folder, None, "no files to read. Name their format with --input-format.")
    return files


def open_file(path: Path, reading: Reading) -> Source:
    format = reading.format or input_format(path)
    if format in DELIMITERS:
        return DelimitedSource(path, reading, format)
    return {"text": Source, "xlsx": WorkbookSource, "jsonl": JsonSource}[format](path, reading)


def open_source(path: Path, reading: Reading) -> Source:
    """A file, a folder or standard input."""
    if path != STDIN and path.is_dir():
        return FolderSource(path, reading)
    source = open_file(path, reading)
    if source.format == "text" and (reading.column or reading.dialect_column):
        problem = "plain text has no columns. If this is a table, give its --input-format."
        raise FileError(path, None, problem)
    return source


def read_texts(
    path: Path,
    column: str | None = None,
    encoding: str = "utf-8",
    dialect_column: str | None = None,
) -> Iterator[Record]:
    """Every line or row of any input, blank ones too."""
    return iter(open_source(path, Reading(column, dialect_column, encoding)))
