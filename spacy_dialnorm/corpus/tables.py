"""Reads sentence pairs from CSV, TSV, xlsx and JSON Lines."""

import statistics
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import regex
from rapidfuzz.distance import Indel

from ..errors import FileError
from ..files.lines import tidy
from ..files.rows import (
    HEADER_ROWS,
    Delimited,
    Row,
    Workbook,
    cell_text,
    extent,
    first_filled,
    json_objects,
    too_many_cells,
    unguard_formula,
)
from .entries import Columns, Entry, find_columns, is_header, plain_name

_NAME_THEM = "Name them with --source-column and --target-column"
# Two names that are only counted, as in "col1, col2" or "Text A, Text B".
_COUNTED_NAMES = regex.compile(r"([^\t]*)(?:[01]\t\1[12]|(?<![^\W_])A\t\1B)")


def read_delimited(path: Path, columns: Columns, encoding: str | None = None) -> Iterator[Entry]:
    rows = Delimited(path, encoding, partial(is_header, wanted=columns))
    unguarded = (Row(row.line, [*map(unguard_formula, row.cells)]) for row in rows)
    return _read_rows(path, unguarded, columns)


def read_workbook(path: Path, columns: Columns, encoding: str | None = None) -> Iterator[Entry]:
    """Every sheet with a header is read. If none has one, the first is."""
    book = Workbook(path)
    headed = [
        sheet
        for sheet in book.sheets
        if any(is_header(row.cells, columns) for row in first_filled(book.rows(sheet)))
    ]
    for sheet in headed or book.sheets[:1]:
        yield from _read_rows(path, book.rows(sheet), columns)


def _read_rows(path: Path, table: Iterable[Row], columns: Columns) -> Iterator[Entry]:
    rows = [
        Row(row.line, [tidy(cell_text(cell)) for cell in row.cells[:width]])
        for row in table
        if (width := extent(row.cells))
    ]
    if not rows:
        return
    header, places, body = _find_header(path, rows, columns)
    entries = []
    for number, cells, _ in body:
        if cells == header:
            continue
        if header and len(cells) > len(header):
            raise too_many_cells(path, number)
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
    for index, (number, cells, _) in enumerate(rows[:HEADER_ROWS]):
        places = find_columns(cells, columns)
        if None not in places[:2]:
            if columns.dialect and places[2] is None:
                raise FileError(path, number, f"no column '{columns.dialect}' among {cells}.")
            return cells, places, rows[index + 1 :]
    if columns.source and columns.target and all(name.isdecimal() for name in columns if name):
        return [], [int(name) - 1 if name else None for name in columns], rows
    number, first, _ = rows[0]
    if (
        not any(columns)
        and len(first) == 2
        and all(len(row.cells) <= 2 for row in rows)
        and not _may_be_header(first, [row.cells for row in rows[1:200] if len(row.cells) == 2])
    ):
        return [], [0, 1, None], rows
    problem = (
        f"cannot tell which columns hold the dialect text and its normalization: {first[:8]}. "
        f"{_NAME_THEM} (by number, if there is no header), or head them 'source' and 'target'."
    )
    raise FileError(path, number, problem)


def _may_be_header(first: Sequence[str], others: Sequence[Sequence[str]]) -> bool:
    """Whether the first row of two columns reads like names, or stands out from the pairs."""
    words = regex.split(r"[\s_]+", " ".join(first))
    if find_columns(words, Columns()) != (None, None, None):
        return True
    if any(len(cell.split()) > 4 or cell[-1:] in ".!?؟…" for cell in first):
        return False
    if _COUNTED_NAMES.fullmatch("\t".join(first)):
        return True
    usual = statistics.median(_likeness(*pair) for pair in others) if others else 1.0
    if _likeness(*first) <= 0.5 and (" " not in first[0] or _likeness(*first) < 0.6 * usual):
        return True
    return len(others) >= 3 and _shape(first) not in map(_shape, others)


def _shape(pair: Sequence[str]) -> list[tuple[str, bool, bool]]:
    """For each side: the script and case of its first letter, and whether it ends in a mark."""
    return [
        (unicodedata.name(cell[0], "").split(" ")[0], cell[0].isupper(), cell[-1] in ".!?؟…")
        for cell in pair
        if cell
    ]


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


def read_json_lines(path: Path, columns: Columns, encoding: str | None = None) -> Iterator[Entry]:
    by_source: dict[str, list[Entry]] = {}
    for number, record, _ in json_objects(path, encoding):
        if record is None:
            continue
        places = find_columns(list(record), columns)
        if None in places[:2]:
            problem = f"no dialect text and normalization among the keys {list(record)}."
            raise FileError(path, number, f"{problem} {_NAME_THEM}.")
        values = list(record.values())
        texts = ("" if place is None else tidy(cell_text(values[place])) for place in places)
        entry = _entry(path, number, *texts)
        by_source.setdefault(list(record)[places[0] or 0], []).append(entry)
        yield entry
    for name in () if columns.source else by_source:
        _check_source(path, name, by_source[name])
