"""The `dialect_identifier` component."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import noop

from ..corpus.resources import read_labelled_text, read_word_list
from ..evaluation.scorers import score_identifier
from ..identification.documents import Identification
from .base import DialectPipe, labelled_sentences
from .passage import Passage


@Language.factory(
    "dialect_identifier",
    assigns=["doc._.dialect", "doc._.dialect_scores", "span._.dialect"],
    default_config={"scorer": {"@scorers": "spacy_dialnorm.identifier_scorer.v1"}},
    default_score_weights={"dialect_acc": 1.0, "dialect_acc_per_type": None},
)
def make_identifier(nlp: Language, name: str, scorer: Callable | None) -> "DialectIdentifier":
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


def _sentences_of(examples: Iterable[Example]) -> list[tuple[list[str], str]]:
    return [item for example in examples for item in labelled_sentences(Passage(example.reference))]
