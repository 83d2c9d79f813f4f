"""What both components share: the identifier, bundled weights, and saving."""

import gc
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any, ClassVar

import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..attributes.dialects import write_doc_dialect
from ..errors import DialnormError, FileError
from ..files.lines import replacing
from ..identification.documents import Identification
from ..identification.identifier import Identifier
from ..labels import LEFT_ALONE, UNNAMED, split_domain
from ..learning.lexicon import Lexicon
from ..text.segments import segment
from . import storage
from .passage import Passage, words_of

_LOADING = Lock()
# Bounds the memory that a batch of long docs takes.
_BATCH_TOKENS = 20_000


@contextmanager
def _no_collections() -> Iterator[None]:
    """A batch or a model's file makes many containers and no cycles. They would set off searches
    of the whole heap for garbage, which take up to a quarter of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class DialectPipe(TrainablePipe):
    """Until it is trained or loaded, a component has no weights. It then takes the bundled ones
    at first use, so they can never replace a user's own."""

    parts: ClassVar[tuple[str, ...]] = ("identifier",)

    def __init__(self, vocab: Vocab, model: Model, name: str, scorer: Callable | None) -> None:
        self.vocab, self.model, self.name, self.scorer = vocab, model, name, scorer
        self.cfg: dict[str, Any] = {}
        self._identifier = Identifier()
        self._has_weights = False
        self._needs_gold = True

    @property
    def labels(self) -> tuple[str, ...]:
        if not self._has_weights and self._has_bundled():
            # spaCy asks for labels before training starts, so this must not load an engine.
            return _bundled_labels(self.vocab.lang)
        return self._identifier.labels

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in minibatch(stream, batch_size):
            for some in _bounded(docs):
                with _no_collections():
                    annotated = list(super().pipe(some, batch_size=len(some)))
                yield from annotated

    def _has_bundled(self) -> bool:
        return self.vocab.lang in storage.bundled_languages()

    def _load_bundled(self) -> None:
        with _LOADING:
            if not self._has_weights:
                self._take_bundled()

    def _take_bundled(self) -> None:
        if self._has_bundled():
            self.from_disk(storage.BUNDLED / self.vocab.lang)

    def _require_weights(self) -> None:
        if not self._has_weights:
            self._load_bundled()
        if not self._has_weights:
            raise storage.no_model_error(self.vocab.lang)

    def _identify(
        self, passages: Sequence[Passage], dialects_only: bool = False
    ) -> list[Identification]:
        documents = [[passage.words(part) for part in passage.sentences] for passage in passages]
        return self._identifier.identify(documents, dialects_only) if documents else []

    @staticmethod
    def _write_identification(passage: Passage, found: Identification) -> None:
        write_doc_dialect(passage.doc, found.dialect, found.scores)
        pairs = zip(passage.given_dialects(), found.sentences)
        passage.write_dialects([given or dialect for given, dialect in pairs])

    def _start_training(
        self,
        base: str | None,
        sentences: Sequence[tuple[Sequence[str], str]],
        labelled_text: Iterable[tuple[str, str]],
        word_counts: Mapping[str, float],
        priors: Mapping[str, float] | None,
    ) -> None:
        self._identifier = Identifier()
        if base:
            self.from_disk(storage.find_model(base))
            # The base's labels would compete with another set of labels.
            if {label for _, label in sentences} - {*self._identifier.labels, *LEFT_ALONE, UNNAMED}:
                self._identifier = Identifier()
        self._has_weights, self._needs_gold = True, False
        self._identifier.lexicon = Lexicon.from_counts(word_counts, spelling=False)
        self._identifier.priors = priors or {}
        for words, label in sentences:
            self._identifier.add(words, label)
        for text, label in labelled_text:
            self._identifier.add(words_of(segment(text)), split_domain(label)[0])

    def _start_without_gold(self, nlp: Language | None) -> None:
        """Keep the weights. The examples may be meant for another component."""
        others = [pipe for _, pipe in nlp.pipeline] if nlp else []
        self._needs_gold = not any(
            getattr(pipe, "is_trainable", False) and not isinstance(pipe, DialectPipe)
            for pipe in others
        )

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        losses = {} if losses is None else losses
        losses[self.name] = losses.get(self.name, 0.0) + self._learn(examples, drop)
        if sgd:
            self.finish_update(sgd)
        return losses

    def _learn(self, examples: Sequence[Example], drop: float) -> float:
        """Learn from a batch, and return the loss."""
        raise NotImplementedError

    def _check_gold(self, examples: Sequence[Example], has_gold: bool, attribute: str) -> None:
        if has_gold:
            self._needs_gold = False
        elif examples and self._needs_gold:
            raise DialnormError(
                f"'{self.name}' cannot be trained: the examples have no `{attribute}`. Make the "
                "corpus with `dialnorm convert` or `DocBin(store_user_data=True)`, and read it "
                "without `gold_preproc` and `max_length`, which drop extensions. To leave the "
                "component as it is, list it in `frozen_components`."
            )

    def _get_part(self, part: str) -> Any:
        return self._identifier.classifier.to_data()

    def _set_part(self, part: str, data: Any, source: Path | str) -> None:
        self._identifier = Identifier(data)

    def _pack(self) -> dict[str, bytes]:
        self._load_bundled()
        return {
            part: storage.pack(self._get_part(part) if self._has_weights else None)
            for part in self.parts
        }

    @_no_collections()
    def _unpack(self, contents: Mapping[str, tuple[bytes, Path | str]]) -> None:
        stored = {}
        for part, (content, source) in contents.items():
            with _reading(source):
                stored[part] = storage.unpack(content, source)
        if None not in stored.values():
            for part, data in stored.items():
                with _reading(contents[part][1]):
                    self._set_part(part, data, contents[part][1])
                    self._identifier.labels  # noqa: B018  Unpacks it now, and not at first use.
            self._has_weights = True

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self._pack())

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "DialectPipe":
        with _reading(self.name):
            packed = srsly.msgpack_loads(bytes_data)
            contents = {part: (packed[part], self.name) for part in self.parts}
        self._unpack(contents)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        for part, content in self._pack().items():
            with replacing(Path(path, part + storage.SUFFIX)) as draft:
                draft.write_bytes(content)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "DialectPipe":
        files = {part: Path(path, part + storage.SUFFIX) for part in self.parts}
        for file in files.values():
            if not file.is_file():
                raise FileError(file, None, "the model lacks this file. Copy its whole folder.")
        self._unpack({part: (file.read_bytes(), file) for part, file in files.items()})
        return self


def _bounded(docs: Iterable[Doc]) -> Iterator[list[Doc]]:
    """Unlike spaCy's `minibatch_by_words`, this keeps the order of long docs."""
    batch, size = [], 0
    for doc in docs:
        batch.append(doc)
        size += len(doc)
        if size >= _BATCH_TOKENS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


@contextmanager
def _reading(source: Path | str) -> Iterator[None]:
    """Data of the wrong shape fails in many ways, which all mean the same to a user."""
    try:
        yield
    except DialnormError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        problem = "the model is damaged, or is for another component. Copy or train it again."
        raise FileError(source, None, problem) from error


def read_bundled(lang: str, part: str) -> Any:
    path = storage.BUNDLED / lang / (part + storage.SUFFIX)
    return storage.unpack(path.read_bytes(), path)


@cache
def _bundled_labels(lang: str) -> tuple[str, ...]:
    return Identifier(read_bundled(lang, "identifier")).labels


def labelled_sentences(passage: Passage) -> list[tuple[list[str], str]]:
    return [
        (passage.words(part), split_domain(dialect)[0])
        for part, dialect in zip(passage.sentences, passage.dialects())
        if dialect
    ]
