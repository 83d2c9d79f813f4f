"""Reads a user's own replacements: a table of words, each beside what it becomes."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from ..errors import FileError
from ..files.lines import tidy
from ..files.rows import Delimited, Row, Workbook, cell_text, first_filled, unguard_formula
from .entries import USUAL_COLUMNS, Columns, find_columns

_HEADERS = (USUAL_COLUMNS, Columns("from", "to"), Columns(None, "replacement"))


def _places(cells: Sequence[str]) -> list[int]:
    """Where a header has the word and its replacement. Empty for any other row."""
    for names in _HEADERS:
        word, replacement, _ = find_columns(cells, names)
        if word is not None and replacement is not None:
            return [word, replacement]
    return []


def _header(rows: Iterable[Row]) -> Row:
    return next((row for row in first_filled(rows) if _places(row.cells)), Row(0, []))


def read_replacements(path: Path) -> dict[str, str]:
    table: Iterable[Row]
    if path.suffix.lower() == ".xlsx":
        book = Workbook(path)
        headed = (sheet for sheet in book.sheets if _header(book.rows(sheet)).line)
        table = book.rows(next(headed, book.sheets[0]))
    else:
        table = Delimited(path, None, lambda cells: bool(_places(cells)))
    rows = list(table)
    header = _header(rows)
    places = _places(header.cells)
    replacements: dict[str, str] = {}
    for row in rows:
        cells = [unguard_formula(tidy(cell_text(cell))) for cell in row.cells]
        if row.line <= header.line or not any(cells):
            continue
        pair = [cells[place] for place in places if place < len(cells)] if places else cells
        pair = [cell for cell in pair if cell]
        if len(pair) != 2:
            problem = "expected a word and its replacement, with a tab or a comma between them."
            raise FileError(path, row.line, problem)
        word, replacement = pair
        if replacements.setdefault(word, replacement) != replacement:
            problem = f"'{word}' already becomes '{replacements[word]}'. Remove one of the rows."
            raise FileError(path, row.line, problem)
    return replacements
