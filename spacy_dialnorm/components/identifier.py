"""The `dialect_identifier` component."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import noop

from ..corpus.resources import read_labelled_text, read_word_list
from ..engines.base import Sentence
from ..errors import DialnormError, FileError
from ..evaluation.scorers import score_identifier
from ..identification.backend import Backend
from ..identification.documents import Identification, identify_documents
from ..labels import FOREIGN
from .base import DialectPipe, labelled_sentences
from .encoding import Encoding
from .passage import Passage


@Language.factory(
    "dialect_identifier",
    assigns=["doc._.dialect", "doc._.dialect_scores", "span._.dialect"],
    default_config={"backend": None, "scorer": {"@scorers": "spacy_dialnorm.identifier_scorer.v1"}},
    default_score_weights={"dialect_acc": 1.0, "dialect_acc_per_type": None},
)
def make_identifier(
    nlp: Language, name: str, backend: Backend | None, scorer: Callable | None
) -> "DialectIdentifier":
    if backend:
        return BackendIdentifier(nlp.vocab, backend, name, scorer=scorer)
    return DialectIdentifier(nlp.vocab, name, scorer=scorer)


class DialectIdentifier(DialectPipe):
    """Identifies the dialect of each sentence and of the whole doc."""

    def __init__(
        self,
        vocab: Vocab,
        name: str = "dialect_identifier",
        *,
        scorer: Callable | None = score_identifier,
    ) -> None:
        super().__init__(vocab, noop(), name, scorer)

    def predict(self, docs: Iterable[Doc]) -> list[tuple[Passage, Identification]]:
        self._require_weights()
        passages = [Passage(doc) for doc in docs]
        return list(zip(passages, self._identify(passages)))

    def set_annotations(
        self, docs: Iterable[Doc], scores: Iterable[tuple[Passage, Identification]]
    ) -> None:
        for doc, (passage, found) in zip(docs, scores):
            self._write_identification(passage if passage.doc is doc else Passage(doc), found)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        word_list: Path | None = None,
        labelled_text: Path | None = None,
        priors: dict[str, float] | None = None,
        base: str | None = None,
    ) -> None:
        """Start anew from the examples, or keep the weights if these have no dialects."""
        sentences = _sentences_of(get_examples())
        if sentences:
            text, word_counts = read_labelled_text(labelled_text), read_word_list(word_list)
            self._start_training(base, sentences, text, word_counts, priors)
        else:
            self._start_without_gold(nlp)

    def _learn(self, examples: Sequence[Example], drop: float) -> float:
        """Count the sentences not seen before. Counting has no loss."""
        sentences = _sentences_of(examples)
        self._check_gold(examples, bool(sentences), "doc._.dialect")
        self._load_bundled()
        for words, label in sentences:
            self._identifier.add(words, label)
            self._has_weights = True
        return 0.0


class BackendIdentifier(DialectIdentifier):
    """Takes each sentence's probabilities from a back end, in place of the built-in classifier."""

    def __init__(
        self,
        vocab: Vocab,
        backend: Backend,
        name: str = "dialect_identifier",
        *,
        scorer: Callable | None = score_identifier,
    ) -> None:
        super().__init__(vocab, name, scorer=scorer)
        self.backend, self.model = backend, backend.model
        self._has_weights = not backend.is_trainable

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(label for label in self.backend.labels if label != FOREIGN)

    def _has_bundled(self) -> bool:
        return False

    def _require_weights(self) -> None:
        if not self._has_weights:
            raise DialnormError(
                f"'{self.name}' has an untrained {self.backend.kind} back end. Train it with "
                "`spacy train`, or leave `backend` out to use the bundled model."
            )

    def _identify(
        self, passages: Sequence[Passage], dialects_only: bool = False
    ) -> list[Identification]:
        sentences, _ = self._encode(passages, [passage.doc for passage in passages])
        sizes = [len(passage.sentences) for passage in passages]
        return identify_documents(self.backend.predict(sentences), sizes, self.backend.labels)

    def _encode(
        self, passages: Sequence[Passage], docs: Sequence[Doc], drop: float | None = None
    ) -> tuple[list[Sentence], Encoding | None]:
        encoder = self.backend.encoder
        encoding = Encoding(encoder, docs, drop) if encoder and any(map(len, docs)) else None
        sentences = []
        for number, passage in enumerate(passages):
            for part, dialect in zip(map(passage.part, passage.sentences), passage.dialects()):
                sentences.append(Sentence(part.texts, part.kinds, part.spaces, dialect))
                if encoding:
                    encoding.give(sentences[-1], number, part.starts)
        return sentences, encoding

    def initialize(  # type: ignore[override]
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Start anew from the examples, or keep the weights if these have no dialects."""
        if sentences := _sentences_of(get_examples()):
            self.backend.initialize(sentences)
            self._has_weights, self._needs_gold = True, False
        else:
            self._start_without_gold(nlp)

    def _learn(self, examples: Sequence[Example], drop: float) -> float:
        if not self.backend.is_trainable:
            return 0.0
        passages = [Passage(example.reference) for example in examples]
        self._check_gold(examples, any(any(p.dialects()) for p in passages), "doc._.dialect")
        self._require_weights()
        sentences, encoding = self._encode(passages, [eg.predicted for eg in examples], drop)
        loss = self.backend.update(sentences)
        # Even with no gold: a shared encoder learns only once its last listener has answered.
        if encoding:
            encoding.backprop()
        return loss

    def _get_part(self, part: str) -> Any:
        return {"kind": self.backend.kind, "state": self.backend.to_data()}

    def _set_part(self, part: str, data: Any, source: Path | str) -> None:
        if data.get("kind") != self.backend.kind:
            problem = f"this model is not for the {self.backend.kind} back end. Change `backend`."
            raise FileError(source, None, problem)
        self.backend.from_data(data["state"])


def _sentences_of(examples: Iterable[Example]) -> list[tuple[list[str], str]]:
    return [item for example in examples for item in labelled_sentences(Passage(example.reference))]
