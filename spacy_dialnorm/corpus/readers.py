"""Reads a corpus in any supported format."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from spacy.vocab import Vocab

from ..errors import FileError
from ..files.headers import USUAL_COLUMNS, Columns
from ..files.paths import files_to_read
from ..labels import LEFT_ALONE
from .aligned import Aligned, Entry, align_entries, label_key
from .docs import from_doc, read_docs
from .m2 import read_m2
from .pairs import read_json_lines, read_parallel, read_table
from .vertical import read_conllu, read_norm, read_vrt


def _read_doc_bin(path: Path, *_: object) -> Iterable[Aligned]:
    return (from_doc(doc) for doc in read_docs(path, Vocab()) if len(doc))


# A reader takes a path, the columns and an encoding. A new corpus format is a row here.
_READERS: dict[str, Callable[[Path, Columns, str | None], Iterable[Entry | Aligned]]] = {
    **dict.fromkeys([".csv", ".tsv", ".txt", ".xlsx"], read_table),
    **dict.fromkeys([".jsonl", ".ndjson"], read_json_lines),
    ".norm": read_norm,
    ".vrt": read_vrt,
    ".conllu": read_conllu,
    ".m2": read_m2,
    ".spacy": _read_doc_bin,
}


def read_corpus(
    path: Path,
    target: Path | None = None,
    columns: Columns = USUAL_COLUMNS,
    encoding: str | None = None,
) -> list[Aligned]:
    """The aligned sentences of a file, or of a folder of files.

    target: the normalized text, if `path` holds only the dialect text.
    columns: the user's names for the fields.
    encoding: that of text files, by default UTF-8.
    """
    items: list[Entry | Aligned] = [*read_parallel(path, target, encoding)] if target else []
    for file in () if target else _files(path):
        items += _READERS[file.suffix.lower()](file, columns, encoding)
    sentences = [item for item in items if isinstance(item, Aligned)]
    sentences += align_entries([item for item in items if isinstance(item, Entry)])
    if not sentences:
        raise FileError(path, None, "there are no pairs here. Give a corpus with at least one.")
    _unify_labels(sentences)
    return sentences


def _files(path: Path) -> list[Path]:
    suffixes = list(_READERS)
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


def _unify_labels(sentences: Sequence[Aligned]) -> None:
    """Labels that differ only in letter case or a full stop take their commonest spelling."""
    spellings = {label_key(label): label for label in LEFT_ALONE}
    for label, _ in Counter(s.dialect for s in sentences if s.dialect).most_common():
        spellings.setdefault(label_key(label), label)
    for sentence in sentences:
        sentence.dialect = sentence.dialect and spellings[label_key(sentence.dialect)]
