"""The `convert` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..corpus.aligned import Aligned, count_words
from ..corpus.docs import write_docs
from ..corpus.readers import read_corpus
from ..corpus.review import is_correction
from ..errors import FileError
from ..files.headers import Columns
from ..files.lines import note
from ..files.paths import check_outputs
from .options import DialectColumn, Encoding, SourceColumn, Target, TargetColumn, blank

_MOST_PARAPHRASE = 0.1


def convert(
    corpus: Annotated[Path, Argument(help="A corpus file, or a folder of them.")],
    output: Annotated[Path, Argument(help="The .spacy file to write, or its folder.")],
    lang: Annotated[str, Option("--lang", "-l", help="Language of the tokenizer.")] = "xx",
    target: Target = None,
    source_column: SourceColumn = None,
    target_column: TargetColumn = None,
    dialect_column: DialectColumn = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Align a corpus and save it for `spacy train`."""
    if output.is_dir():
        output /= f"{corpus.resolve().stem}.spacy"
    if output.suffix != ".spacy":
        raise FileError(output, None, "give the output a name that ends in .spacy.")
    check_outputs([output], [corpus, target])
    nlp = blank(lang)
    columns = Columns(source_column, target_column, dialect_column)
    write_docs(output, nlp, read_and_report(corpus, target, columns, encoding))


def read_and_report(
    path: Path, target: Path | None, columns: Columns, encoding: str | None = None
) -> list[Aligned]:
    sentences = read_corpus(path, target, columns, encoding)
    whole = [sentence for sentence in sentences if not is_correction(sentence)]
    counts = []
    if whole:
        words, set_aside = count_words(whole)
        counts.append(
            f"{len(whole):,} sentences, {words:,} words, "
            f"{set_aside:,} ({set_aside / max(words, 1):.1%}) set aside as paraphrase"
        )
    if corrections := len(sentences) - len(whole):
        counts.append(f"{corrections:,} correction{'s' * (corrections > 1)}")
    note(f"{path}: {'; '.join(counts)}")
    if whole and set_aside > _MOST_PARAPHRASE * words:
        note(
            "Much of this corpus is paraphrase, not respelling, so a model will learn wrong "
            "changes from it. It needs pairs that correspond word for word."
        )
    return sentences
