"""Reads a corpus in any supported format."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from spacy.vocab import Vocab

from ..errors import FileError
from ..files.paths import files_to_read
from ..labels import LEFT_ALONE
from .aligned import Aligned, align_entries
from .docs import from_doc, read_docs
from .entries import USUAL_COLUMNS, Columns, Entry
from .m2 import read_m2
from .parallel import read_parallel
from .review import read_review
from .tables import read_delimited, read_json_lines, read_workbook
from .vertical import read_conllu, read_norm, read_vrt

_READERS: dict[str, Callable[[Path, Columns, str | None], Iterable[Entry]]] = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".txt": read_delimited,
    ".xlsx": read_workbook,
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
    ".norm": read_norm,
    ".vrt": read_vrt,
    ".conllu": read_conllu,
    ".m2": read_m2,
}
_DOC_BIN = ".spacy"


def read_corpus(
    path: Path,
    target: Path | None = None,
    columns: Columns = USUAL_COLUMNS,
    encoding: str | None = None,
) -> list[Aligned]:
    """The aligned sentences of a file, of a folder of files, or of `path` beside `target`."""
    sentences: list[Aligned] = []
    entries: list[Entry] = []
    if target:
        entries = read_parallel(path, target, encoding)
    else:
        for file in _files(path):
            if file.suffix.lower() == _DOC_BIN:
                sentences += [from_doc(doc) for doc in read_docs(file, Vocab()) if len(doc)]
            elif corrections := read_review(file, encoding):
                sentences += corrections
            else:
                entries += _READERS[file.suffix.lower()](file, columns, encoding)
    sentences += align_entries(entries)
    if not sentences:
        raise FileError(path, None, "there are no pairs here. Give a corpus with at least one.")
    _unify_labels(sentences)
    return sentences


def _files(path: Path) -> list[Path]:
    suffixes = [*_READERS, _DOC_BIN]
    if path.is_dir():
        # Text files in a folder are mostly licences and notes.
        suffixes.remove(".txt")
        return files_to_read(path, suffixes)
    if path.suffix.lower() not in suffixes:
        problem = (
            f"unknown format. Use one of {', '.join(suffixes)}, or for plain text "
            "give the normalized file with --target."
        )
        raise FileError(path, None, problem)
    return [path]


def _label_key(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold().rstrip(".")


def _unify_labels(sentences: Sequence[Aligned]) -> None:
    """Labels that differ only in letter case or a full stop take their commonest spelling."""
    spellings = {_label_key(label): label for label in LEFT_ALONE}
    for label, _ in Counter(s.dialect for s in sentences if s.dialect).most_common():
        spellings.setdefault(_label_key(label), label)
    for sentence in sentences:
        sentence.dialect = sentence.dialect and spellings[_label_key(sentence.dialect)]
