"""Reads a dialect text and its normalization from two files."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from rapidfuzz.distance import Indel

from ..alignment.texts import TEXT_TOLERANCE
from ..errors import FileError
from ..files.lines import read_lines, tidy
from .aligned import Entry

# The share of lines that may look as if they belong with a neighbour.
_MOST_STRAY_LINES = 0.05


def read_parallel(source_path: Path, target_path: Path, encoding: str | None = None) -> list[Entry]:
    source, target = (_filled(read_lines(path, encoding)) for path in (source_path, target_path))
    if source and not target:
        raise FileError(target_path, None, "the file is empty. Give the normalized text.")
    if _lines_correspond(source, target):
        return [Entry([pair]) for pair in zip(source, target)]
    return [whole_text(source, target)] if source else []


def whole_text(source: Iterable[str], target: Iterable[str], dialect: str | None = None) -> Entry:
    """An entry for two texts whose lines need not correspond."""
    return Entry([("\n".join(_filled(source)), " ".join(_filled(target)))], dialect, TEXT_TOLERANCE)


def _filled(lines: Iterable[str]) -> list[str]:
    return [line for line in map(tidy, lines) if line]


def _lines_correspond(source: Sequence[str], target: Sequence[str]) -> bool:
    if len(source) != len(target):
        return False
    stray = 0
    for index, (line, own) in enumerate(zip(source, target)):
        nearby = target[max(index - 1, 0) : index + 2]
        best = max(Indel.normalized_similarity(line, other) for other in nearby)
        uneven = abs(len(line) - len(own)) > 10 + 0.25 * max(len(line), len(own))
        stray += uneven or best > Indel.normalized_similarity(line, own) + 0.1
    return stray <= _MOST_STRAY_LINES * len(source)
