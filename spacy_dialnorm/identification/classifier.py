"""Identifies the dialect of a sentence by naive Bayes, calibrated by a small network."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ..labels import FOREIGN, LEFT_ALONE, UNNAMED
from ..learning.hashing import HashTable, Strings
from ..learning.lexicon import Lexicon
from ..learning.ranker import Groups, Ranker
from ..text.spelling import Alphabet

_CHARACTER_SIZES = (1, 2, 3, 4, 5)
_WORD_SIZES = (1, 2)
_VIEWS = len(_CHARACTER_SIZES) + len(_WORD_SIZES)
_SMOOTHING = 0.1
_MOST_FEATURES = 400_000
# Of a text with no sentence breaks, the start is evidence enough.
_MOST_WORDS = 1000
_FOLDS = 10
_MOST_IN_A_FOLD = 1500
_CHUNK_CHARACTERS = 10_000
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
        self.count = len(texts)

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Add up a row of values for each n-gram, by sentence and view."""
        starts = np.flatnonzero(np.concatenate([[True], self.cells[1:] != self.cells[:-1]]))
        sums = np.zeros((self.count * _VIEWS, values.shape[1]), np.float32)
        sums[self.cells[starts]] = np.add.reduceat(values, starts)
        return sums.reshape(self.count, _VIEWS, -1)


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
        self._ranker, self._dialect_ranker = Ranker(), Ranker()

    def _named(self) -> list[int]:
        dialects = [index for index, name in enumerate(self._classes) if name not in LEFT_ALONE]
        return [index for index in dialects if self._classes[index] != UNNAMED] or dialects

    def _left_alone(self) -> list[int]:
        return [index for index, name in enumerate(self._classes) if name in LEFT_ALONE]

    @property
    def labels(self) -> list[str]:
        return [self._classes[index] for index in self._named() + self._left_alone()]

    def _text(self, words: Iterable[str]) -> str:
        return " ".join(filter(None, map(self._alphabet.read, words)))

    def predict(
        self, sentences: Sequence[Sequence[str]], dialects_only: bool = False
    ) -> np.ndarray:
        """Each label's probability for each sentence; zeros if no word is in a known script."""
        texts = [self._text(words[:_MOST_WORDS]) for words in sentences]
        readable = [index for index, text in enumerate(texts) if text]
        named, left_alone = self._named(), self._left_alone()
        probabilities = np.zeros((len(texts), len(named) + len(left_alone)))
        for chunk in _chunks(texts, readable):
            evidence = self._evidence([texts[index] for index in chunk])
            others = _rank(self._ranker, evidence)[:, left_alone] * (not dialects_only)
            probabilities[chunk, len(named) :] = others
            if named:
                rest = np.maximum(1 - others.sum(1, keepdims=True), 0)
                dialects = _rank(self._dialect_ranker, _among(evidence, named))
                probabilities[chunk, : len(named)] = rest * dialects
        return probabilities

    def _evidence(self, texts: Sequence[str], left_out: HashTable | None = None) -> np.ndarray:
        """Features for each sentence and class, going by all counts but those `left_out`."""
        features = _Features(texts)
        counts = self._table.get(features.keys).astype(np.float32)
        if left_out:
            counts = np.maximum(counts - left_out.get(features.keys), 0, dtype=np.float32)
        # Counts are scaled as if every label had as much text as the median one.
        log_rates = np.log(counts * (np.median(self._sizes) / self._sizes) + np.float32(_SMOOTHING))
        sums = features.sums(np.hstack([log_rates, counts == 0, np.ones((len(counts), 1), "f")]))
        labels = len(self._classes)
        scores, missing, sizes = sums[..., :labels], sums[..., labels:-1], sums[..., -1:]
        sizes = np.maximum(sizes, 1)
        scores, root = scores / np.sqrt(sizes), np.sqrt(sizes)
        by_class = [
            scores.mean(1, keepdims=True),
            scores,
            missing / root,
            missing / sizes,
            self._word_frequencies(texts)[:, :, None].repeat(labels, 2),
            np.eye(labels)[None].repeat(len(texts), 0),
        ]
        return _among(
            np.concatenate(by_class, 1, dtype=np.float32).transpose(0, 2, 1), range(labels)
        )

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
        distinct = {(self._text(text.split()), label): None for text, label in sentences}
        labelled = [item for item in distinct if item[0]]
        if not labelled:
            return
        new_classes = sorted({label for _, label in labelled} - set(self._classes))
        self._classes += new_classes
        texts = [text for text, _ in labelled]
        gold = np.array([self._classes.index(label) for _, label in labelled])
        self._add(self._count(texts, gold, range(len(texts))))
        if self._ranker.weights:
            # The new sentences alone may lack whole classes, so the calibration stays.
            self._ranker = self._ranker.widened(len(new_classes))
            self._dialect_ranker = self._dialect_ranker.widened(len(new_classes))
        else:
            weights = np.array([priors.get(label, 1.0) for label in self._classes])
            self._calibrate(texts, gold, weights)

    def _count(self, texts: Sequence[str], gold: np.ndarray, indices: Sequence[int]) -> HashTable:
        columns = [HashTable() for _ in self._classes]
        for label in range(len(columns)):
            for chunk in _chunks(texts, (index for index in indices if gold[index] == label), 50):
                columns[label] += HashTable.count(_Features([texts[index] for index in chunk]).keys)
        keys = np.unique(np.concatenate([column.keys for column in columns]))
        return HashTable(keys, np.column_stack([column.get(keys) for column in columns]))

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
            if not (fold := np.concatenate(stretches).tolist()):
                continue
            left_out = self._count(texts, gold, fold)
            chosen = [i for part in stretches for i in part[:: 1 + len(part) // _MOST_IN_A_FOLD]]
            for chunk in _chunks(texts, chosen):
                parts.append(self._evidence([texts[index] for index in chunk], left_out))
            sample += chosen
        evidence, gold = np.concatenate(parts), gold[sample]
        weights = priors[gold] / np.bincount(gold)[gold]
        self._ranker = Ranker().fit(_groups(evidence), gold, weights)
        if len(named := self._named()) > 1:
            kept = np.isin(gold, named)
            groups, places = (
                _groups(_among(evidence[kept], named)),
                np.searchsorted(named, gold[kept]),
            )
            self._dialect_ranker = Ranker().fit(groups, places, weights[kept], decay=1.0)

    def to_data(self) -> dict[str, Any]:
        return {
            "classes": self._classes,
            "alphabet": self._alphabet.to_data(),
            "table": self._table.to_data(),
            "sizes": self._sizes,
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
        return classifier


def _among(evidence: np.ndarray, classes: Sequence[int]) -> np.ndarray:
    """The evidence for some classes, with the sums over n-grams measured from the best of them."""
    evidence = evidence[:, classes]
    scores, missing = evidence[..., : 1 + _VIEWS], evidence[..., 1 + _VIEWS : 1 + 2 * _VIEWS]
    scores -= scores.max(1, keepdims=True)
    missing -= missing.min(1, keepdims=True)
    return evidence


def _groups(evidence: np.ndarray) -> Groups:
    sentences, classes, width = evidence.shape
    return Groups(evidence.reshape(-1, width), np.full(sentences, classes))


def _rank(ranker: Ranker, evidence: np.ndarray) -> np.ndarray:
    return ranker.probabilities(_groups(evidence)).reshape(len(evidence), -1)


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
