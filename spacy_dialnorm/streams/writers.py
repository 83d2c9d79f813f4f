"""Writes each record beside its results. A table that keeps its format keeps its bytes."""

import codecs
import json
import os
import pickle
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, BinaryIO

from ..files.lines import BOM, split_end
from ..files.rows import Row
from .formats import OutputFormat
from .layout import free_names
from .sources import DelimitedSource, JsonSource, Record, Source, WorkbookSource
from .tables import csv_cell, encode, write_rows
from .workers import Batch

Annotated = Iterator[tuple[Record, list[Any]]]

_LINE_BREAK = re.compile(r"\r\n?|\n")


class Writer:
    """names: those of the results. to_file: the output is no stream for another program."""

    def __init__(
        self, source: Source, names: Sequence[str], stream: BinaryIO, to_file: bool
    ) -> None:
        self._source, self._names, self._stream, self._to_file = source, names, stream, to_file

    def write(self, format: OutputFormat, batches: Iterable[Batch]) -> None:
        source = self._source
        annotated = chain.from_iterable(zip(*batch) for batch in batches)
        if format == "text":
            self._write_text(annotated)
        elif format == "jsonl":
            self._write_json(annotated)
        elif format == source.format and isinstance(source, DelimitedSource):
            self._extend_delimited(source, annotated)
        elif format == source.format and isinstance(source, WorkbookSource):
            self._extend_workbook(source, annotated)
        else:
            rows = self._rows(annotated) if source.columns else self._gathered_rows(annotated)
            write_rows(self._stream, format, rows, bom=self._to_file and format == "csv")

    def _put(self, text: str) -> None:
        self._stream.write(encode(text))

    def _write_text(self, annotated: Annotated) -> None:
        keeps_marks = self._to_file and type(self._source) is Source
        for record, values in annotated:
            if "scores" in self._names:
                text = _dumps(dict(zip(self._names, values)))
            else:
                text = "-" if values[0] is None else _LINE_BREAK.sub(" ", values[0])
            if keeps_marks:
                # A label is for programs, which a byte order mark would trip.
                bom = BOM * (record.raw.startswith(BOM) and "normalized" in self._names)
                self._put(bom + text + (split_end(record.raw)[1] or os.linesep))
            else:
                self._put(text + os.linesep)

    def _write_json(self, annotated: Annotated) -> None:
        is_json = isinstance(self._source, JsonSource)
        names: list[str] = []
        for record, values in annotated:
            if is_json and not record.raw.strip():
                self._put(record.raw)
                continue
            names = names or free_names(self._names, self._source.columns or record.fields)
            is_taken = not record.fields.keys().isdisjoint(names)
            added = dict(zip(free_names(names, record.fields) if is_taken else names, values))
            if is_json and record.fields:
                # The line stays as it is, so that no number is rounded or respelled.
                end = split_end(record.raw)[1] or "\n"
                self._put(f"{record.raw.rstrip()[:-1].rstrip()}, {_dumps(added)[1:]}{end}")
            else:
                self._put(_dumps(record.fields | added) + "\n")

    def _extend_delimited(self, source: DelimitedSource, annotated: Annotated) -> None:
        table, header = source.table, source.layout.header
        # Excel took the file in its own encoding. It needs the mark to take this one as UTF-8.
        recoded = not codecs.lookup(source.reading.encoding).name.startswith("utf-8")
        self._put(BOM * (table.has_bom or recoded) + "".join(source.titles))

        def extend(raw: str, values: Sequence[Any]) -> None:
            content, end = split_end(raw)
            cells = (csv_cell(value, table.delimiter, not table.literal) for value in values)
            self._put(table.delimiter.join([content, *cells]) + end if content.strip(" ") else raw)

        if header.line:
            extend(header.raw, free_names(self._names, header.cells))
        for record, values in annotated:
            extend(record.raw, values)

    def _extend_workbook(self, source: WorkbookSource, annotated: Annotated) -> None:
        from .workbooks import Addition, SheetExtension, copy_workbook  # Slow to import.

        coming = next(annotated, None)

        def additions(title: str, header: Row) -> Iterator[Addition]:
            nonlocal coming
            yield header.line, free_names(self._names, header.cells)
            while coming and coming[0].raw == title:
                addition, coming = (coming[0].line, coming[1]), next(annotated, None)
                yield addition

        sheets = [
            (
                SheetExtension(source.book, sheet, layout, self._names),
                additions(sheet.title, layout.header),
            )
            for sheet, layout in source.sheets
        ]
        copy_workbook(source.book, self._stream, sheets)

    def _rows(self, annotated: Annotated) -> Iterator[Sequence[Any]]:
        columns = self._source.columns or ()
        return self._table(columns, ((record.fields, values) for record, values in annotated))

    def _gathered_rows(self, annotated: Annotated) -> Iterator[Sequence[Any]]:
        """The header is known only after the last record, so the rows wait on disk."""
        columns: dict[str, None] = {}
        count = 0
        with tempfile.TemporaryFile() as spool:
            for record, values in annotated:
                columns |= dict.fromkeys(record.fields)
                pickle.dump((record.fields, values), spool)
                count += 1
            spool.seek(0)
            yield from self._table(list(columns), (pickle.load(spool) for _ in range(count)))

    def _table(
        self, columns: Sequence[str], rows: Iterable[tuple[dict[str, Any], list[Any]]]
    ) -> Iterator[Sequence[Any]]:
        yield [*columns, *free_names(self._names, columns)]
        for fields, values in rows:
            yield [*map(fields.get, columns), *values]


def _dumps(fields: dict[str, Any]) -> str:
    # A workbook's dates and times are written as text.
    return json.dumps(fields, ensure_ascii=False, default=str)
