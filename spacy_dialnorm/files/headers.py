"""Finds the header of a table, and in it the columns of a corpus or of text to normalize."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import regex

from ..errors import FileError
from ..text import arabic
from .lines import tidy
from .rows import HEADER_ROWS, Delimited, Row, cell_text, extent, unguard_formula

IsHeader = Callable[[Sequence[str]], bool]

# In order of preference. Names are compared without case, spaces and punctuation.
_SOURCE_NAMES = """raw source src original orig input dialecttext dialectal nonstandard
    transcription transcript phonetic phon phono origform sourcetext originaltext rawtext text
    sentence word token dialect dialekt mundart""".split()
_TARGET_NAMES = """target tgt trg normalized normalised normalization normalisation norm standard
    standardtext normalizedtext targettext normform correctform orthographic orthography orth gold
    reference output""".split()
_DIALECT_NAMES = "dialect dialekt dialectlabel variety region city label".split()
_USUAL_NAMES = _SOURCE_NAMES, arabic.TARGET_NAMES + _TARGET_NAMES, _DIALECT_NAMES
# These also name a column of remarks, as on a cover sheet.
VAGUE_NAMES = ["content", "message", "comment", "body"]
# In order of preference. "source" is not among them: in exported tweets, it names an app.
_TEXT_NAMES = [
    *"fulltext text tweettext tweet rawcontent".split(),
    *VAGUE_NAMES,
    *"sentence utterance transcript transcription tekst".split(),
    *arabic.TEXT_NAMES,
]


class Table:
    """The rows of a file or a sheet, with the header found among the first. Read it once.

    is_header: whether some cells are the header that the caller looks for.
    guessing: the names are ordinary words, so they count only where titles alone stand above.
    sheet: its name, in a workbook.
    """

    def __init__(
        self,
        path: Path,
        rows: Iterable[Row],
        is_header: IsHeader,
        guessing: bool = False,
        sheet: str = "",
    ) -> None:
        self.path, self.sheet, self._rest = path, sheet, iter(rows)
        self._read: list[Row] = []
        # The first filled rows as text, and the header. Its line is 0 if there is none.
        self.head: list[Row] = []
        self.header = Row(0, [])
        # A pipe is read no further than a header of several columns.
        for row in islice(self._first_filled(), HEADER_ROWS):
            may_be = not guessing or all(_is_title(above, row) for above in self.head)
            self.head.append(row)
            if may_be and is_header(row.cells):
                # A lone cell may be a title too.
                if extent(row.cells) > 1 or not self.header.line:
                    self.header = row
                if extent(row.cells) > 1:
                    break

    def _first_filled(self) -> Iterator[Row]:
        for row in self._rest:
            self._read.append(row)
            if extent(row.cells):
                yield row._replace(cells=[*map(cell_text, row.cells)])

    @property
    def titles(self) -> list[Row]:
        """The rows above the header."""
        return [row for row in self._read if row.line < self.header.line]

    def __iter__(self) -> Iterator[Row]:
        """The rows below the header, as they stand."""
        return chain((row for row in self._read if row.line > self.header.line), self._rest)

    def filled(self) -> Iterator[tuple[Row, list[str]]]:
        """Each filled row below the header with its tidied texts, but for repeats of the header."""
        names = self._texts(self.header)
        return ((row, texts) for row in self if (texts := self._texts(row)) and texts != names)

    def _texts(self, row: Row) -> list[str]:
        texts = map(cell_text, row.cells[: extent(row.cells)])
        return [tidy(text if self.sheet else unguard_formula(text)) for text in texts]

    def check_width(self, row: Row, width: int) -> None:
        if extent(row.cells) > width:
            problem = "more cells than the header has. Quote any cell that holds the separator."
            raise FileError(self.path, row.line, problem)


def _is_title(above: Row, header: Row) -> bool:
    """It is narrower than the header, or has gaps, as the names of groups of columns do."""
    width = extent(above.cells)
    return width < extent(header.cells) or not all(above.cells[1:width])


def read_tables(path: Path, encoding: str | None, is_header: IsHeader) -> list[Table]:
    """A delimited file, or the sheets of a workbook that have a header, or else its first."""
    if path.suffix.lower() != ".xlsx":
        return [Table(path, Delimited(path, encoding, is_header), is_header)]
    from .workbooks import Workbook

    book = Workbook(path)
    tables = [Table(path, book.rows(sheet), is_header, sheet=sheet) for sheet in book.parts]
    chosen = [table for table in tables if table.header.line] or tables[:1]
    book.name_unread([table.sheet for table in chosen], "it has no header with the columns.")
    return chosen


class Columns(NamedTuple):
    """The user's names for the columns of a corpus. None stands for the usual ones."""

    source: str | None = None
    target: str | None = None
    dialect: str | None = None


USUAL_COLUMNS = Columns()


def plain_name(name: str) -> str:
    """A name without its letter case, spaces and punctuation."""
    return regex.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


def find_columns(names: Sequence[str], wanted: Columns) -> tuple[int | None, ...]:
    """The places of the source, the target and the dialect among `names`.

    "dialect" names the source text only where no other field does.
    """
    plain = [plain_name(name) for name in names]
    taken = {plain_name(name) for name in wanted if name}
    places = []
    for name, usual in zip(wanted, _USUAL_NAMES):
        choices = [plain_name(name)] if name else [each for each in usual if each not in taken]
        found = next((choice for choice in choices if choice in plain), None)
        places.append(None if found is None else plain.index(found))
        taken.add(found or "")
    return tuple(places)


def names_a_pair(cells: Sequence[str], wanted: Columns) -> bool:
    """Whether some cells name both a source and a target."""
    return None not in find_columns(cells, wanted)[:2]


def free_names(names: Iterable[str], taken: Iterable[str]) -> list[str]:
    """The names, numbered where they are in use: `dialect_2`."""
    used = {name.strip().casefold() for name in taken}
    numbers: Counter[str] = Counter()
    free = []
    for name in names:
        choice, key = name, name.casefold()
        while choice.strip().casefold() in used:
            numbers[key] += 1
            choice = f"{name}_{numbers[key] + 1}"
        free.append(choice)
        used.add(choice.strip().casefold())
    return free


def column_names(header: Sequence[str], width: int) -> list[str]:
    """A name of its own for each of a table's columns."""
    cells = [*header[:width], *[""] * (width - len(header))]
    return free_names((cell or f"column_{number}" for number, cell in enumerate(cells, 1)), ())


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
