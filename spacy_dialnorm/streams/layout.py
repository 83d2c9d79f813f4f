"""Finds the header of a table, and the column that holds its text."""

from collections.abc import Container, Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ..corpus.entries import USUAL_COLUMNS, find_columns, plain_name
from ..errors import FileError
from ..files.rows import Row, extent, first_filled

# In order of preference. "source" is not among them: in exported tweets, it names an app.
_TEXT_NAMES = """fulltext text tweettext tweet rawcontent content message comment body sentence
    utterance transcript transcription tekst النص نص التغريدة تغريدة""".split()


class MissingColumn(FileError):
    """A table has no column of text."""


class Wanted(NamedTuple):
    """The columns that the user chose, by name or by number from 1."""

    text: str | None = None
    dialect: str | None = None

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
    # Its line is 0 if the table has none.
    header: Row
    text: int
    dialect: int | None


def find_layout(path: Path, rows: Iterable[Row], wanted: Wanted) -> Layout:
    """Reads no further than the header, if that has several columns."""
    seen: list[Row] = []
    found = None
    number = _numbered(wanted.text or "")
    for row in first_filled(rows):
        # Below a header with unknown names, "tweet" is a value.
        is_first = all(_is_title(above, row) for above in seen)
        seen.append(row)
        if wanted.is_header(row.cells) and (is_first or (wanted.text and number is None)):
            # A lone cell may be a title too.
            found = row if extent(row.cells) > 1 else found or row
            if extent(row.cells) > 1:
                break
    widest = max(seen, key=lambda row: len(row.cells), default=Row(0, []))
    if found and (text := wanted.text_place(found.cells)) is not None:
        header = found
        if number is None and header.cells.count(header.cells[text]) > 1:
            problem = f"two columns are named '{header.cells[text]}'. Rename one of them."
            raise FileError(path, header.line, problem)
    elif number is not None and number < len(widest.cells):
        header, text = Row(0, [""] * len(widest.cells)), number
    else:
        likeliest = max(seen, key=lambda row: extent(row.cells), default=widest)
        raise wanted.missing(path, likeliest.line, likeliest.cells)
    dialect = wanted.dialect_place(header.cells)
    if wanted.dialect and (dialect is None or dialect >= len(header.cells)):
        raise wanted.missing_dialect(path, header.line, header.cells)
    return Layout(header, text, dialect)


def _is_title(above: Row, header: Row) -> bool:
    """It is narrower than the header, or has gaps, as the names of groups of columns do."""
    width = extent(above.cells)
    return width < extent(header.cells) or not all(above.cells[1:width])


def free_names(names: Iterable[str], taken: Iterable[str]) -> list[str]:
    """The names, numbered where they are in use: `dialect_2`."""
    used = {name.strip().casefold() for name in taken}
    free = []
    for name in names:
        free.append(_free_name(name, used))
        used.add(free[-1].strip().casefold())
    return free


def _free_name(name: str, used: Container[str]) -> str:
    choices = (f"{name}_{number}" if number > 1 else name for number in count(1))
    return next(choice for choice in choices if choice.strip().casefold() not in used)


def column_names(header: Sequence[str], width: int) -> list[str]:
    """A name of its own for each of a table's columns."""
    cells = [*header[:width], *[""] * (width - len(header))]
    return free_names((cell or f"column_{number}" for number, cell in enumerate(cells, 1)), ())
