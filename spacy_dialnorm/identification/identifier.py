"""A classifier together with the sentences that it is being trained on."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..labels import FOREIGN
from ..learning.lexicon import Lexicon
from .classifier import Classifier
from .documents import Identification, identify_documents


class Identifier:
    """Collects labelled sentences, and fits the classifier when it is next needed."""

    def __init__(self, data: dict[str, Any] | None = None, frozen: bool = False) -> None:
        self._start, self._frozen = data, frozen
        self._classifier: Classifier | None = None
        self._sentences: dict[tuple[str, str], None] = {}
        self.lexicon = Lexicon()
        self.priors: Mapping[str, float] = {}

    def add(self, words: Iterable[str], label: str) -> None:
        item = " ".join(words), label
        if not self._frozen and item not in self._sentences:
            self._sentences[item] = self._classifier = None

    @property
    def classifier(self) -> Classifier:
        if self._classifier is None:
            classifier = Classifier.from_data(self._start) if self._start else Classifier()
            if self._sentences:
                classifier.fit(list(self._sentences), self.lexicon, self.priors)
            self._classifier = classifier
        return self._classifier

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(label for label in self.classifier.labels if label != FOREIGN)

    def identify(
        self, documents: Sequence[Sequence[Sequence[str]]], dialects_only: bool = False
    ) -> list[Identification]:
        """Documents are lists of sentences, which are lists of words.

        With `dialects_only`, a sentence with readable words is neither standard nor foreign.
        """
        classifier = self.classifier
        sentences = [words for document in documents for words in document]
        found = classifier.predict(sentences, dialects_only)
        return identify_documents(found, list(map(len, documents)), classifier.labels)
