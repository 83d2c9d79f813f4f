"""Reads what training can use beside the pairs: a word list, and labelled text."""

from collections import defaultdict
from pathlib import Path

import regex

from ..errors import FileError
from .files import read_lines

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}'’]*")
_NUMBER = r"(\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)"
_WORD_THEN_COUNT = regex.compile(rf'"?([^\t,;" ]+)"?[\t,; ]+"?{_NUMBER}"?[\t,; ]*')
_COUNT_THEN_WORD = regex.compile(rf"{_NUMBER}[\t,; ]+([^\t,; ]+)")


def read_word_list(path: Path | None, encoding: str | None = None) -> dict[str, float]:
    """A word on each line with its count before or after it. Other lines count as running text."""
    counts: dict[str, float] = defaultdict(float)
    for line in map(str.strip, read_lines(Path(path), encoding) if path else ()):
        if match := _WORD_THEN_COUNT.fullmatch(line):
            counts[match[1]] += float(match[2])
        elif match := _COUNT_THEN_WORD.fullmatch(line):
            counts[match[2]] += float(match[1])
        else:
            for word in _WORD.findall(line):
                counts[word] += 1
    return {word: count for word, count in counts.items() if count}


def read_labelled_text(path: Path | None) -> list[tuple[str, str]]:
    """Sentences with their labels, from lines of a label, a tab and a sentence."""
    sentences = []
    for number, line in enumerate(read_lines(Path(path)) if path else (), 1):
        label, tab, text = line.strip().partition("\t")
        if tab:
            sentences.append((text.strip(), label.strip()))
        elif label:
            raise FileError(str(path), number, "expected a dialect label, a tab and a sentence.")
    return sentences
