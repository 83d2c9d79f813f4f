"""A model that identifies dialects, and how its weights are found, saved and loaded."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from threading import RLock
from typing import Any, ClassVar, TypeVar

from thinc.api import Model

from ..errors import DialnormError
from ..identification.backend import Backend
from ..identification.documents import Identification, identify_documents
from ..identification.identifier import Identifier
from ..text.segments import WORD
from ..text.sentences import Sentence
from . import storage
from .texts import Result, Text

Item = TypeVar("Item")
# Gives a sentence its vectors, from the number of its text and the offsets of its words.
Embed = Callable[[Sentence, int, Sequence[int]], None]
# Each batch brings the models' tables into the processor's cache. Larger ones gain nothing.
BATCH_CHARACTERS = 100_000
_LOADING = RLock()


def bounded(items: Iterable[Item], size_of: Callable[[Item], int], limit: int) -> Iterator[list]:
    """The items in order, in batches that end once their sizes add up to `limit`."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += size_of(item) + 1
        if size >= limit:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class DialectModel:
    """Identifies the dialect of texts and of their sentences.

    Until it is trained or loaded, a model has no weights. It then takes the bundled ones at first
    use, so they can never replace a user's own.

    lang: the language whose bundled model to take.
    identifier: the back end. By default, the built-in one.
    """

    parts: ClassVar[tuple[str, ...]] = ("identifier",)
    dialect_words: frozenset[str] = frozenset()
    max_length = 1_000_000

    def __init__(self, lang: str, identifier: Backend | None = None) -> None:
        self.lang, self.identifier = lang, identifier or Identifier()
        self.has_weights = not self.identifier.is_trainable

    @property
    def labels(self) -> tuple[str, ...]:
        """The dialects that can be identified."""
        # spaCy asks for labels before training starts, so this must not load an engine.
        folder = None if self.has_weights else self._bundled()
        return _saved_labels(folder) if folder else self.identifier.labels

    @property
    def encoder(self) -> Model | None:
        """The layer that has to run on docs first, if there is one."""
        return self.identifier.encoder

    def __call__(
        self, texts: Iterable[str], dialects: Iterable[str | None] | None = None
    ) -> list[Result]:
        """A result for each text. `dialects` has the dialect of each, or None to identify it."""
        self.require_weights()
        given = iter(dialects or ())
        prepared = (
            Text(text, self.dialect_words, [(0, dialect if text.strip() else None)])
            for text, dialect in ((text, next(given, None)) for text in texts)
        )
        batches = bounded(prepared, lambda text: len(text.string), BATCH_CHARACTERS)
        return [result for batch in batches for result in self.predict(batch)]

    def predict(self, texts: Sequence[Text], embed: Embed | None = None) -> list[Result]:
        """A result for each prepared text. A model with an encoder needs `embed`."""
        return list(map(self._result, texts, self._identify(texts, embed)))

    @staticmethod
    def sentences(texts: Sequence[Text], embed: Embed | None = None) -> Iterator[Sentence]:
        """The texts' sentences as they were typed, which is how back ends read them."""
        for number, text in enumerate(texts):
            for part in text.sentences:
                sentence = text.sentence(part)
                if embed:
                    embed(sentence, number, text.segments.starts[part])
                yield sentence

    def _identify(
        self, texts: Sequence[Text], embed: Embed | None = None, dialects_only: bool = False
    ) -> list[Identification]:
        if not texts:
            return []
        backend, sizes = self.identifier, [len(text.sentences) for text in texts]
        sentences = self.sentences(texts, embed)
        if isinstance(backend, Identifier):
            # Sentences that were all kept would set off garbage collections.
            probabilities = backend.predict(sentences, dialects_only)
        else:
            probabilities = backend.predict(list(sentences), dialects_only)
        lengths = [t.segments.kinds[part].count(WORD) for t in texts for part in t.sentences]
        return identify_documents(probabilities, sizes, backend.classes, backend.regions, lengths)

    def _result(self, text: Text, found: Identification) -> Result:
        """The user's dialects outrank those that were found."""
        dialects = [own or other for own, other in zip(text.given, found.sentences)]
        dialect = text.given[0] if dialects and all(text.given) else found.dialect
        return Result(text.string, dialect, self.identifier.region(dialect), found.scores, dialects)

    def _bundled(self) -> Path | None:
        is_built_in = isinstance(self.identifier, Identifier)
        return storage.bundled_folder(self.lang) if is_built_in else None

    def _take_bundled(self) -> None:
        if folder := self._bundled():
            self.load(storage.read_parts(folder, self.parts))

    def load_bundled(self) -> None:
        """Take the bundled weights, if the model has none and the language has some."""
        with _LOADING:
            if not self.has_weights:
                self._take_bundled()

    def require_weights(self) -> None:
        """As `load_bundled`, but raise if that leaves the model without weights."""
        self.load_bundled()
        if self.has_weights:
            return
        if isinstance(self.identifier, Identifier):
            raise storage.no_model_error(self.lang)
        raise DialnormError(
            f"The identifier has an untrained {self.identifier.kind} back end. Train it with "
            "`spacy train`, or leave `backend` out to use the bundled model."
        )

    def restart(self, base: str | None = None) -> None:
        """Begin training from nothing, or from a bundled language or a pipeline's folder."""
        self.identifier.reset()
        if base:
            self.load(storage.read_parts(storage.find_model(base), self.parts))
        self.has_weights = True

    def pack(self, part: str) -> bytes:
        """The content of the model file for one of `parts`."""
        self.load_bundled()
        return storage.pack(self._get_part(part) if self.has_weights else None)

    def load(self, files: Mapping[str, storage.Stored]) -> None:
        """Take the weights in some model files, by part. The other parts stay as they are."""
        if any(stored.data is None for stored in files.values()):
            return
        if len(files) < len(self.parts):
            self.load_bundled()
        for part, stored in files.items():
            with storage.reading(stored.source):
                self._set_part(part, stored)
        self.has_weights |= len(files) == len(self.parts)

    def _get_part(self, part: str) -> Any:
        return self.identifier.to_data()

    def _set_part(self, part: str, stored: storage.Stored) -> None:
        if stored.data.get("kind", Identifier.kind) != self.identifier.kind:
            kind = self.identifier.kind
            raise stored.error(f"this model is not for the {kind} back end. Change `backend`.")
        self.identifier.from_data(stored.data)


@cache
def _saved_labels(folder: Path) -> tuple[str, ...]:
    return Identifier(storage.read_identifier(folder).data).labels
