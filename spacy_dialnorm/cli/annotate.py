"""The commands that work on plain text, line by line."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from spacy.language import Language
from spacy.tokens import Doc
from typer import Argument, Option

from ..components.base import DialectPipe
from ..components.normalizer import DialectNormalizer
from ..corpus.files import STDIN, stream_lines
from ..errors import DialnormError, FileError
from ..text.segments import segment
from .options import Lang, Model, find_pipes, load_pipeline

File = Annotated[Path, Argument(help="UTF-8 text. Without it, standard input is read.")]
_BATCH_CHARACTERS = 100_000


def normalize(
    file: File = STDIN,
    lang: Lang = None,
    model: Model = None,
    dialect: Annotated[str | None, Option(help="The text's dialect, if you know it.")] = None,
) -> None:
    """Write each line in its conventional spelling."""
    nlp = load_pipeline(lang, model, "dialect_normalizer")
    find_pipes(nlp, DialectNormalizer)
    for doc in _annotate(nlp, file, dialect):
        print(doc._.normalized)


def identify(
    file: File = STDIN,
    lang: Lang = None,
    model: Model = None,
    scores: Annotated[bool, Option("--scores", help="Write JSON with probabilities.")] = False,
) -> None:
    """Write each line's dialect, or - if it has none."""
    nlp = load_pipeline(lang, model, "dialect_identifier")
    if not any(pipe.labels for pipe in find_pipes(nlp, DialectPipe)):
        raise DialnormError("The model knows no dialects. Train it on pairs with dialect labels.")
    for doc in _annotate(nlp, file, None):
        if scores:
            found = {"dialect": doc._.dialect, "scores": doc._.dialect_scores}
            print(json.dumps(found, ensure_ascii=False))
        else:
            print(doc._.dialect or "-")


def _annotate(nlp: Language, file: Path, dialect: str | None) -> Iterator[Doc]:
    # Our components need no tokenizer, and spaCy's takes quadratic time on runs of emoji.
    tokenize = not all(isinstance(pipe, DialectPipe) for _, pipe in nlp.pipeline)
    for lines in _batches(file, nlp.max_length):
        # The vocabulary would otherwise grow with the input.
        with nlp.memory_zone():
            docs = [nlp.make_doc(line) if tokenize else _segmented(nlp, line) for line in lines]
            for doc in docs if dialect else ():
                doc._.dialect = dialect
            yield from nlp.pipe(docs, batch_size=len(docs))


def _segmented(nlp: Language, line: str) -> Doc:
    segments = segment(line)
    return Doc(nlp.vocab, segments.texts, segments.spaces)


def _batches(file: Path, longest: int) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for number, line in enumerate(stream_lines(file), 1):
        if len(line) > longest:
            raise FileError(file, number, f"longer than {longest:,} characters. Divide the line.")
        batch.append(line)
        size += len(line) + 20
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
