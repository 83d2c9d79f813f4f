"""The built-in back end: a classifier, with the sentences that it is being trained on."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from operator import not_
from typing import Any

import numpy as np

from ..labels import HINT, MADE_UP, split_domain
from ..learning.lexicon import Lexicon
from ..text.segments import segment
from ..text.sentences import Sentence, words_of
from .backend import Backend, Labelled
from .classifier import Classifier
from .documents import Identification, identify_documents


class Identifier(Backend):
    """Collects labelled sentences, and fits the classifier when it is next needed.

    data: what `to_data` gave, to start from.
    """

    kind = "built-in"
    is_trainable = True

    def __init__(self, data: dict[str, Any] | None = None) -> None:
        super().__init__()
        self.reset()
        if data:
            self.from_data(data)

    def reset(self) -> None:
        super().reset()
        self._start: dict[str, Any] | None = None
        self._classifier: Classifier | None = None
        self._sentences: dict[tuple[str, str], None] = {}
        self.lexicon = Lexicon()
        self.priors: Mapping[str, float] = {}
        # A frozen identifier learns nothing more.
        self.is_frozen = False

    def add(self, words: Iterable[str], label: str) -> None:
        """Count a sentence, unless it has been counted."""
        item = " ".join(words), label
        if not self.is_frozen and item not in self._sentences:
            self._sentences[item] = self._classifier = None

    @property
    def added_labels(self) -> set[str]:
        """The labels of the sentences that were added, without their signs and domains."""
        return {split_domain(label.lstrip(HINT + MADE_UP))[0] for _, label in self._sentences}

    def initialize(
        self,
        sentences: Sequence[Labelled],
        text: Iterable[tuple[str, str]] = (),
        word_counts: Mapping[str, float] | None = None,
        priors: Mapping[str, float] | None = None,
    ) -> None:
        if self.is_frozen:
            return
        self.lexicon = Lexicon.from_counts(word_counts or {}, spelling=False)
        self.priors = priors or {}
        for words, label in sentences:
            self.add(words, label)
        for line, label in text:
            self.add(words_of(segment(line)), label)

    def update(self, sentences: Sequence[Sentence]) -> float:
        for sentence in sentences:
            if sentence.dialect:
                self.add(_words(sentence), sentence.dialect)
        return 0.0

    @property
    def classifier(self) -> Classifier:
        """The classifier, fitted to every sentence so far."""
        if self._classifier is None:
            classifier = Classifier.from_data(self._start) if self._start else Classifier()
            if self._sentences:
                classifier.fit(list(self._sentences), self.lexicon, self.priors)
            self._classifier = classifier
        return self._classifier

    @property
    def classes(self) -> Sequence[str]:
        return self.classifier.labels

    def predict(self, sentences: Iterable[Sentence], dialects_only: bool = False) -> np.ndarray:
        return self.classifier.predict(map(_words, sentences), dialects_only)

    def identify(
        self, documents: Sequence[Sequence[Sequence[str]]], dialects_only: bool = False
    ) -> list[Identification]:
        """Identify documents that are lists of sentences, which are lists of words."""
        sentences = [words for document in documents for words in document]
        found = self.classifier.predict(sentences, dialects_only)
        return identify_documents(found, list(map(len, documents)), self.classes, self.regions)

    def to_data(self) -> dict[str, Any]:
        return self.classifier.to_data() | super().to_data()

    def from_data(self, data: dict[str, Any]) -> None:
        super().from_data(data)
        self._start, self._classifier = data, Classifier.from_data(data)


def _words(sentence: Sentence) -> list[str]:
    return list(compress(sentence.words, map(not_, sentence.kinds)))
