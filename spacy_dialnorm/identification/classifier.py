"""Identifies the dialect of a sentence by naive Bayes, calibrated by a small network."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ..labels import FOREIGN
from ..learning.hashing import HashTable, Strings
from ..learning.lexicon import Lexicon
from ..learning.ranker import Groups, Ranker, softmax
from ..text.spelling import Alphabet

_CHARACTER_SIZES = (1, 2, 3, 4, 5)
_WORD_SIZES = (1, 2)
_VIEWS = len(_CHARACTER_SIZES) + len(_WORD_SIZES)
_SMOOTHING = 0.1
_MOST_FEATURES = 400_000
_MOST_CALIBRATION_SENTENCES = 60_000
_CHUNK_CHARACTERS = 100_000
# Words are counted by how common they are in the standard language.
_ZIPF_BOUNDS = (0.1, 2.5, 3.5, 4.5)


class _Features:
    """The distinct character and word n-grams of each sentence, ordered by sentence and view."""

    def __init__(self, texts: Sequence[str]) -> None:
        strings = Strings([f" {text} " for text in texts])
        owners = strings.owners()
        everywhere, spaces = np.arange(len(owners)), np.flatnonzero(strings.codes == ord(" "))
        firsts = [everywhere[: len(owners) - size + 1] for size in _CHARACTER_SIZES]
        lasts = [everywhere[size - 1 :] for size in _CHARACTER_SIZES]
        firsts = [first[: len(last)] for first, last in zip(firsts, lasts)]
        firsts += [spaces[:-size] for size in _WORD_SIZES]
        lasts += [spaces[size:] for size in _WORD_SIZES]
        views = np.arange(_VIEWS).repeat([len(first) for first in firsts])
        first, last = np.concatenate(firsts), np.concatenate(lasts)
        keys = strings.hashes(first, last + 1) + views.astype(np.uint32)
        packed = ((owners[first] * _VIEWS + views) << 32 | keys)[owners[first] == owners[last]]
        packed.sort()
        packed = packed[np.concatenate([[True], packed[1:] != packed[:-1]])]
        self.keys = packed.astype(np.uint32)
        self.cells = packed >> 32
        self.sentences = self.cells // _VIEWS
        self.count = len(texts)

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Add up a row of values for each n-gram, by sentence and view."""
        starts = np.flatnonzero(np.concatenate([[True], self.cells[1:] != self.cells[:-1]]))
        sums = np.zeros((self.count * _VIEWS, values.shape[1]), np.float32)
        sums[self.cells[starts]] = np.add.reduceat(values, starts)
        return sums.reshape(self.count, _VIEWS, -1)


