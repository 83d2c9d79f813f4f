"""How many sentences of each class hold each n-gram."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from ..learning.hashing import HashTable
from .ngrams import NGrams

# Twice the gap between words, so that n-grams show how a sentence starts and ends.
_EDGE = "  "
# A sentence counts as much as so many hints.
_HINTS_TO_A_SENTENCE = 3
_MOST_NGRAMS = 400_000
# With many classes, fewer n-grams are kept, so that the table has no more counts than this.
_MOST_CELLS = 40_000_000
_CHUNK_CHARACTERS = 1_000_000


class Counts:
    """A table with a row for each of the commonest n-grams, and a column for each class."""

    def __init__(self) -> None:
        self.table = HashTable()
        # Each class's total, with the n-grams that were not kept.
        self.sizes = np.zeros(0, np.float32)
        # Counts are scaled as if every class were of this size.
        self.typical_size = 0.0
        # What a sentence adds to the counts.
        self.unit = 1
        self.edge = _EDGE

    def add(self, sentences: Sequence[Sequence[str]], hints: Sequence[Sequence[str]]) -> None:
        """Count the sentences and the hints of each class, with any new classes last."""
        if any(hints) and not len(self.sizes):
            self.unit = _HINTS_TO_A_SENTENCE
        columns = [
            self._column(full, self.unit) + self._column(light, 1)
            for full, light in zip(sentences, hints)
        ]
        sizes = np.array([column.values.sum() for column in columns], np.float32)
        for index, size in enumerate(self.sizes):
            sizes[index] += size
            seen = self.table.values[:, index] > 0
            columns[index] += HashTable(self.table.keys[seen], self.table.values[seen, index])
        # Keep the n-grams that are commonest in some class, for its size.
        keys, places = np.unique(np.concatenate([c.keys for c in columns]), return_inverse=True)
        rates = np.bincount(places, np.concatenate([c.values / n for c, n in zip(columns, sizes)]))
        most = min(_MOST_NGRAMS, _MOST_CELLS // len(columns))
        self.table = _side_by_side(columns, np.sort(keys[np.argsort(-rates, kind="stable")[:most]]))
        self.sizes = sizes
        # Further training keeps the scale that the calibration was fitted to.
        self.typical_size = self.typical_size or float(np.median(sizes))

    def without(self, sentences: Sequence[Sequence[str]]) -> HashTable:
        """The table as it would be without some of each class's sentences."""
        columns = [self._column(texts, self.unit) for texts in sentences]
        rest = _side_by_side(columns, self.table.keys)
        np.subtract(self.table.values, rest.values, out=rest.values)
        return rest

    def _column(self, texts: Sequence[str], weight: int) -> HashTable:
        column = HashTable()
        for chunk in chunks(texts, range(len(texts)), _CHUNK_CHARACTERS):
            column += HashTable.count(NGrams([texts[index] for index in chunk], self.edge).keys)
        return HashTable(column.keys, column.values * np.uint32(weight))

    def to_data(self) -> dict[str, Any]:
        return {
            "table": self.table.to_data(),
            "sizes": self.sizes,
            "typical_size": self.typical_size,
            "unit": self.unit,
            "edge": self.edge,
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Counts":
        counts = cls()
        counts.table, counts.sizes = HashTable.from_data(data["table"]), data["sizes"]
        # The defaults are those of format 1.
        counts.unit, counts.edge = data.get("unit", 1), data.get("edge", " ")
        if len(counts.sizes):
            counts.typical_size = data.get("typical_size") or float(np.median(counts.sizes))
        return counts


def _side_by_side(columns: Sequence[HashTable], keys: np.ndarray) -> HashTable:
    """One table of the columns' counts for these keys."""
    values = np.zeros((len(keys), len(columns)), np.uint32)
    for index, column in enumerate(columns):
        places = keys.searchsorted(column.keys)
        kept = keys.take(places, mode="clip") == column.keys
        values[places[kept], index] = column.values[kept]
    return HashTable(keys, values)


def chunks(texts: Sequence[str], indices: Iterable[int], characters: int) -> Iterator[list[int]]:
    """The indices in runs of about so many characters of text, to bound memory."""
    chunk: list[int] = []
    size = 0
    for index in indices:
        chunk.append(index)
        size += len(texts[index])
        if size >= characters:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
