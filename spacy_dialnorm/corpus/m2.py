"""Reads gold edits in the M² format."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from ..errors import FileError
from ..files.headers import Columns
from ..files.lines import read_lines
from .aligned import Entry


class Edit(NamedTuple):
    """Source words from `start` to `end` are to be replaced by any one of the corrections."""

    start: int
    end: int
    corrections: tuple[str, ...]


class Annotated(NamedTuple):
    """A sentence of an M² file."""

    words: list[str]
    # The edits of each annotator.
    edits: dict[str, list[Edit]]

    def target(self) -> str:
        """The sentence as its first annotator corrects it."""
        words = self.words.copy()
        first = next(iter(self.edits.values()), [])
        for start, end, corrections in sorted(first, key=lambda edit: edit[:2])[::-1]:
            words[start:end] = corrections[0].split()
        return " ".join(words)


def read_annotations(path: Path, encoding: str | None = None) -> list[Annotated]:
    """The sentences of an M² file with their edits."""
    sentences: list[Annotated] = []
    for number, line in enumerate(read_lines(path, encoding), 1):
        if line.startswith("S "):
            sentences.append(Annotated(line[2:].split(), {}))
        elif line.strip():
            try:
                span, kind, corrections, _, _, annotator = line.removeprefix("A ").split("|||")
                start, end = map(int, span.split())
                edits = sentences[-1].edits.setdefault(annotator.strip(), [])
            except (ValueError, IndexError):
                problem = "expected 'S sentence' or 'A start end|||type|||correction|||…'."
                raise FileError(path, number, problem) from None
            if kind != "noop":
                if not 0 <= start <= end <= len(sentences[-1].words):
                    raise FileError(path, number, "the edit lies outside its sentence. Correct it.")
                options = corrections.replace("-NONE-", "").split("||")
                edits.append(Edit(start, end, tuple(option.strip() for option in options)))
    return sentences


def read_m2(path: Path, columns: Columns, encoding: str | None = None) -> Iterator[Entry]:
    """The pairs of an M² file."""
    for sentence in read_annotations(path, encoding):
        yield Entry([(" ".join(sentence.words), sentence.target())])


def edits_for(
    path: Path, sources: Sequence[str], encoding: str | None = None
) -> list[list[list[Edit]]]:
    """Each annotator's edits for each of some sentences, which the file must hold in order."""
    sentences = read_annotations(path, encoding)
    for number, (source, sentence) in enumerate(zip_longest(sources, sentences), 1):
        if source is None or sentence is None or source.split() != sentence.words:
            problem = f"sentence {number} is not that of the corpus. Give the matching file."
            raise FileError(path, None, problem)
    return [list(sentence.edits.values()) for sentence in sentences]
