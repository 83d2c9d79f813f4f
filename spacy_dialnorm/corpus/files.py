"""Reading and writing of text files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import FileError

NOT_UTF8 = "this is not UTF-8 text. Save the file again with the encoding UTF-8."


def read_text(path: Path) -> str:
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise FileError(path, error.object.count(b"\n", 0, error.start) + 1, NOT_UTF8) from None
    if "\0" in text:
        raise FileError(path, text.count("\n", 0, text.index("\0")) + 1, NOT_UTF8)
    return text


def read_lines(path: Path) -> list[str]:
    """Only line feeds and carriage returns end lines, unlike in `str.splitlines`."""
    text = read_text(path)
    return text.removesuffix("\n").split("\n") if text else []


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` only once it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.tmp")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
