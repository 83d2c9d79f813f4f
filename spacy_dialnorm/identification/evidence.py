"""The features by which the classifier ranks each class for a sentence."""

from collections.abc import Sequence

import numpy as np
from thinc.api import NumpyOps

from ..labels import FOREIGN, LEFT_ALONE, STANDARD_LABELS, UNNAMED
from ..learning.arrays import starts_of
from ..learning.hashing import HashTable
from ..learning.lexicon import Lexicon
from .counts import Counts
from .ngrams import VIEWS, NGrams

_SMOOTHING = 0.1
# The share of a class's counts that it takes from all the domains of its label.
_POOLED = 0.4
# One use of a word in a tiny class is no strong evidence, however large its share of that class.
_MOST_WORD_SCALE = 4.0
_NGRAMS_TO_A_WORD = 25
# Words are counted by how common they are in the standard language.
_ZIPF_BOUNDS = np.array([0.1, 2.5, 3.5, 4.5])
_BANDS = np.eye(len(_ZIPF_BOUNDS) + 1, len(_ZIPF_BOUNDS) + 2, dtype=np.float32)
_LOG_LENGTHS = np.log(np.arange(1, 41))
_STANDARD, _DIALECT, _OTHER = _KINDS = range(3)
# The first column is the mean score. After these come the columns that name the class, and then
# those on single words, which formats 1 and 2 lack.
_SCORES = slice(0, 1 + VIEWS)
_MISSING = slice(_SCORES.stop, _SCORES.stop + VIEWS)
_MISSING_SHARES = slice(_MISSING.stop, _MISSING.stop + VIEWS)
_FREQUENCIES = slice(_MISSING_SHARES.stop, _MISSING_SHARES.stop + _BANDS.shape[1])
_WORD_FEATURES = 5
# For the sentence as a whole, each kind's best mean score and its strongest word.
_RIVALS = 2 * len(_KINDS)
_OPS = NumpyOps()


