"""Finds the column of a table that holds the text to normalize."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import FileError
from ..text import arabic
from .headers import USUAL_COLUMNS, Table, find_columns, plain_name
from .rows import Row, extent

# These also name a column of remarks, as on a cover sheet.
VAGUE_NAMES = ["content", "message", "comment", "body"]
# In order of preference. "source" is not among them: in exported tweets, it names an app.
_TEXT_NAMES = [
    *"fulltext text tweettext tweet rawcontent".split(),
    *VAGUE_NAMES,
    *"sentence utterance transcript transcription tekst".split(),
    *arabic.TEXT_NAMES,
]


class MissingColumn(FileError):
    """A table has no column of text."""


class Reading(NamedTuple):
    """How the user wants files to be read.

    text, dialect: the columns, by name or by number from 1.
    format: the name of the format, in place of the one that a file's extension gives.
    """

    text: str | None = None
    dialect: str | None = None
    encoding: str = "utf-8"
    format: str | None = None

    def text_place(self, names: Sequence[str]) -> int | None:
        if self.text and (place := _named(self.text, names)) is not None:
            return place
        plain = [plain_name(name) for name in names]
        if self.text:
            place = _numbered(self.text)
            is_header = place is not None and place < len(plain) and plain[place] in _TEXT_NAMES
            return place if is_header else None
        source, target, _ = find_columns(names, USUAL_COLUMNS)
        in_corpus = None if target is None or source is None or "diale" in plain[source] else source
        return next((plain.index(name) for name in _TEXT_NAMES if name in plain), in_corpus)

    def is_header(self, names: Sequence[str]) -> bool:
        return self.text_place(names) is not None

    def table(self, path: Path, rows: Iterable[Row], sheet: str = "") -> Table:
        is_named = self.text and _numbered(self.text) is None
        return Table(path, rows, self.is_header, not is_named, sheet)

    def dialect_place(self, names: Sequence[str]) -> int | None:
        if not self.dialect:
            return None
        place = _named(self.dialect, names)
        return _numbered(self.dialect) if place is None else place

    def missing(self, path: Path, line: int | None, names: Sequence[str]) -> MissingColumn:
        if not names:
            return MissingColumn(path, None, "the table is empty. Give one with a column of text.")
        problem = (
            f"no column '{self.text}'" if self.text else "cannot tell which column has the text"
        )
        return MissingColumn(
            path,
            line,
            f"{problem} among {_listed(names)}. Give --column its name, or if there is no "
            "header, its number.",
        )

    def missing_dialect(self, path: Path, line: int, names: Sequence[str]) -> FileError:
        problem = f"no column '{self.dialect}' among {_listed(names)}. Correct --dialect-column."
        return FileError(path, line, problem)


def _listed(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:40]) for name in names[:30] if name)


def _named(name: str, names: Sequence[str]) -> int | None:
    if name in names:
        return names.index(name)
    plain = [plain_name(each) for each in names]
    return plain.index(plain_name(name)) if plain_name(name) and plain_name(name) in plain else None


def _numbered(name: str) -> int | None:
    return int(name) - 1 if name.isdecimal() and int(name) else None


class Layout(NamedTuple):
    """A table with the names of its columns, and the places of its text and its dialect."""

    table: Table
    names: list[str]
    text: int
    dialect: int | None


def find_layout(table: Table, reading: Reading) -> Layout:
    """Raises `MissingColumn` for a table that has no column of text."""
    path, (line, names, _) = table.path, table.header
    number = _numbered(reading.text or "")
    width = max((len(row.cells) for row in table.head), default=0)
    if line and (text := reading.text_place(names)) is not None:
        if number is None and names.count(names[text]) > 1:
            raise FileError(path, line, f"two columns are named '{names[text]}'. Rename one.")
    elif number is not None and number < width:
        names, text = [""] * width, number
    else:
        likeliest = max(table.head, key=lambda row: extent(row.cells), default=table.header)
        raise reading.missing(path, likeliest.line, likeliest.cells)
    dialect = reading.dialect_place(names)
    if reading.dialect and (dialect is None or dialect >= len(names)):
        raise reading.missing_dialect(path, line, names)
    return Layout(table, names, text, dialect)
