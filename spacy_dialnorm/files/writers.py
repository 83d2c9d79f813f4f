"""Writes each record beside its results. A table that keeps its format keeps its bytes."""

import codecs
import json
import os
import pickle
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO

from .headers import free_names
from .lines import BOM, split_end
from .records import DelimitedSource, JsonSource, Record, Source, WorkbookSource
from .rows import Row, cell_text, guard_formula

# Each record, with a value for each of the results' names.
Annotated = Iterator[tuple[Record, list[Any]]]

_LINE_BREAK = re.compile(r"\r\n?|\n")


def encode(text: str) -> bytes:
    """UTF-8. Half of a surrogate pair, which JSON can hold, gets JSON's own escape."""
    return text.encode("utf-8", "backslashreplace")


def _csv_cell(value: object, delimiter: str, quotes: bool = True) -> str:
    text = guard_formula(value) if isinstance(value, str) else cell_text(value)
    # A spreadsheet may cut at another delimiter than ours, and find a formula after it.
    marks = f'{delimiter}"\r\n' + (",;\t" if delimiter != "\t" else "")
    if quotes and (text.startswith(" ") or any(mark in text for mark in marks)):
        return '"' + text.replace('"', '""') + '"'
    return text


def write_rows(
    stream: BinaryIO, rows: Iterable[Sequence[Any]], delimiter: str | None, to_file: bool = True
) -> None:
    """Write a new table, in which text is never taken for a formula.

    delimiter: None for a workbook.
    to_file: if so, CSV starts with the mark by which Excel knows UTF-8.
    """
    flat = ([_dumps(v) if isinstance(v, dict | list) else v for v in row] for row in rows)
    if delimiter is None:
        from .workbooks import write_workbook

        return write_workbook(stream, flat)
    stream.write(encode(BOM * (to_file and delimiter == ",")))
    for row in flat:
        stream.write(encode(delimiter.join(_csv_cell(value, delimiter) for value in row) + "\n"))


@dataclass
class Writer:
    """Writes the records of a source to a stream, with a method for each kind of format.

    names: those of the results.
    to_file: the output is no stream for another program.
    """

    source: Source
    names: Sequence[str]
    stream: BinaryIO
    to_file: bool

    def table(self, annotated: Annotated, delimiter: str | None) -> None:
        """CSV or TSV, or with no delimiter, a workbook."""
        if isinstance(self.source, DelimitedSource) and self.source.usual_delimiter == delimiter:
            self._extend_delimited(self.source, annotated)
        elif isinstance(self.source, WorkbookSource) and delimiter is None:
            self._extend_workbook(self.source, annotated)
        else:
            write_rows(self.stream, self._rows(annotated), delimiter, self.to_file)

    def _put(self, text: str) -> None:
        self.stream.write(encode(text))

    def text(self, annotated: Annotated) -> None:
        """A line for each record: its first result, or with scores, all as JSON."""
        keeps_marks = self.to_file and type(self.source) is Source
        for record, values in annotated:
            if "scores" in self.names:
                text = _dumps(dict(zip(self.names, values)))
            else:
                text = "-" if values[0] is None else _LINE_BREAK.sub(" ", values[0])
            if keeps_marks:
                # A label is for programs, which a byte order mark would trip.
                bom = BOM * (record.raw.startswith(BOM) and "normalized" in self.names)
                self._put(bom + text + (split_end(record.raw)[1] or os.linesep))
            else:
                self._put(text + os.linesep)

    def json_lines(self, annotated: Annotated) -> None:
        """An object for each record: its fields, then its results."""
        is_json = isinstance(self.source, JsonSource)
        names: list[str] = []
        for record, values in annotated:
            if is_json and not record.raw.strip():
                self._put(record.raw)
                continue
            names = names or free_names(self.names, self.source.columns or record.fields)
            is_taken = not record.fields.keys().isdisjoint(names)
            added = dict(zip(free_names(names, record.fields) if is_taken else names, values))
            if is_json and record.fields:
                # The line stays as it is, so that no number is rounded or respelled.
                end = split_end(record.raw)[1] or "\n"
                self._put(f"{record.raw.rstrip()[:-1].rstrip()}, {_dumps(added)[1:]}{end}")
            else:
                self._put(_dumps(record.fields | added) + "\n")

    def _extend_delimited(self, source: DelimitedSource, annotated: Annotated) -> None:
        file, header = source.file, source.layout.table.header
        # Excel took the file in its own encoding. It needs the mark to take this one as UTF-8.
        recoded = not codecs.lookup(source.reading.encoding).name.startswith("utf-8")
        self._put(BOM * (file.has_bom or recoded))
        self._put("".join(row.raw for row in source.layout.table.titles))

        def extend(raw: str, values: Sequence[Any]) -> None:
            content, end = split_end(raw)
            cells = (_csv_cell(value, file.delimiter, not file.literal) for value in values)
            self._put(file.delimiter.join([content, *cells]) + end if content.strip(" ") else raw)

        if header.line:
            extend(header.raw, free_names(self.names, header.cells))
        for record, values in annotated:
            extend(record.raw, values)

    def _extend_workbook(self, source: WorkbookSource, annotated: Annotated) -> None:
        from .workbooks import Addition, SheetExtension, copy_workbook

        coming = next(annotated, None)

        def additions(title: str, header: Row) -> Iterator[Addition]:
            nonlocal coming
            yield header.line, free_names(self.names, header.cells)
            while coming and coming[0].raw == title:
                addition, coming = (coming[0].line, coming[1]), next(annotated, None)
                yield addition

        changed = {}
        for layout in source.layouts:
            sheet = SheetExtension(source.book, layout, self.names)
            changed[sheet.part] = sheet.xml(additions(layout.table.sheet, layout.table.header))
        copy_workbook(source.book, self.stream, changed)

    def _rows(self, annotated: Annotated) -> Iterator[Sequence[Any]]:
        columns = dict.fromkeys(self.source.columns or ())
        rows: Iterable[Any] = ((record.fields, values) for record, values in annotated)
        with tempfile.TemporaryFile() as spool:
            if not columns:
                # The header is known only after the last record, so the rows wait on disk.
                count = 0
                for row in rows:
                    columns |= dict.fromkeys(row[0])
                    pickle.dump(row, spool)
                    count += 1
                spool.seek(0)
                rows = (pickle.load(spool) for _ in range(count))
            yield [*columns, *free_names(self.names, columns)]
            yield from ([*map(fields.get, columns), *values] for fields, values in rows)


def _dumps(value: object) -> str:
    # A workbook's dates and times are written as text.
    return json.dumps(value, ensure_ascii=False, default=str)