class Evidence:
    """Measures sentences against the counts of each class.

    counts: the n-grams of each class.
    lexicon: the standard language's word frequencies.
    labels: each class's label, without its domain.
    identities: so many of the first classes have a column that names them.
    """

    def __init__(
        self, counts: Counts, lexicon: Lexicon, labels: Sequence[str], identities: int
    ) -> None:
        self._counts, self._lexicon = counts, lexicon
        self._identity = np.eye(identities, len(labels), dtype=np.float32)
        self._names = slice(_FREQUENCIES.stop, _FREQUENCIES.stop + identities)
        self.width = self._names.stop + _WORD_FEATURES + _RIVALS
        self._kinds = np.array(list(map(_kind, labels)), int)
        self._members = [np.flatnonzero(self._kinds == kind) for kind in _KINDS]
        scales = counts.typical_size / counts.sizes[:, None]
        pooling = _pooling(labels) / counts.unit
        self._scales = (scales * pooling).astype(np.float32)
        self._word_scales = (np.minimum(scales, _MOST_WORD_SCALE) * pooling).T.astype(np.float32)
        self._billions_of_words = counts.typical_size / counts.unit / _NGRAMS_TO_A_WORD / 1e9

    def __call__(self, texts: list[str], table: HashTable) -> np.ndarray:
        """An array of features by classes by sentences, going by the counts in `table`."""
        evidence = np.empty((self.width, len(self._kinds), len(texts)), np.float32)
        ngrams = NGrams(texts, self._counts.edge)
        self._score_ngrams(ngrams, table, evidence)
        evidence[self._names] = self._identity[..., None]
        lengths = np.array([text.count(" ") + 1 for text in texts], np.int32)
        zipf = self._lexicon.zipfs_in(" ".join(texts))
        bands = _OPS.reduce_mean(_BANDS.take(_ZIPF_BOUNDS.searchsorted(zipf), 0), lengths)
        bands[:, -1] = _LOG_LENGTHS.take(lengths - 1, mode="clip")
        evidence[_FREQUENCIES] = bands.T[:, None]
        words = self._score_words(ngrams.word_keys(), zipf, table)
        strongest = evidence[self._names.stop : -_RIVALS]
        np.maximum.reduceat(words, starts_of(lengths), 2, out=strongest)
        rivals = self._best_of_kinds(np.array([from_best(evidence)[0], strongest[0]]))
        evidence[-_RIVALS:] = rivals.reshape(_RIVALS, 1, -1)
        return evidence

    def _score_ngrams(self, ngrams: NGrams, table: HashTable, evidence: np.ndarray) -> None:
        """For each view, the naive Bayes score and the n-grams that a class has never shown."""
        counts, classes = table.padded(ngrams.keys).astype(np.float32), len(self._kinds)
        scaled = counts[:, :classes] @ self._scales
        scaled += _SMOOTHING
        sizes = ngrams.sizes.astype(np.float32).reshape(-1, VIEWS).T[:, None].copy()
        missing = sizes - ngrams.sums(counts.clip(0, 1, out=counts))[:, :classes]
        root = np.sqrt(np.maximum(sizes, 1, out=sizes))
        scores = evidence[1 : _SCORES.stop]
        np.divide(ngrams.sums(np.log(scaled, out=scaled)), root, out=scores)
        evidence[0] = scores.sum(0) / VIEWS
        np.divide(missing, root, out=evidence[_MISSING])
        np.divide(missing, sizes, out=evidence[_MISSING_SHARES])

    def _score_words(self, keys: np.ndarray, zipf: np.ndarray, table: HashTable) -> np.ndarray:
        """Log odds by feature, class and word. Sums over a sentence would drown a single word."""
        counts = table.padded(keys).astype(np.float32)[..., : len(self._kinds)]
        logs = np.log(self._word_scales @ counts.transpose(0, 2, 1) + _SMOOTHING)
        best = self._best_of_kinds(logs, np.log(_SMOOTHING))
        expected = np.log(self._billions_of_words * 10**zipf + _SMOOTHING)
        np.maximum(best[0, _STANDARD], expected, out=best[0, _STANDARD])
        others = np.maximum(best[:, [1, 2, 0]], best[:, [2, 0, 1]]).take(self._kinds, 1)
        (whole, ending), is_rare = logs, zipf < _ZIPF_BOUNDS[1]
        return np.array(
            [
                whole - others[0],
                whole - best[0, _STANDARD],
                best[0].max(0) - whole,
                (ending - others[1]) * is_rare,
                (ending - best[1, _STANDARD]) * is_rare,
            ]
        )

    def _best_of_kinds(self, values: np.ndarray, least: float = -20.0) -> np.ndarray:
        """Along the second axis, the greatest value among the classes of each kind."""
        best = np.empty((len(values), len(_KINDS), values.shape[2]), np.float32)
        for kind, members in enumerate(self._members):
            values.take(members, 1).max(1, out=best[:, kind], initial=least)
        return best


def _kind(label: str) -> int:
    return _STANDARD if label in STANDARD_LABELS else _OTHER if label in LEFT_ALONE else _DIALECT


def _pooling(labels: Sequence[str]) -> np.ndarray:
    """A matrix that mixes each class's counts with those of its label's other domains."""
    names, own = np.array(labels, str), np.eye(len(labels))
    # The domains of these two labels are different languages or dialects.
    shared = np.maximum((names[:, None] == names) & ~np.isin(names, [FOREIGN, UNNAMED]), own)
    return (1 - _POOLED) * own + _POOLED * shared / shared.sum(0)


def from_best(evidence: np.ndarray) -> np.ndarray:
    """Measure the sums over n-grams from those of the best class, in place."""
    scores, missing = evidence[_SCORES], evidence[_MISSING]
    scores -= scores.max(1, keepdims=True)
    missing -= missing.min(1, keepdims=True)
    return evidence
