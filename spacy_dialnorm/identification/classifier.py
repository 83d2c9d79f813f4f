"""Identifies the dialect of a sentence by naive Bayes, calibrated by a small network."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ..errors import DialnormError
from ..labels import DOMAIN, FOREIGN, HINT, LEFT_ALONE, MADE_UP, UNNAMED, split_domain
from ..learning.lexicon import Lexicon
from ..learning.ranker import Groups, Ranker
from ..text.spelling import Alphabet
from .counts import Counts, chunks
from .evidence import Evidence, from_best

MOST_CLASSES = 1000
# With more classes than this, the rankers treat all named dialects alike.
_MOST_IDENTITIES = 32
# Of a text with no sentence breaks, the start is evidence enough.
_MOST_WORDS = 1000
_FOLDS = 10
# Calibration takes a row for each sentence and class. This bounds its memory.
_MOST_ROWS = 1_200_000
_MOST_OF_A_CLASS = 15_000
# A chunk's characters times the classes.
_CHUNK_CELLS = 150_000


class Classifier:
    """Sentences are given as lists of words. Each n-gram counts once in a sentence.

    A class is a label, or one domain of it, as in `north@speech`. One ranker decides between the
    standard, another language and any dialect. A second decides among the named dialects. So text
    of an unnamed dialect can teach the first about new domains without tying a domain to one name.
    """

    def __init__(self) -> None:
        self._classes: list[str] = []
        self._identities = 0
        self._alphabet = Alphabet()
        self._counts = Counts()
        self._lexicon = Lexicon()
        self._ranker, self._dialect_ranker = Ranker(), Ranker()
        self._index_classes()

    def _index_classes(self) -> None:
        labels = list(map(_label, self._classes))
        dialects = [index for index, label in enumerate(labels) if label not in LEFT_ALONE]
        self._named = [index for index in dialects if labels[index] != UNNAMED] or dialects
        self._left_alone = [index for index, label in enumerate(labels) if label in LEFT_ALONE]
        reported = [labels[index] for index in self._named + self._left_alone]
        self.labels = list(dict.fromkeys(reported))
        self._to_labels = np.eye(len(self.labels))[list(map(self.labels.index, reported))]
        self._evidence = Evidence(self._counts, self._lexicon, labels, self._identities)

    def _chunks(self, texts: Sequence[str], indices: Iterable[int]) -> Iterable[list[int]]:
        return chunks(texts, indices, _CHUNK_CELLS // max(len(self._classes), 6))

    def predict(
        self, sentences: Iterable[Sequence[str]], dialects_only: bool = False
    ) -> np.ndarray:
        """Each label's probability for each sentence; zeros if no word is in a known script.

        With `dialects_only`, the dialects share all of the probability.
        """
        texts = [self._alphabet.read_all(words[:_MOST_WORDS]) for words in sentences]
        readable = [index for index, text in enumerate(texts) if text and self.labels]
        probabilities = np.zeros((len(texts), len(self.labels)))
        for chunk in self._chunks(texts, readable):
            evidence = self._evidence([texts[index] for index in chunk], self._counts.table)
            found = _rank(self._ranker, evidence).take(self._left_alone, 1) * (not dialects_only)
            if self._named:
                rest = np.maximum(1 - found.sum(1, keepdims=True), 0)
                dialects = _rank(self._dialect_ranker, from_best(evidence.take(self._named, 1)))
                found = np.concatenate([rest * dialects, found], 1)
            probabilities[chunk] = found @ self._to_labels
        return probabilities

    def fit(
        self,
        sentences: Sequence[tuple[str, str]],
        lexicon: Lexicon,
        priors: Mapping[str, float],
    ) -> None:
        """Count labelled sentences on top of any earlier counts.

        sentences: each one's words, joined by spaces, and its label, with any sign and domain.
        lexicon: the standard language's word frequencies. If empty, the earlier ones stay.
        priors: the weights of labels, or of single domains. A label weighs 1 by default, and its
            domains share its weight.
        """
        self._lexicon = lexicon or self._lexicon
        full, hints = self._by_class(sentences)
        if not full and not hints:
            return
        self._classes += sorted({*full, *hints} - set(self._classes), key=_special_first)
        if len(self._classes) > MOST_CLASSES:
            raise DialnormError(
                f"The identifier can learn at most {MOST_CLASSES} labels, not "
                f"{len(self._classes)}. Group the places or speakers into regions."
            )
        if not self._ranker.weights:
            # Calibration needs some text of each class.
            full.update({name: hints.pop(name) for name in hints.keys() - full.keys()})
            self._identities = len(self._classes)
            if self._identities > _MOST_IDENTITIES:
                self._identities = min(sum(map(_is_special, self._classes)), _MOST_IDENTITIES)
        texts = [full[name] for name in self._classes]
        self._counts.add(texts, [hints[name] for name in self._classes])
        self._index_classes()
        # New sentences alone may lack whole classes, so an earlier calibration stays.
        if not self._ranker.weights:
            self._calibrate(texts, self._weights(priors))

    def _by_class(
        self, sentences: Sequence[tuple[str, str]]
    ) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
        """Each class's distinct sentences, and its hints. The alphabet takes in their letters."""
        plain = [(text, name.lstrip(HINT + MADE_UP), name[:1] == HINT) for text, name in sentences]
        self._alphabet = self._alphabet.extended(
            text for text, name, _ in plain if _label(name) != FOREIGN
        )
        # Text with no domain joins the first domain of a label that has only domains.
        known = {_label(name): name for name in self._classes[::-1] if _label(name) != UNNAMED}
        known |= {name: name for name in self._classes}
        full: dict[str, list[str]] = defaultdict(list)
        hints: dict[str, list[str]] = defaultdict(list)
        read = self._alphabet.read_all
        for text, name, is_hint in {(read(t.split()), n, h): None for t, n, h in plain}:
            if text:
                (hints if is_hint else full)[known.get(name, name)].append(text)
        return full, hints

    def _weights(self, priors: Mapping[str, float]) -> np.ndarray:
        labels = list(map(_label, self._classes))
        domains = Counter(labels)
        weights = [priors.get(label, 1.0) / domains[label] for label in labels]
        for index, name in enumerate(self._classes):
            if DOMAIN in name:
                weights[index] = priors.get(name, weights[index])
        return np.array(weights)

    def _calibrate(self, texts: Sequence[Sequence[str]], priors: np.ndarray) -> None:
        evidence, gold = self._cross_validate(texts)
        weights = priors[gold] / np.bincount(gold)[gold]
        self._ranker = Ranker().fit(_groups(evidence), gold, weights)
        if len({_label(self._classes[index]) for index in self._named}) > 1:
            kept = np.isin(gold, self._named)
            evidence = from_best(evidence.take(self._named, 1).compress(kept, 2))
            places = np.searchsorted(self._named, gold[kept])
            self._dialect_ranker = Ranker().fit(_groups(evidence), places, weights[kept], decay=1.0)

    def _cross_validate(self, texts: Sequence[Sequence[str]]) -> tuple[np.ndarray, np.ndarray]:
        """The evidence and the class of a sample of sentences, each held out of the counts."""
        most = min(_MOST_OF_A_CLASS, _MOST_ROWS // len(texts) ** 2)
        steps = [1 + len(own) // most for own in texts]
        parts, gold = [], []
        for fold in range(_FOLDS):
            # A fold is an unbroken stretch of every class's text. That keeps a speaker, or the
            # translations of one sentence, on one side, as they are in use.
            spans = [range(len(t) * fold // _FOLDS, len(t) * (fold + 1) // _FOLDS) for t in texts]
            table = self._counts.without([t[s.start : s.stop] for t, s in zip(texts, spans)])
            sample = []
            for index, (own, span, step) in enumerate(zip(texts, spans, steps)):
                chosen = [own[place] for place in span if place % step == 0]
                sample += chosen
                gold += [index] * len(chosen)
            for chunk in self._chunks(sample, range(len(sample))):
                parts.append(self._evidence([sample[index] for index in chunk], table))
        return np.concatenate(parts, 2), np.array(gold)

    def to_data(self) -> dict[str, Any]:
        """The classifier as plain data, for `from_data`."""
        return self._counts.to_data() | {
            "classes": self._classes,
            "identities": self._identities,
            "alphabet": self._alphabet.to_data(),
            "lexicon": self._lexicon.to_data(),
            "rankers": [self._ranker.weights, self._dialect_ranker.weights],
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Classifier":
        """A classifier from what `to_data` gave, in any format."""
        classifier = cls()
        classifier._classes = list(data["classes"])
        classifier._identities = data.get("identities", len(classifier._classes))
        classifier._alphabet = Alphabet(*data["alphabet"])
        classifier._counts = Counts.from_data(data)
        classifier._lexicon = Lexicon.from_data(data["lexicon"])
        classifier._index_classes()
        # The rankers of formats 1 and 2 give the later features no weight.
        classifier._ranker, classifier._dialect_ranker = (
            Ranker(weights).widened(classifier._evidence.width - len(weights[0]) if weights else 0)
            for weights in data["rankers"]
        )
        return classifier


def _label(name: str) -> str:
    return split_domain(name)[0]


def _is_special(name: str) -> bool:
    return _label(name) in LEFT_ALONE or _label(name) == UNNAMED


def _special_first(name: str) -> tuple[bool, str]:
    return not _is_special(name), name


def _groups(evidence: np.ndarray) -> Groups:
    width, classes, sentences = evidence.shape
    return Groups(evidence.T.reshape(-1, width), np.full(sentences, classes))


def _rank(ranker: Ranker, evidence: np.ndarray) -> np.ndarray:
    """A row of probabilities for each sentence."""
    logits = ranker.logits(evidence.reshape(len(evidence), -1).T).reshape(evidence.shape[1:])
    odds = np.exp(logits - logits.max(0))
    return (odds / odds.sum(0)).T
