"""The texts of an input file, each with the rest of its row."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import FileError
from .headers import (
    VAGUE_NAMES,
    Layout,
    MissingColumn,
    Reading,
    column_names,
    find_layout,
    plain_name,
)
from .lines import BOM, STDIN, raw_lines
from .rows import Delimited, Row, cell_text, extent, json_objects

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


class Source:
    """Plain text, and the base of the other sources. Its records can be read once."""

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

    def estimate_length(self) -> int | None:
        """Roughly how many records there are, if that is quick to tell."""
        if self.path == STDIN or not self.path.is_file():
            return None
        with self.path.open("rb") as file:
            return sum(block.count(b"\n") for block in iter(partial(file.read, 1 << 20), b""))

    def _from_row(self, row: Row, layout: Layout, names: Sequence[str], raw: str) -> Record:
        text, dialect = (
            cell_text(row.cells[place]) if place is not None and place < len(row.cells) else ""
            for place in (layout.text, layout.dialect)
        )
        fields = dict(zip(names, row.cells))
        return Record(self.path, row.line, text, dialect.strip() or None, fields, raw)


class DelimitedSource(Source):
    """A CSV or TSV file. `usual_delimiter` is that of its format, which it need not have."""

    columns: Sequence[str]

    def __init__(self, path: Path, reading: Reading, usual_delimiter: str) -> None:
        super().__init__(path, reading)
        self.usual_delimiter = usual_delimiter
        self.file = Delimited(path, reading.encoding, reading.is_header, usual_delimiter)
        self.layout = find_layout(reading.table(path, self.file), reading)
        self.columns = column_names(self.layout.names, len(self.layout.names))
        self.text_column = self.columns[self.layout.text]

    def __iter__(self) -> Iterator[Record]:
        width = len(self.columns)
        for row in self.layout.table:
            raw = row.raw
            if len(row.cells) != width and raw.strip():
                self.layout.table.check_width(row, width)
                raw = _with_width(row, width, self.file.delimiter)
            yield self._from_row(row, self.layout, self.columns, raw)


def _with_width(row: Row, width: int, delimiter: str) -> str:
    """A row's text, with empty cells added to its end or taken from it."""
    content = row.raw.rstrip("\r\n")
    end, missing = row.raw[len(content) :], width - len(row.cells)
    return content.rsplit(delimiter, max(-missing, 0))[0] + delimiter * missing + end


class WorkbookSource(Source):
    """Reads every sheet that has the column, or if none has a header, the first."""

    columns = None

    def __init__(self, path: Path, reading: Reading) -> None:
        from .workbooks import Workbook

        super().__init__(path, reading)
        book = self.book = Workbook(path)
        found, errors = [], {}
        for sheet in book.parts:
            try:
                found.append(find_layout(reading.table(path, book.rows(sheet), sheet), reading))
            except MissingColumn as error:
                errors[sheet] = error
        vague = [each for each in found if plain_name(each.names[each.text]) in VAGUE_NAMES]
        largest = max(book.parts, key=book.size)
        if not reading.text and (len(vague) < len(found) or largest in errors):
            found = [each for each in found if each not in vague]
        if not found:
            raise errors[max(errors, key=book.size)]
        self.layouts = [each for each in found if each.table.header.line] or found[:1]
        self.text_column = self.layouts[0].names[self.layouts[0].text]
        reason = "no column of text was found in it. To read it, give --column its column's name."
        book.name_unread([each.table.sheet for each in self.layouts], reason)

    def estimate_length(self) -> int | None:
        return sum(self.book.stated_rows[each.table.sheet] for each in self.layouts) or None

    def __iter__(self) -> Iterator[Record]:
        for layout in self.layouts:
            header, last = layout.table.header, layout.table.header.line
            names: list[str] = []
            for row in layout.table:
                if width := extent(row.cells):
                    if width > len(names):
                        names = column_names(header.cells, max(width, extent(header.cells)))
                    # Empty rows count only between filled ones.
                    blank = (Row(line, []) for line in range(last + 1, row.line))
                    for each in chain(blank, [row]):
                        padded = each._replace(cells=[*each.cells, *[None] * len(names)])
                        yield self._from_row(padded, layout, names, layout.table.sheet)
                    last = row.line


class JsonSource(Source):
    """JSON Lines. An object that lacks the text's key has no text. It is an error if all do."""

    columns = None

    def __iter__(self) -> Iterator[Record]:
        @lru_cache(maxsize=256)
        def keys_among(names: tuple[str, ...]) -> list[str | None]:
            places = self.reading.text_place(names), self.reading.dialect_place(names)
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
            raise self.reading.missing(self.path, first.line, first.cells)
        if self.reading.dialect and not has_dialects:
            raise self.reading.missing_dialect(self.path, first.line, first.cells)
