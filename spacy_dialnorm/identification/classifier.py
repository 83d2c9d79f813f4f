"""Identifies the dialect of a sentence by naive Bayes, calibrated by a small network."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from typing import Any

import numpy as np
from thinc.api import NumpyOps

from ..labels import FOREIGN, HINT, LEFT_ALONE, MADE_UP, UNNAMED
from ..learning.hashing import HashTable
from ..learning.lexicon import Lexicon
from ..learning.ranker import Groups, Ranker
from ..text.spelling import Alphabet
from .ngrams import VIEWS, NGrams

_SMOOTHING = 0.1
# Twice the gap between words, so that n-grams show how a sentence starts and ends.
_EDGE = "  "
# A sentence counts as much as so many hints.
_HINTS_TO_A_SENTENCE = 3
_MOST_FEATURES = 400_000
# Of a text with no sentence breaks, the start is evidence enough.
_MOST_WORDS = 1000
_FOLDS = 10
_MOST_IN_A_FOLD = 1500
_CHUNK_CHARACTERS = 25_000
# Words are counted by how common they are in the standard language.
_ZIPF_BOUNDS = np.array([0.1, 2.5, 3.5, 4.5])
_BANDS = np.eye(len(_ZIPF_BOUNDS) + 1, len(_ZIPF_BOUNDS) + 2, dtype=np.float32)
_LOG_LENGTHS = np.log(np.arange(1, 41))
_MEAN = np.full(VIEWS, 1 / VIEWS, np.float32)
# The columns of the evidence for a class. The first is the mean score, and the last name the class.
_SCORES = slice(0, 1 + VIEWS)
_MISSING = slice(_SCORES.stop, _SCORES.stop + VIEWS)
_MISSING_SHARES = slice(_MISSING.stop, _MISSING.stop + VIEWS)
_SHARED = slice(_MISSING_SHARES.stop, _MISSING_SHARES.stop + _BANDS.shape[1])
_OPS = NumpyOps()


class Classifier:
    """Sentences are given as lists of words. Each n-gram counts once in a sentence.

    One ranker decides between the standard, another language and any dialect. A second decides
    among the named dialects. So text of an unnamed dialect can teach the first about new
    domains without tying a domain to one name.
    """

    def __init__(self) -> None:
        self._classes: list[str] = []
        self._alphabet = Alphabet()
        self._table = HashTable()
        self._sizes = np.zeros(0, np.float32)
        self._lexicon = Lexicon()
        # What a sentence adds to the counts.
        self._unit = 1
        self._edge = _EDGE
        self._ranker, self._dialect_ranker = Ranker(), Ranker()
        self._index_classes()

    def _index_classes(self) -> None:
        dialects = [index for index, name in enumerate(self._classes) if name not in LEFT_ALONE]
        self._named = [index for index in dialects if self._classes[index] != UNNAMED] or dialects
        self._left_alone = [i for i, name in enumerate(self._classes) if name in LEFT_ALONE]
        self.labels = [self._classes[index] for index in self._named + self._left_alone]
        self._identity = np.eye(len(self._classes), dtype=np.float32)
        # Counts are scaled as if every label had as much text as the median one.
        scales = np.median(self._sizes) / self._sizes if self._classes else self._sizes
        self._scales = np.diag(scales / self._unit).astype(np.float32)

    def _text(self, words: Iterable[str]) -> str:
        return " ".join(filter(None, map(self._alphabet.read, words)))

    def predict(
        self, sentences: Sequence[Sequence[str]], dialects_only: bool = False
    ) -> np.ndarray:
        """Each label's probability for each sentence; zeros if no word is in a known script."""
        texts = [self._text(words[:_MOST_WORDS]) for words in sentences]
        readable = [index for index, text in enumerate(texts) if text and self.labels]
        probabilities = np.zeros((len(texts), len(self.labels)))
        for chunk in _chunks(texts, readable):
            evidence = self._evidence([texts[index] for index in chunk])
            found = _rank(self._ranker, evidence).take(self._left_alone, 1) * (not dialects_only)
            if self._named:
                rest = np.maximum(1 - found.sum(1, keepdims=True), 0)
                dialects = _rank(self._dialect_ranker, _from_best(evidence.take(self._named, 1)))
                found = np.concatenate([rest * dialects, found], 1)
            probabilities[chunk] = found
        return probabilities

    def _evidence(self, texts: list[str], left_out: HashTable | None = None) -> np.ndarray:
        """Features for each sentence and class, going by all counts but those `left_out`."""
        ngrams = NGrams(texts, self._edge)
        counts = self._table.get(ngrams.keys).astype(np.float32)
        if left_out:
            counts = np.maximum(counts - left_out.get(ngrams.keys), 0, dtype=np.float32)
        missing = ngrams.sums((counts == 0).astype(np.float32))
        counts = counts @ self._scales
        counts += _SMOOTHING
        sizes = np.maximum(ngrams.sizes.astype(np.float32), 1).reshape(-1, VIEWS, 1)
        root = np.sqrt(sizes)
        evidence = np.empty(
            (len(texts), _SHARED.stop + len(self._classes), len(self._classes)), "f"
        )
        evidence[:, 1 : _SCORES.stop] = scores = ngrams.sums(np.log(counts, out=counts)) / root
        evidence[:, 0] = _MEAN @ scores
        evidence[:, _MISSING] = missing / root
        evidence[:, _MISSING_SHARES] = missing / sizes
        evidence[:, _SHARED] = self._word_frequencies(texts)[:, :, None]
        evidence[:, _SHARED.stop :] = self._identity
        return _from_best(evidence.transpose(0, 2, 1))

    def _word_frequencies(self, texts: Sequence[str]) -> np.ndarray:
        """The share of each sentence's words in each band of frequency, and its length."""
        lengths = np.array([text.count(" ") + 1 for text in texts], np.int32)
        bands = _ZIPF_BOUNDS.searchsorted(self._lexicon.zipf(" ".join(texts).split(" ")))
        features = _OPS.reduce_mean(_BANDS.take(bands, 0), lengths)
        features[:, -1] = _LOG_LENGTHS.take(lengths - 1, mode="clip")
        return features

    def fit(
        self,
        sentences: Sequence[tuple[str, str]],
        lexicon: Lexicon,
        priors: Mapping[str, float],
    ) -> None:
        """Count labelled sentences, their words joined by spaces, on top of any earlier counts.

        `priors` weighs labels against each other; those that it does not name weigh 1.
        """
        self._lexicon = lexicon or self._lexicon
        plain = [
            (text, label.lstrip(HINT + MADE_UP), label[:1] == HINT) for text, label in sentences
        ]
        self._alphabet = self._alphabet.extended(
            text for text, label, _ in plain if label != FOREIGN
        )
        distinct = {(self._text(text.split()), *rest): None for text, *rest in plain}
        labelled = [item for item in distinct if item[0]]
        if not labelled:
            return
        texts, labels, are_hints = zip(*labelled)
        new_classes = sorted(set(labels) - set(self._classes))
        self._classes += new_classes
        gold, hints = np.array(list(map(self._classes.index, labels))), np.array(are_hints)
        if not self._ranker.weights:
            # Calibration needs some text of each class.
            hints &= np.isin(gold, gold[~hints])
        if hints.any() and not len(self._sizes):
            self._unit = _HINTS_TO_A_SENTENCE
        table = self._count(texts, gold, np.flatnonzero(~hints).tolist(), self._unit)
        if hints.any():
            table += self._count(texts, gold, np.flatnonzero(hints).tolist(), 1)
        self._add(table)
        self._index_classes()
        if self._ranker.weights:
            # The new sentences alone may lack whole classes, so the calibration stays.
            self._ranker = self._ranker.widened(len(new_classes))
            self._dialect_ranker = self._dialect_ranker.widened(len(new_classes))
        else:
            weights = np.array([priors.get(label, 1.0) for label in self._classes])
            self._calibrate(list(compress(texts, ~hints)), gold[~hints], weights)

    def _count(
        self, texts: Sequence[str], gold: np.ndarray, indices: Sequence[int], weight: int
    ) -> HashTable:
        columns = [HashTable() for _ in self._classes]
        for label in range(len(columns)):
            for chunk in _chunks(texts, (index for index in indices if gold[index] == label), 20):
                columns[label] += HashTable.count(
                    NGrams([texts[index] for index in chunk], self._edge).keys
                )
        keys = np.unique(np.concatenate([column.keys for column in columns]))
        return HashTable(keys, np.column_stack([column.get(keys) for column in columns]) * weight)

    def _add(self, table: HashTable) -> None:
        sizes = table.values.sum(0, dtype=np.float32)
        if known := len(self._sizes):
            sizes[:known] += self._sizes
            widened = np.pad(self._table.values, ((0, 0), (0, len(sizes) - known)))
            table += HashTable(self._table.keys, widened)
        # Keep the n-grams that are commonest in some label, for its size.
        rates = (table.values / sizes).sum(1)
        kept = np.sort(np.argsort(-rates, kind="stable")[:_MOST_FEATURES])
        self._table, self._sizes = HashTable(table.keys[kept], table.values[kept]), sizes

    def _calibrate(self, texts: Sequence[str], gold: np.ndarray, priors: np.ndarray) -> None:
        # Each fold is an unbroken stretch of every label's text. That keeps a speaker, or the
        # translations of one sentence, on one side, as they are in use.
        members = [np.flatnonzero(gold == label) for label in range(len(self._classes))]
        parts, sample = [], []
        for stretches in zip(*(np.array_split(indices, _FOLDS) for indices in members)):
            if not (held_out := np.concatenate(stretches).tolist()):
                continue
            left_out = self._count(texts, gold, held_out, self._unit)
            chosen = [i for part in stretches for i in part[:: 1 + len(part) // _MOST_IN_A_FOLD]]
            for chunk in _chunks(texts, chosen):
                parts.append(self._evidence([texts[index] for index in chunk], left_out))
            sample += chosen
        evidence, gold = np.concatenate(parts), gold[sample]
        weights = priors[gold] / np.bincount(gold)[gold]
        self._ranker = Ranker().fit(_groups(evidence), gold, weights)
        if len(named := self._named) > 1:
            kept = np.isin(gold, named)
            groups, places = (
                _groups(_from_best(evidence[kept][:, named])),
                np.searchsorted(named, gold[kept]),
            )
            self._dialect_ranker = Ranker().fit(groups, places, weights[kept], decay=1.0)

    def to_data(self) -> dict[str, Any]:
        return {
            "classes": self._classes,
            "alphabet": self._alphabet.to_data(),
            "table": self._table.to_data(),
            "sizes": self._sizes,
            "unit": self._unit,
            "edge": self._edge,
            "lexicon": self._lexicon.to_data(),
            "rankers": [self._ranker.weights, self._dialect_ranker.weights],
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Classifier":
        classifier = cls()
        classifier._classes, classifier._sizes = list(data["classes"]), data["sizes"]
        classifier._alphabet = Alphabet(*data["alphabet"])
        classifier._table = HashTable.from_data(data["table"])
        classifier._lexicon = Lexicon.from_data(data["lexicon"])
        classifier._ranker, classifier._dialect_ranker = map(Ranker, data["rankers"])
        # The defaults are those of format 1.
        classifier._unit, classifier._edge = data.get("unit", 1), data.get("edge", " ")
        classifier._index_classes()
        return classifier


def _from_best(evidence: np.ndarray) -> np.ndarray:
    """Measure the sums over n-grams from those of the best class, in place."""
    scores, missing = evidence[..., _SCORES], evidence[..., _MISSING]
    scores -= scores.max(1, keepdims=True)
    missing -= missing.min(1, keepdims=True)
    return evidence


def _groups(evidence: np.ndarray) -> Groups:
    sentences, classes, width = evidence.shape
    return Groups(evidence.reshape(-1, width), np.full(sentences, classes))


def _rank(ranker: Ranker, evidence: np.ndarray) -> np.ndarray:
    logits = ranker.logits(evidence.reshape(-1, evidence.shape[2])).reshape(len(evidence), -1)
    odds = np.exp(logits - logits.max(1, keepdims=True))
    return odds / odds.sum(1, keepdims=True)


def _chunks(texts: Sequence[str], indices: Iterable[int], scale: int = 1) -> Iterable[list[int]]:
    """The indices in runs of bounded text, to bound memory."""
    chunk: list[int] = []
    size = 0
    for index in indices:
        chunk.append(index)
        size += len(texts[index])
        if size >= scale * _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
