"""The formats that the commands read and write. A new one is a row of `FORMATS`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import DialnormError, FileError
from ..files.headers import MissingColumn, Reading
from ..files.lines import STDIN, note, replacing, write_lines
from ..files.paths import files_to_read
from ..files.records import DelimitedSource, JsonSource, Record, Source, WorkbookSource
from ..files.writers import Writer, write_rows
from .doc_writers import describe_conllu, describe_doc_bin, write_conllu, write_doc_bin


class Format(NamedTuple):
    """A file format.

    suffixes: its extensions, the usual one first.
    read: opens a file, if the format can be read.
    write: writes each record with what was found for it.
    describe: for a format that holds whole docs, what `write` needs of a batch of them.
    """

    suffixes: tuple[str, ...]
    read: Callable[[Path, Reading], Source] | None
    write: Callable[[Writer, Iterator[tuple[Record, Any]]], None]
    describe: Callable[[list[Any]], list[Any]] | None = None
    is_binary: bool = False


def _delimited(suffix: str, delimiter: str) -> Format:
    read = partial(DelimitedSource, usual_delimiter=delimiter)
    return Format((suffix,), read, partial(Writer.table, delimiter=delimiter))


# The formats of tables, with their delimiters.
TABLES = {"csv": ",", "tsv": "\t", "xlsx": None}
FORMATS = {
    "text": Format((".txt",), Source, Writer.text),
    "csv": _delimited(".csv", ","),
    "tsv": _delimited(".tsv", "\t"),
    "xlsx": Format((".xlsx",), WorkbookSource, partial(Writer.table, delimiter=None), None, True),
    "jsonl": Format((".jsonl", ".ndjson"), JsonSource, Writer.json_lines),
    "conllu": Format((".conllu",), None, write_conllu, describe_conllu),
    "spacy": Format((".spacy",), None, write_doc_bin, describe_doc_bin, True),
}
READABLE = [name for name, format in FORMATS.items() if format.read]
BY_SUFFIX = {suffix: name for name, format in FORMATS.items() for suffix in format.suffixes}
_READ_SUFFIXES = [suffix for suffix, name in BY_SUFFIX.items() if name in READABLE]
# Taken for plain text, these would come out spoiled.
_OTHER_SUFFIXES = """.doc .docx .odt .rtf .pdf .xls .xlsm .ods .numbers .json .parquet .xml .html
    .eaf .textgrid .gz .zip""".split()


def check_format(name: str | None, known: Sequence[str]) -> str | None:
    """The name of a format, if it is among those `known`. Raises otherwise."""
    if name and name not in known:
        raise DialnormError(f"Unknown format '{name}'. Give one of {', '.join(known)}.")
    return name


def input_format(path: Path, reading: Reading) -> str:
    """The user's format for a file, or else its extension's. Raises if it cannot be read."""
    suffix = path.suffix.lower()
    name = reading.format or BY_SUFFIX.get(suffix, "" if suffix in _OTHER_SUFFIXES else "text")
    if name not in READABLE:
        problem = (
            f"{suffix} files cannot be read. Save it as one of {', '.join(_READ_SUFFIXES)}, "
            "or if it is one already, say which with --input-format."
        )
        raise FileError(path, None, problem)
    return name


def output_format(path: Path) -> str | None:
    """The format that a file's name stands for, if any."""
    if (suffix := path.suffix.lower()) in _OTHER_SUFFIXES:
        problem = f"{suffix} files cannot be written. Use one of {', '.join(BY_SUFFIX)}."
        raise FileError(path, None, problem)
    return BY_SUFFIX.get(suffix)


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Write a new table, in the format of `TABLES` that its name stands for."""
    with replacing(path) as draft, draft.open("wb") as stream:
        write_rows(stream, chain([header], rows), TABLES[str(output_format(path))])


def check_page_name(path: Path) -> None:
    """Raise unless a browser would open the file as a page."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise FileError(path, None, "this will be a web page. Give a name that ends in .html.")


def save_page(path: Path, html: str) -> None:
    """Write a page, and tell the user."""
    write_lines(path, [str(html).rstrip("\n")])
    note(f"Wrote {path}. Open it in a browser.")


class FolderSource(Source):
    """All the texts of a folder as one table, which says where each is from."""

    columns = ("file", "line", "text")

    def __init__(self, path: Path, reading: Reading) -> None:
        super().__init__(path, reading)
        self.files = folder_files(path, reading)

    def __iter__(self) -> Iterator[Record]:
        for file in self.files:
            name = file.relative_to(self.path).as_posix()
            try:
                for record in open_file(file, self.reading):
                    fields = {"file": name, "line": record.line, "text": record.text}
                    yield record._replace(fields=fields, raw="\n")
            except MissingColumn as error:
                skip_table(error, self.reading)


def skip_table(error: MissingColumn, reading: Reading) -> None:
    """Among texts, a table with none is likely a list of speakers."""
    if reading.text:
        raise error
    note(f"Skipped {error}")


def folder_files(folder: Path, reading: Reading, without: Path | None = None) -> list[Path]:
    """The files to read, but for those in the subfolder `without`."""
    files = files_to_read(folder, None if reading.format else _READ_SUFFIXES, without)
    if not files:
        raise FileError(folder, None, "no files to read. Name their format with --input-format.")
    return files


def open_file(path: Path, reading: Reading) -> Source:
    """The records of a file, in its format."""
    read = FORMATS[input_format(path, reading)].read
    assert read
    return read(path, reading)


def open_source(path: Path, reading: Reading) -> Source:
    """A file, a folder or standard input."""
    if path != STDIN and path.is_dir():
        return FolderSource(path, reading)
    if (reading.text or reading.dialect) and input_format(path, reading) == "text":
        problem = "plain text has no columns. If this is a table, give its --input-format."
        raise FileError(path, None, problem)
    return open_file(path, reading)
