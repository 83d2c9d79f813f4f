"""Reads a user's own replacements: a table of words, each beside what it becomes."""

from collections.abc import Sequence
from pathlib import Path

from ..errors import FileError
from ..files.headers import USUAL_COLUMNS, Columns, find_columns, read_tables

_HEADERS = (USUAL_COLUMNS, Columns("from", "to"), Columns(None, "replacement"))


def _places(cells: Sequence[str]) -> list[int]:
    """Where a header has the word and its replacement. Empty for any other row."""
    for names in _HEADERS:
        word, replacement, _ = find_columns(cells, names)
        if word is not None and replacement is not None:
            return [word, replacement]
    return []


def read_replacements(path: Path) -> dict[str, str]:
    """What each word or phrase becomes, from a delimited file or a workbook."""
    replacements: dict[str, str] = {}
    for table in read_tables(path, None, lambda cells: bool(_places(cells))):
        places = _places(table.header.cells)
        for row, texts in table.filled():
            pair = [texts[place] for place in places if place < len(texts)] if places else texts
            if len(pair := [text for text in pair if text]) != 2:
                problem = "expected a word and its replacement, with a tab or a comma between them."
                raise FileError(path, row.line, problem)
            word, new = pair
            if replacements.setdefault(word, new) != new:
                problem = f"'{word}' already becomes '{replacements[word]}'. Remove either row."
                raise FileError(path, row.line, problem)
    return replacements