class Classifier:
    """Sentences are given as lists of words. Each n-gram counts once in a sentence."""

    def __init__(self) -> None:
        self.labels: list[str] = []
        self._alphabet = Alphabet()
        self._table = HashTable()
        self._sizes = np.zeros(0, np.float32)
        self._lexicon = Lexicon()
        self._ranker = Ranker()

    def _text(self, words: Iterable[str]) -> str:
        return " ".join(filter(None, map(self._alphabet.read, words)))

    def predict(self, sentences: Sequence[Sequence[str]]) -> np.ndarray:
        """Each label's probability for each sentence; zeros if no word is in a known script."""
        texts = [self._text(words) for words in sentences]
        readable = [index for index, text in enumerate(texts) if text]
        probabilities = np.zeros((len(texts), len(self.labels)))
        for chunk in _chunks(texts, readable):
            groups = self._evidence([texts[index] for index in chunk])
            found = softmax(self._ranker.logits(groups.features), groups.sizes)
            probabilities[chunk] = found.reshape(len(chunk), -1)
        return probabilities

    def _evidence(self, texts: Sequence[str], own_labels: np.ndarray | None = None) -> Groups:
        """A row for each sentence and label. With `own_labels`, as if the sentences were new."""
        features = _Features(texts)
        counts = self._table.get(features.keys).astype(np.float32)
        if own_labels is not None:
            own = np.arange(len(counts)), own_labels[features.sentences]
            counts[own] = np.maximum(counts[own] - 1, 0)
        # Counts are scaled as if every label had as much text as the median one.
        log_rates = np.log(counts * (np.median(self._sizes) / self._sizes) + np.float32(_SMOOTHING))
        sums = features.sums(np.hstack([log_rates, counts == 0, np.ones((len(counts), 1), "f")]))
        labels = len(self.labels)
        scores, missing, sizes = sums[..., :labels], sums[..., labels:-1], sums[..., -1:]
        root = np.sqrt(np.maximum(sizes, 1))
        scores = (scores - scores.mean(2, keepdims=True)) / root
        prior = scores.mean(1, keepdims=True)
        by_label = [
            prior - prior.max(2, keepdims=True),
            scores,
            missing / np.maximum(sizes, 1),
            (missing - missing.min(2, keepdims=True)) / root,
            self._word_frequencies(texts)[:, :, None].repeat(labels, 2),
            np.eye(labels)[None].repeat(len(texts), 0),
        ]
        rows = np.concatenate(by_label, 1, dtype=np.float32).transpose(0, 2, 1)
        return Groups(rows.reshape(len(texts) * labels, -1), np.full(len(texts), labels))

    def _word_frequencies(self, texts: Sequence[str]) -> np.ndarray:
        lengths = np.array([text.count(" ") + 1 for text in texts])
        bands = np.searchsorted(_ZIPF_BOUNDS, self._lexicon.zipf(" ".join(texts).split(" ")))
        counts = np.add.reduceat(np.eye(len(_ZIPF_BOUNDS) + 1)[bands], lengths.cumsum() - lengths)
        return np.column_stack([counts / lengths[:, None], np.log(np.minimum(lengths, 40))])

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
        self._alphabet = self._alphabet.extended(
            text for text, label in sentences if label != FOREIGN
        )
        # A repeated sentence would still be counted when it is left out for calibration.
        distinct = {(self._text(text.split()), label): None for text, label in sentences}
        labelled = [item for item in distinct if item[0]]
        if not labelled:
            return
        self.labels += sorted({label for _, label in labelled} - set(self.labels))
        texts = [text for text, _ in labelled]
        gold = np.array([self.labels.index(label) for _, label in labelled])
        self._count(texts, gold)
        sample = range(0, len(texts), 1 + len(texts) // _MOST_CALIBRATION_SENTENCES)
        parts = [
            self._evidence([texts[index] for index in chunk], gold[chunk]).features
            for chunk in _chunks(texts, sample)
        ]
        gold = gold[sample]
        weights = np.array([priors.get(label, 1.0) for label in self.labels])[gold]
        groups = Groups(np.concatenate(parts), np.full(len(gold), len(self.labels)))
        self._ranker = Ranker().fit(groups, gold, weights / np.bincount(gold)[gold])

    def _count(self, texts: Sequence[str], gold: np.ndarray) -> None:
        columns = []
        for label in range(len(self.labels)):
            column = HashTable()
            if label < len(self._sizes):
                column = HashTable(self._table.keys, self._table.values[:, label])
            for chunk in _chunks(texts, np.flatnonzero(gold == label).tolist(), 10):
                column += HashTable.count(_Features([texts[index] for index in chunk]).keys)
            columns.append(column)
        self._sizes = np.array([column.values.sum() for column in columns], np.float32)
        keys = np.unique(np.concatenate([column.keys for column in columns]))
        counts = np.column_stack([column.get(keys) for column in columns])
        # Keep the n-grams that are commonest in some label, for its size.
        rates = (counts / self._sizes).sum(1)
        kept = np.sort(np.argsort(-rates, kind="stable")[:_MOST_FEATURES])
        self._table = HashTable(keys[kept], np.minimum(counts[kept], 2**16 - 1))

    def to_data(self) -> dict[str, Any]:
        return {
            "labels": self.labels,
            "alphabet": self._alphabet.to_data(),
            "table": self._table.to_data(),
            "sizes": self._sizes,
            "lexicon": self._lexicon.to_data(),
            "ranker": self._ranker.weights,
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Classifier":
        classifier = cls()
        classifier.labels, classifier._sizes = list(data["labels"]), data["sizes"]
        classifier._alphabet = Alphabet(*data["alphabet"])
        classifier._table = HashTable.from_data(data["table"])
        classifier._lexicon = Lexicon.from_data(data["lexicon"])
        classifier._ranker = Ranker(data["ranker"])
        return classifier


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
