"""The `dialect_tagger` component."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from threading import Lock
from typing import Any, SupportsIndex

from spacy.language import Language
from spacy.pipeline import EntityRecognizer, Pipe
from spacy.tokens import Doc
from spacy.util import minibatch
from spacy.vocab import Vocab

from ..attributes.dialects import is_identified, token_dialect, token_region
from ..errors import DialnormError
from ..labels import LEFT_ALONE
from ..tagging import inner_pipeline
from ..tagging.conventions import Conventions
from ..tagging.languages import CLITICS, conventions_of
from ..tagging.normalized_words import Word, make_doc, read_words, split_sentences
from ..tagging.parts import register_parts
from ..tagging.scorer import score_tagger
from ..tagging.tag_functions import TagFunction, tag_with
from ..tagging.transfer import Transfer

_LOADING = Lock()
_FOLDER = "pipeline"


class DialectTagger(Pipe):
    """Runs a tagger on the normalized words, and copies its annotations to the tokens.

    vocab: the vocabulary of the docs to annotate.
    pipeline: a pipeline, its name or its folder, or a function from words to annotations. A name
        or a folder is opened at first use, so that a saved copy never needs it. None is the
        language's bundled tagger.
    name: the component's name in its pipeline.
    exclude: components of the named pipeline to leave out.
    conventions: write dialect sentences as the standard language does, with its capitals.
    recognizers: components that read the raw text. Their entities give way to the tagger's.
    scorer: what `nlp.evaluate` calls.
    """

    def __init__(
        self,
        vocab: Vocab,
        pipeline: str | Path | Language | TagFunction | None = None,
        name: str = "dialect_tagger",
        *,
        exclude: Iterable[str] = (),
        conventions: bool = True,
        recognizers: Iterable[EntityRecognizer] = (),
        scorer: Callable | None = score_tagger,
    ) -> None:
        pipeline = pipeline or inner_pipeline.bundled_tagger(vocab.lang)
        if not pipeline:
            raise DialnormError(
                f"dialect_tagger needs a pipeline to run, since none is bundled for "
                f"'{vocab.lang}'. Give its name or its folder, as in "
                '`nlp.add_pipe("dialect_tagger", config={"pipeline": "de_core_news_sm"})`.'
            )
        register_parts()
        self.vocab, self.name, self.scorer = vocab, name, scorer
        self._source, self._exclude = pipeline, list(exclude)
        self._uses_conventions, self._recognizers = conventions, list(recognizers)
        self._tagger: Language | TagFunction | None = None
        self._norms: dict[str, str] = {}
        if callable(pipeline):
            self._use(pipeline)

    @property
    def tagger(self) -> Language | TagFunction:
        """The pipeline or the function that does the tagging."""
        with _LOADING:
            if self._tagger is None:
                assert not callable(self._source)
                return self._use(inner_pipeline.open_pipeline(self._source, self._exclude))
        return self._tagger

    def _use(self, tagger: Language | TagFunction) -> Language | TagFunction:
        self._norms = inner_pipeline.tokenizer_norms(tagger) if isinstance(tagger, Language) else {}
        self._tagger = tagger
        return tagger

    @property
    def _reads_dialect(self) -> bool:
        """Whether the tagger was made for normalized dialect, and not for the standard language."""
        tagger = self.tagger
        if isinstance(tagger, Language):
            return tagger.meta.get("reads_dialect", False)
        return getattr(tagger, "reads_dialect", False)

    @property
    def _conventions(self) -> Conventions | None:
        is_wanted = self._uses_conventions and not self._reads_dialect
        return conventions_of(self.vocab.lang) if is_wanted else None

    def memory_zone(self, mem: Any = None) -> AbstractContextManager:
        """`nlp.memory_zone()` also frees the words that the tagger's own vocabulary takes up."""
        tagger = self.tagger
        if isinstance(tagger, Language) and tagger.vocab is not self.vocab:
            return tagger.memory_zone(mem)
        return nullcontext()

    def __call__(self, doc: Doc) -> Doc:
        """Annotate a doc that has been normalized."""
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Annotate a stream of docs, `batch_size` at a time."""
        for docs in minibatch(stream, size=batch_size):
            try:
                self.set_annotations(docs, self.predict(docs))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def prepare(self, doc: Doc) -> tuple[list[Word], Doc]:
        """The words that the tagger is to see, and a doc of them."""
        tagger, words = self.tagger, self._words(doc)
        new = make_doc(words, doc, tagger.vocab if isinstance(tagger, Language) else self.vocab)
        for index, word in enumerate(words):
            if word.text in self._norms:
                new[index].norm_ = self._norms[word.text]
        return words, new

    def predict(self, docs: Iterable[Doc]) -> list[tuple[list[Word], Doc]]:
        """For each doc, the words that the tagger saw, and the tagged doc of them."""
        tagger, docs = self.tagger, list(docs)
        prepared = list(map(self.prepare, docs))
        if isinstance(tagger, Language):
            tagged = tagger.pipe([new for words, new in prepared if words])
            return [(words, next(tagged) if words else new) for words, new in prepared]
        for doc, (words, new) in zip(docs, prepared):
            sentences = [
                (part, [_region(doc, words[part])] if self._reads_dialect else [])
                for part in split_sentences(words, doc)
            ]
            tag_with(tagger, new, sentences)
        return prepared

    def _words(self, doc: Doc) -> list[Word]:
        conventions = self._conventions
        words = read_words(doc, conventions.restored if conventions else None)
        # With every token deleted, the text itself is all that there is to tag.
        words = words or [Word(t.text, bool(t.whitespace_), (t.i,)) for t in doc]
        if not conventions:
            return words
        written = []
        for part in split_sentences(words, doc):
            sentence = words[part]
            written += conventions.apply(sentence, doc) if _is_dialect(doc, sentence) else sentence
        return written

    def set_annotations(self, docs: Iterable[Doc], found: Iterable[tuple[list[Word], Doc]]) -> None:
        """Copy what `predict` found to the docs."""
        conventions = self._conventions
        replaced = {label for recognizer in self._recognizers for label in recognizer.labels}
        for doc, (words, tagged) in zip(docs, found):
            if words:
                inner_pipeline.check_tokens(tagged, len(words))
                transfer = Transfer(doc, words, tagged)
                transfer.copy_tags(conventions.joined_tags if conventions else {})
                transfer.tag_clitics(CLITICS.get(self.vocab.lang, {}))
                transfer.copy_sentences()
                transfer.copy_entities(replaced)

    def __setstate__(self, state: Any) -> None:
        # A pickle may be opened in another process.
        register_parts()
        super().__setstate__(state)  # type: ignore[misc]

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """A pickle holds the pipeline even before first use."""
        self._use(self.tagger)
        return super().__reduce_ex__(protocol)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The tagging pipeline as bytes. A function is not saved."""
        tagger = self.tagger
        return inner_pipeline.pack_pipeline(tagger) if isinstance(tagger, Language) else b""

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "DialectTagger":
        """Load what `to_bytes` gave."""
        if bytes_data:
            inner_pipeline.import_code(self._source)
            self._use(inner_pipeline.unpack_pipeline(bytes_data))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save the tagging pipeline in a folder. A function is not saved."""
        tagger = self.tagger
        Path(path).mkdir(parents=True, exist_ok=True)
        if isinstance(tagger, Language):
            tagger.to_disk(Path(path, _FOLDER))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "DialectTagger":
        """Load what `to_disk` saved."""
        if self._tagger is None or isinstance(self._tagger, Language):
            inner_pipeline.import_code(self._source)
            self._use(inner_pipeline.open_pipeline(Path(path, _FOLDER)))
        return self


def _dialect(doc: Doc, sentence: Sequence[Word]) -> str | None:
    return token_dialect(doc, doc[sentence[0].tokens[0]].idx)


def _region(doc: Doc, sentence: Sequence[Word]) -> str | None:
    return token_region(doc, doc[sentence[0].tokens[0]].idx)


def _is_dialect(doc: Doc, sentence: Sequence[Word]) -> bool:
    dialect = _dialect(doc, sentence)
    return dialect not in LEFT_ALONE if dialect else not is_identified(doc)
