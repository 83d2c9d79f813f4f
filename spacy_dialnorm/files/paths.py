"""Lists the files of a folder, and keeps a command from writing over what it reads."""

import os
import sys
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from stat import S_ISREG

from ..errors import FileError
from .lines import STDIN, note


def walk(folder: Path, seen: set[Path] | None = None) -> Iterator[tuple[Path, str | None]]:
    """Each file under a folder and its linked subfolders, with any reason not to read it.

    seen: the folders that were walked already.
    """
    seen = seen or {folder.resolve()}
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$")):
            yield path, "hidden, or the lock file of an office program"
        elif not path.is_dir():
            yield path, None if path.is_file() else "no plain file, or a broken link"
        elif path.is_symlink() and any(map(path.resolve().is_relative_to, seen)):
            yield path, "a link to a folder that is read under its own name"
        elif not os.access(path, os.R_OK):
            yield path, "no permission to read"
        else:
            seen.add(path.resolve())
            yield from walk(path, seen)


def files_to_read(
    folder: Path, suffixes: Collection[str] | None, without: Path | None = None
) -> list[Path]:
    """The files of a folder that can be read. All others are named in a note.

    suffixes: the extensions to read, or None for any.
    without: a subfolder that holds output.
    """
    found: dict[str | None, list[Path]] = {}
    for path, reason in walk(folder):
        if suffixes and path.suffix.lower() not in suffixes:
            reason = reason or f"only {', '.join(suffixes)} are read"
        if not (without and path.resolve().is_relative_to(without.resolve())):
            found.setdefault(reason, []).append(path)
    for reason in filter(None, found):
        note(f"Skipped {', '.join(map(str, found[reason]))}: {reason}.")
    return found.get(None, [])


def input_size(path: Path) -> int:
    """The bytes of a file, or of a folder's files. For standard input, 0."""
    if path == STDIN:
        return 0
    files = (file for file, skipped in walk(path) if not skipped) if path.is_dir() else [path]
    return sum(file.stat().st_size for file in files)


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | str | None]) -> None:
    """Refuse to write over an input, under whatever name.

    outputs: files, of which None is standard output.
    inputs: files and folders. Whatever does not exist, such as None or a package, is passed over.
    """
    read: set[object] = set()
    for path in map(Path, filter(None, inputs)):
        files = (file for file, _ in walk(path)) if path != STDIN and path.is_dir() else [path]
        read.update(filter(None, map(_identity, files)))
    for output in outputs:
        if _identity(output) in read:
            problem = "the results would go into the input. Give the output another place."
            raise FileError(output or "standard output", None, problem)


def _identity(path: Path | None) -> tuple[int, int] | Path | None:
    """What tells a plain file from all others."""
    try:
        if path is None or path == STDIN:
            status = os.fstat((sys.stdout if path is None else sys.stdin).fileno())
        else:
            status = path.stat()
    except OSError:
        return None
    if not S_ISREG(status.st_mode):
        return None
    # Some network drives have no inode numbers.
    return (status.st_dev, status.st_ino) if status.st_ino else path and path.resolve()
