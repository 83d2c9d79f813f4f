"""Reading and writing of text files."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import FileError

STDIN = Path("-")
# Bytes that are no UTF-8 are read as lone surrogates. NULs are the mark of UTF-16.
_NOT_TEXT = re.compile(r"[\0\udc80-\udcff]")


def stream_lines(path: Path) -> Iterator[str]:
    """The lines of a UTF-8 file, without their line ends."""
    source = sys.stdin.fileno() if path == STDIN else path
    with open(
        source, encoding="utf-8-sig", errors="surrogateescape", closefd=path != STDIN
    ) as file:
        for number, line in enumerate(file, 1):
            if _NOT_TEXT.search(line):
                problem = "this is not UTF-8 text. Save the file again with the encoding UTF-8."
                raise FileError("standard input" if path == STDIN else path, number, problem)
            yield line.removesuffix("\n")


def read_lines(path: Path) -> list[str]:
    return list(stream_lines(path))


def read_text(path: Path) -> str:
    return "\n".join(stream_lines(path))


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


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with replacing(path) as draft:
        draft.write_text("".join(f"{line}\n" for line in lines), "utf-8")
