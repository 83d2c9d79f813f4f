"""Between aligned sentences and spaCy's docs, examples and .spacy files."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.vocab import Vocab
from srsly.msgpack import Packer, Unpacker

from ..attributes import register
from ..attributes.norms import Tokens, has_norms, read_norms, write_norms
from ..errors import DialnormError, FileError
from ..files.lines import replacing
from ..text.projection import project
from .aligned import Aligned


def to_doc(nlp: Language, sentence: Aligned) -> Doc:
    """A sentence as a doc of the pipeline's tokens, with its norms and its dialect."""
    register()
    doc = nlp.make_doc(sentence.source)
    tokens = Tokens(doc)
    if tokens.text != sentence.source:
        raise DialnormError(f"The tokenizer changes the text {sentence.source!r}. Use another.")
    recut = project(tokens.text, sentence.starts, sentence.pieces, sentence.scores, tokens.starts)
    write_norms(tokens, *recut, compact=True)
    if sentence.dialect:
        doc._.dialect = sentence.dialect
    return doc


def from_doc(doc: Doc) -> Aligned:
    """The inverse of `to_doc`."""
    tokens = Tokens(doc)
    return Aligned(tokens.text, tokens.starts, *read_norms(tokens), doc._.dialect)


def make_docs(nlp: Language, texts: Iterable[str], dialects: Iterable[str | None]) -> Iterator[Doc]:
    """Tokenized texts, each with its dialect set, unless that is None."""
    for text, dialect in zip(texts, dialects):
        doc = nlp.make_doc(text)
        if dialect and text.strip():
            doc._.dialect = dialect
        yield doc


def make_example(nlp: Language, source: str, target: str, dialect: str | None = None) -> Example:
    """A training example from a sentence and its normalization."""
    return Example(nlp.make_doc(source), to_doc(nlp, Aligned.from_pair(source, target, dialect)))


def write_docs(path: Path, nlp: Language, sentences: Iterable[Aligned]) -> None:
    """Save sentences as a .spacy file."""
    # `DocBin` would make a packer for each doc, and each searches the installed entry points.
    docs, pack = DocBin(["ORTH"]), Packer(use_bin_type=True).pack
    for sentence in sentences:
        docs.add(doc := to_doc(nlp, sentence))
        docs.user_data.append(pack(doc.user_data))
    docs.store_user_data = True
    with replacing(path) as draft:
        docs.to_disk(draft)


def read_docs(path: Path, vocab: Vocab) -> Iterator[Doc]:
    """The docs of a .spacy file. Raises on one that has no norms."""
    register()
    try:
        docs = DocBin(store_user_data=True).from_disk(path)
    except ValueError:
        raise FileError(path, None, "this is no .spacy file. Convert the corpus again.") from None
    # One unpacker serves all docs, as one packer does in `write_docs`.
    packed, docs.user_data = iter(docs.user_data), []
    unpacker = Unpacker(raw=False, use_list=False, strict_map_key=False, max_buffer_size=2**31 - 1)
    for number, doc in enumerate(docs.get_docs(vocab), 1):
        if data := next(packed, None):
            unpacker.feed(data)
            doc.user_data.update(unpacker.unpack())
        if len(doc) and not has_norms(doc):
            problem = (
                f"doc {number} has no `token._.norm`. Make the file with `dialnorm convert`, "
                "or with `DocBin(store_user_data=True)`."
            )
            raise FileError(path, None, problem)
        yield doc


def make_corpus_reader(
    path: Path | None, share_docs: bool = False
) -> Callable[[Language], Iterable[Example]]:
    """Reads a .spacy file, and raises on missing gold.

    share_docs: use one doc for both sides of an example, which halves the memory. Only for a
    training corpus, and only if there are no annotating components.
    """
    return partial(_read_examples, path, share_docs)


def _read_examples(path: Path | None, share_docs: bool, nlp: Language) -> Iterator[Example]:
    if path is None:
        raise DialnormError("A corpus has no path. Set it, as with --paths.train and --paths.dev.")
    for doc in read_docs(Path(path), nlp.vocab):
        yield Example(doc if share_docs else nlp.make_doc(doc.text), doc)
