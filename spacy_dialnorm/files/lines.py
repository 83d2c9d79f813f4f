"""Reading and writing of text files.

An `encoding` of None is UTF-8, for a file whose encoding the user has no option to name.
"""

import errno
import filecmp
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from ..errors import DialnormError, FileError

STDIN = Path("-")
BOM = "\ufeff"
LONGEST_LINE = 50_000_000
# Bytes that do not decode are read as lone surrogates. NULs are the mark of UTF-16.
_NOT_TEXT = re.compile(r"[\0\udc80-\udcff]")
_WOULD_CHANGE = (
    "this is part of the input, and would change. Give --output a new folder, or one outside it."
)


class WouldChange(FileError):
    """A file that may be an original differs from the result that belongs in its place."""


def check_encoding(encoding: str) -> str:
    """The name of an encoding, if Python knows it. Raises otherwise."""
    try:
        "".encode(encoding)
    except (LookupError, UnicodeError):
        raise DialnormError(
            f"Unknown --encoding '{encoding}'. Give a name such as utf-16, cp1252 or cp1256."
        ) from None
    return encoding


def raw_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """The lines of a file, with their line ends and any byte order mark."""
    source = sys.stdin.fileno() if path == STDIN else path
    codec = check_encoding(encoding or "utf-8")
    wrong = f"this is not {codec.upper()} text"
    remedy = "Save the file as UTF-8" + (
        ", or name its --encoding, such as utf-16, cp1252 or cp1256." if encoding else "."
    )
    with open(
        source, encoding=codec, errors="surrogateescape", newline="", closefd=path != STDIN
    ) as file:
        try:
            for number, line in enumerate(iter(partial(file.readline, LONGEST_LINE + 1), ""), 1):
                if found := _NOT_TEXT.search(line):
                    stray = ", or it has a stray NUL character to remove" * (found[0] == "\0")
                    raise FileError(path, number, f"{wrong}{stray}. {remedy}")
                if len(line) > LONGEST_LINE:
                    raise too_long(path, number, LONGEST_LINE)
                yield line
        except UnicodeError:
            raise FileError(path, None, f"{wrong}. {remedy}") from None


def too_long(path: Path, line: int, limit: int) -> FileError:
    """The error for a line of more than `limit` characters."""
    return FileError(path, line, f"longer than {limit:,} characters. Divide the text.")


def note(message: str) -> None:
    """Tell the user something, apart from the results."""
    print(message, file=sys.stderr)


def tidy(text: str) -> str:
    """The text with one space between its words, and none around them."""
    return " ".join(text.split())


def split_end(line: str) -> tuple[str, str]:
    """A line's content, and its line end."""
    content = line.rstrip("\r\n")
    return content, line[len(content) :]


def stream_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """The lines of a file, without their line ends."""
    return (line.removeprefix(BOM).rstrip("\r\n") for line in raw_lines(path, encoding))


def read_lines(path: Path, encoding: str | None = None) -> list[str]:
    """As `stream_lines`, in a list."""
    return list(stream_lines(path, encoding))


def read_text(path: Path, encoding: str | None = None) -> str:
    """A file's text, with plain line ends and no byte order mark."""
    return "\n".join(stream_lines(path, encoding))


@contextmanager
def replacing(path: Path, may_change: bool = True) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` only once it is complete.

    may_change: if false, a file that is there and has another content is an error.
    """
    if path.exists() and not path.is_file():
        # A device or a named pipe must stay what it is.
        yield path
        return
    place = path.resolve()
    place.parent.mkdir(parents=True, exist_ok=True)
    draft = place.with_name(f".{place.name[:50]}.{os.getpid()}.tmp")
    try:
        yield draft
        if place.exists():
            if not (may_change or filecmp.cmp(place, draft, shallow=False)):
                raise WouldChange(path, None, _WOULD_CHANGE)
            shutil.copymode(place, draft)
        draft.replace(place)
    except OSError as error:
        if str(error.filename) == str(draft) or error.errno == errno.ENOSPC:
            error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def write_lines(path: Path, lines: Iterable[str]) -> None:
    """Write a UTF-8 file, which is put in place only once it is complete."""
    with replacing(path) as draft:
        draft.write_text("".join(f"{line}\n" for line in lines), "utf-8")
