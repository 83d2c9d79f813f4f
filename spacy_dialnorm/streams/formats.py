"""The formats of input and output, and the file extensions that stand for them."""

from pathlib import Path
from typing import Literal

from ..errors import FileError

InputFormat = Literal["text", "csv", "tsv", "xlsx", "jsonl"]
OutputFormat = Literal["text", "csv", "tsv", "xlsx", "jsonl", "conllu", "spacy"]

INPUT_SUFFIXES: dict[str, InputFormat] = {
    ".txt": "text",
    ".csv": "csv",
    ".tsv": "tsv",
    ".xlsx": "xlsx",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
}
OUTPUT_SUFFIXES: dict[str, OutputFormat] = {
    **INPUT_SUFFIXES,
    ".conllu": "conllu",
    ".spacy": "spacy",
}
TABLES = ("csv", "tsv", "xlsx")
DELIMITERS = {"csv": ",", "tsv": "\t"}
# Taken for plain text, these would come out spoiled.
_OTHER_FORMATS = """.doc .docx .odt .rtf .pdf .xls .xlsm .ods .numbers .json .parquet .xml .html
    .eaf .textgrid .conllu .spacy .gz .zip""".split()


def input_format(path: Path) -> InputFormat:
    suffix = path.suffix.lower()
    if suffix in _OTHER_FORMATS:
        problem = (
            f"{suffix} files cannot be read. Save it as one of {', '.join(INPUT_SUFFIXES)}, "
            "or if it is one already, say which with --input-format."
        )
        raise FileError(path, None, problem)
    return INPUT_SUFFIXES.get(suffix, "text")


def output_format(path: Path) -> OutputFormat | None:
    suffix = path.suffix.lower()
    if suffix in _OTHER_FORMATS and suffix not in OUTPUT_SUFFIXES:
        problem = f"{suffix} files cannot be written. Use one of {', '.join(OUTPUT_SUFFIXES)}."
        raise FileError(path, None, problem)
    return OUTPUT_SUFFIXES.get(suffix)


def suffix_of(format: OutputFormat) -> str:
    return ".txt" if format == "text" else f".{format}"
