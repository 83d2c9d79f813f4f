"""The `dialect_identifier` component."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..core.model import DialectModel
from ..core.texts import Result
from ..corpus.resources import read_labelled_text, read_word_list
from ..evaluation.scorers import score_identifier
from ..identification.backend import Backend
from ..labels import split_domain
from .base import DialectPipe
from .encoding import encode
from .passage import Passage


class DialectIdentifier(DialectPipe):
    """Identifies the dialect of each sentence and of the whole doc.

    vocab, name: the pipeline's vocabulary, and the component's name in it.
    backend: the model that identifies. By default, the built-in one.
    scorer: the function that `score` calls.
    """

    def __init__(
        self,
        vocab: Vocab,
        name: str = "dialect_identifier",
        *,
        backend: Backend | None = None,
        scorer: Callable | None = score_identifier,
    ) -> None:
        core = DialectModel(vocab.lang, backend)
        super().__init__(vocab, core, core.identifier.model, name, scorer)

    def predict(self, docs: Iterable[Doc]) -> list[tuple[Passage, Result]]:
        """Identify a batch of docs without changing them."""
        self.core.require_weights()
        passages = [Passage(doc) for doc in docs]
        encoding = encode(self.core.identifier.encoder, [passage.doc for passage in passages])
        return list(zip(passages, self.core.predict(passages, encoding)))

    def set_annotations(
        self, docs: Iterable[Doc], scores: Iterable[tuple[Passage, Result]]
    ) -> None:
        """Write what `predict` gave on the docs."""
        for doc, (passage, result) in zip(docs, scores):
            passage.of(doc).write_dialects(result, self.core.identifier)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        word_list: Path | None = None,
        labelled_text: Path | None = None,
        priors: dict[str, float] | None = None,
        base: str | None = None,
        regions: dict[str, str] | None = None,
        aliases: dict[str, str] | None = None,
    ) -> None:
        """Start anew from the examples, or keep the weights if these have no dialects.

        word_list: standard words, each with an optional count.
        labelled_text: more text, as lines of a label, a tab and a sentence.
        priors: the weight of some labels, against 1 for the others.
        base: a bundled language or a pipeline's folder to start from.
        regions: the region of each label.
        aliases: other names that users may give, such as country codes, each with its label.
        """
        sentences = [item for eg in get_examples() for item in Passage(eg.reference).labelled()]
        if not sentences:
            return self._start_without_gold(nlp)
        text, word_counts = read_labelled_text(labelled_text), read_word_list(word_list)
        self.core.restart(base)
        self.core.identifier.initialize(sentences, text, word_counts, priors)
        self.core.identifier.add_names(regions, aliases)
        self._needs_gold = False

    def _learn(self, examples: Sequence[Example], drop: float) -> float:
        core = self.core
        if not core.identifier.is_trainable:
            return 0.0
        passages = [Passage(example.reference) for example in examples]
        dialects = [dialect for passage in passages for dialect in passage.dialects()]
        self._check_gold(examples, any(dialects), "doc._.dialect")
        core.load_bundled()
        if core.identifier.encoder:
            core.require_weights()
        core.has_weights |= any(dialects)
        encoding = encode(core.identifier.encoder, [eg.predicted for eg in examples], drop)
        sentences = list(core.sentences(passages, encoding))
        for sentence, dialect in zip(sentences, dialects):
            sentence.dialect = dialect and split_domain(dialect)[0]
        loss = core.identifier.update(sentences)
        if encoding:
            encoding.backprop()
        return loss
