"""Reads sentence pairs from CSV, TSV, xlsx and JSON Lines."""

import csv
import io
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from zipfile import BadZipFile

import regex
from rapidfuzz.distance import Indel

from ..errors import FileError
from .entries import Columns, Entry, find_columns, is_header, plain_name, tidy
from .files import read_lines, read_text

Row = tuple[int, list[str]]

_DELIMITERS = "\t;,|"
_HEADER_ROWS = 30
_QUOTED_CELL = regex.compile(r'(?<![^\t\n])"(?:[^"]++|"")*+"(?![^\t\n])')
_NAME_THEM = "Name them with --source-column and --target-column"
csv.field_size_limit(2**31 - 1)


def read_delimited(path: Path, columns: Columns) -> Iterator[Entry]:
    text = read_text(path)
    head = "\n".join([line for line in text.split("\n", 500)[:500] if line.strip()][:_HEADER_ROWS])

    def fit(delimiter: str) -> tuple[bool, int]:
        rows = list(csv.reader(head.split("\n"), delimiter=delimiter))
        headed = any(is_header(row, columns) for row in rows)
        return headed, sum(len(row) > 1 for row in rows)

    delimiter = max(_DELIMITERS, key=fit)
    # Most TSV files have no quoting. Those from spreadsheets have no quote outside it, and no
    # four in a row: MADAR does, and its published scores count them as text.
    literal = delimiter == "\t" and ('"' * 4 in text or '"' in _QUOTED_CELL.sub("", text))
    reader = csv.reader(
        io.StringIO(text),
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if literal else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    rows: list[Row] = []
    line = 1
    try:
        for cells in reader:
            rows.append((line, cells))
            line = reader.line_num + 1
    except csv.Error:
        problem = 'a quotation mark is out of place. Quote the whole cell, and double the " in it.'
        raise FileError(path, line, problem) from None
    return _read_rows(path, rows, columns)


def read_workbook(path: Path, columns: Columns) -> Iterator[Entry]:
    """Every sheet with a header is read. If none has one, the first is."""
    import openpyxl  # Slow to import, and seldom needed.

    try:
        workbook = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), data_only=True)
    except (BadZipFile, KeyError):
        raise FileError(path, None, "this is no xlsx workbook. Save it again as xlsx.") from None
    sheets = [
        [
            (number, ["" if value is None else str(value) for value in row])
            for number, row in enumerate(sheet.iter_rows(values_only=True), 1)
        ]
        for sheet in workbook.worksheets
    ]
    headed = [
        rows
        for rows in sheets
        if any(is_header(cells, columns) for _, cells in rows[:_HEADER_ROWS])
    ]
    for rows in headed or sheets[:1]:
        yield from _read_rows(path, rows, columns)


def _read_rows(path: Path, rows: Sequence[Row], columns: Columns) -> Iterator[Entry]:
    rows = [(number, [tidy(cell) for cell in cells]) for number, cells in rows]
    rows = [row for row in rows if any(row[1])]
    if not rows:
        return
    header, places, rows = _find_header(path, rows, columns)
    width = max((index + 1 for index, name in enumerate(header) if name), default=0)
    entries = []
    for number, cells in rows:
        if cells == header:
            continue
        if header and any(cells[width:]):
            problem = "more cells than the header has. Quote any cell that holds the separator."
            raise FileError(path, number, problem)
        values = [
            cells[place] if place is not None and place < len(cells) else "" for place in places
        ]
        entries.append(_entry(path, number, *values))
    if header and not columns.source:
        _check_source(path, header[places[0] or 0], entries)
    yield from entries


def _find_header(
    path: Path, rows: Sequence[Row], columns: Columns
) -> tuple[list[str], Sequence[int | None], Sequence[Row]]:
    for index, (number, cells) in enumerate(rows[:_HEADER_ROWS]):
        places = find_columns(cells, columns)
        if None not in places[:2]:
            if columns.dialect and places[2] is None:
                raise FileError(path, number, f"no column '{columns.dialect}' among {cells}.")
            return cells, places, rows[index + 1 :]
    if columns.source and columns.target and all(name.isdecimal() for name in columns if name):
        return [], [int(name) - 1 if name else None for name in columns], rows
    number, first = rows[0]
    # Two columns need no header, unless the first row reads like one, or is unlike a pair.
    if (
        not any(columns)
        and find_columns(" ".join(first).split(), columns) == (None, None, None)
        and all(len(cells) > 1 and not any(cells[2:]) for _, cells in rows)
        and (" " in first[0] or _likeness(*first[:2]) > 0.5)
    ):
        return [], [0, 1, None], rows
    problem = (
        f"cannot tell which columns hold the dialect text and its normalization: {first[:8]}. "
        f"{_NAME_THEM} (by number, if there is no header), or head them 'source' and 'target'."
    )
    raise FileError(path, number, problem)


def _entry(path: Path, line: int, source: str, target: str, dialect: str) -> Entry:
    if not (source and target):
        missing = "normalization" if source else "dialect text"
        raise FileError(path, line, f"the {missing} is missing. Fill it in, or remove the row.")
    return Entry([(source, target)], dialect or None)


def _check_source(path: Path, name: str, entries: Sequence[Entry]) -> None:
    """A field called "dialect" can hold the dialect text, or only its label."""
    likeness = sum(_likeness(*entry.chunks[0]) for entry in entries)
    if plain_name(name) in ("dialect", "dialekt") and likeness < 0.35 * len(entries):
        problem = f"'{name}' seems to hold labels. Name the dialect text with --source-column."
        raise FileError(path, None, problem)


def _likeness(source: str, target: str) -> float:
    return Indel.normalized_similarity(source.lower(), target.lower())


def read_json_lines(path: Path, columns: Columns) -> Iterator[Entry]:
    by_source: dict[str, list[Entry]] = {}
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (json.JSONDecodeError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise FileError(path, number, "not a JSON object. Write one whole object on each line.")
        places = find_columns(list(record), columns)
        if None in places[:2]:
            problem = f"no dialect text and normalization among the keys {list(record)}."
            raise FileError(path, number, f"{problem} {_NAME_THEM}.")
        values = list(record.values())
        entry = _entry(path, number, *("" if i is None else _as_text(values[i]) for i in places))
        by_source.setdefault(list(record)[places[0] or 0], []).append(entry)
        yield entry
    for name in () if columns.source else by_source:
        _check_source(path, name, by_source[name])


def _as_text(value: object) -> str:
    words = value if isinstance(value, list) else [value]
    return tidy(" ".join(str(word) for word in words if word is not None))
