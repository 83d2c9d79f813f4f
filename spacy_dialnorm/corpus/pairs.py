"""Reads sentence pairs from CSV, TSV, xlsx, JSON Lines and parallel texts."""

import statistics
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import regex
from rapidfuzz.distance import Indel

from ..alignment.texts import TEXT_TOLERANCE
from ..errors import FileError
from ..files.headers import Columns, Table, find_columns, names_a_pair, plain_name, read_tables
from ..files.lines import read_lines, tidy
from ..files.rows import cell_text, extent, json_objects
from .aligned import Aligned, Entry
from .review import is_review_header, read_review

_NAME_THEM = "Name them with --source-column and --target-column"
# Two names that are only counted, as in "col1, col2" or "Text A, Text B".
_COUNTED_NAMES = regex.compile(r"([^\t]*)(?:[01]\t\1[12]|(?<![^\W_])A\t\1B)")
# The share of lines that may look as if they belong with a neighbour.
_MOST_STRAY_LINES = 0.05


def read_table(path: Path, columns: Columns, encoding: str | None) -> Iterator[Entry | Aligned]:
    """The pairs of a delimited file or a workbook, or the corrections of a review file."""
    tables = read_tables(
        path, encoding, lambda cells: is_review_header(cells) or names_a_pair(cells, columns)
    )
    if reviews := [table for table in tables if is_review_header(table.header.cells)]:
        yield from read_review(reviews)
    for table in tables:
        if table.head and table not in reviews:
            yield from _read_pairs(table, columns)


def _read_pairs(table: Table, columns: Columns) -> list[Entry]:
    path, (line, header, _), rows = table.path, table.header, list(table.filled())
    if not line:
        places = _without_header(table, [texts for _, texts in rows], columns)
    elif (places := find_columns(header, columns))[2] is None and columns.dialect:
        raise FileError(path, line, f"no column '{columns.dialect}' among {header}.")
    entries, width = [], extent(header)
    for row, texts in rows:
        if line:
            table.check_width(row, width)
        values = (texts[at] if at is not None and at < len(texts) else "" for at in places)
        entries.append(_entry(path, row.line, *values))
    if line and not columns.source:
        _check_source(path, header[places[0] or 0], entries)
    return entries


def _without_header(
    table: Table, rows: Sequence[list[str]], columns: Columns
) -> Sequence[int | None]:
    """The places of the columns, if they are given by number, or there are just the two."""
    if columns.source and columns.target and all(name.isdecimal() for name in columns if name):
        return [int(name) - 1 if name else None for name in columns]
    if (
        not any(columns)
        and len(rows[0]) == 2 == max(map(len, rows))
        and not _may_be_header(rows[0], [row for row in rows[1:200] if len(row) == 2])
    ):
        return 0, 1, None
    problem = (
        f"cannot tell which columns hold the dialect text and its normalization: {rows[0][:8]}. "
        f"{_NAME_THEM} (by number, if there is no header), or head them 'source' and 'target'."
    )
    raise FileError(table.path, table.head[0].line, problem)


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
    """A pair for each object of a file."""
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


def read_parallel(source_path: Path, target_path: Path, encoding: str | None = None) -> list[Entry]:
    """A pair for each line of two files, or one for both if their lines do not correspond."""
    source, target = (_filled(read_lines(path, encoding)) for path in (source_path, target_path))
    if source and not target:
        raise FileError(target_path, None, "the file is empty. Give the normalized text.")
    if _lines_correspond(source, target):
        return [Entry([pair]) for pair in zip(source, target)]
    return [whole_text(source, target)] if source else []


def whole_text(source: Iterable[str], target: Iterable[str], dialect: str | None = None) -> Entry:
    """An entry for two texts whose lines need not correspond."""
    return Entry([("\n".join(_filled(source)), " ".join(_filled(target)))], dialect, TEXT_TOLERANCE)


def _filled(lines: Iterable[str]) -> list[str]:
    return [line for line in map(tidy, lines) if line]


def _lines_correspond(source: Sequence[str], target: Sequence[str]) -> bool:
    if len(source) != len(target):
        return False
    stray = 0
    for index, (line, own) in enumerate(zip(source, target)):
        nearby = target[max(index - 1, 0) : index + 2]
        best = max(Indel.normalized_similarity(line, other) for other in nearby)
        uneven = abs(len(line) - len(own)) > 10 + 0.25 * max(len(line), len(own))
        stray += uneven or best > Indel.normalized_similarity(line, own) + 0.1
    return stray <= _MOST_STRAY_LINES * len(source)
