"""What the commands add to each line or row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..core.texts import Result

if TYPE_CHECKING:
    from spacy.tokens import Doc


@dataclass(frozen=True)
class Normalized:
    """The normalized text and its dialect. With `words`, also each word with its alternatives."""

    words: bool = False

    @property
    def names(self) -> list[str]:
        return ["normalized", "dialect", *["words"] * self.words]

    def __call__(self, results: list[Result]) -> list[list[Any]]:
        rows: list[list[Any]] = [[result.normalized, result.dialect] for result in results]
        for row, result in zip(rows, results) if self.words else ():
            row.append(list(_words(result).values()))
        return rows


def _words(result: Result) -> dict[int, dict[str, Any]]:
    """By the index of their pieces."""
    words, ends = {}, [*result.starts[1:], None]
    for index, (start, end, score) in enumerate(zip(result.starts, ends, result.scores)):
        if text := result.text[start:end].rstrip():
            norm = result.pieces[index].rstrip()
            listed = result.alternatives.get(index) or [(norm, score)]
            options = [{"norm": each, "score": round(float(p), 4)} for each, p in listed]
            words[index] = {"text": text, "start": start, "norm": norm}
            words[index] |= {"score": round(float(score), 4), "alternatives": options}
    return words


@dataclass(frozen=True)
class Tagged:
    """As `Normalized`, with the tags of docs. `flat` gives lemmas and entities as plain text."""

    flat: bool

    @property
    def names(self) -> list[str]:
        return ["normalized", "dialect", "lemmas" if self.flat else "words", "entities"]

    def __call__(self, docs: list["Doc"]) -> list[list[Any]]:
        values = self._as_text if self.flat else self._as_objects
        return [[doc._.normalized, doc._.dialect, *values(doc)] for doc in docs]

    def _as_text(self, doc: "Doc") -> list[str]:
        lemmas = (token.lemma_ for token in doc if token.lemma_.strip())
        return [" ".join(lemmas), "; ".join(f"{each.text} ({each.label_})" for each in doc.ents)]

    def _as_objects(self, doc: "Doc") -> list[list[dict[str, Any]]]:
        from ..components.loading import read_result

        words = [
            word | {"pos": doc[i].pos_, "tag": doc[i].tag_, "lemma": doc[i].lemma_}
            for i, word in _words(read_result(doc)).items()
        ]
        keys = "text", "label", "start", "end"
        entities = ((each.text, each.label_, each.start_char, each.end_char) for each in doc.ents)
        return [words, [dict(zip(keys, entity)) for entity in entities]]


@dataclass(frozen=True)
class Identified:
    """The dialect and its region.

    scores: add all the probabilities as one value.
    labels: add the probability of each of these as a value.
    """

    scores: bool = False
    labels: Sequence[str] = ()

    @property
    def names(self) -> list[str]:
        each = (f"score_{label}" for label in self.labels)
        return ["dialect", "dialect_region", *["scores"] * self.scores, *each]

    def __call__(self, results: list[Result]) -> list[list[Any]]:
        return list(map(self._row, results))

    def _row(self, result: Result) -> list[Any]:
        scores = result.dialect_scores
        each = (round(scores[label], 4) if label in scores else None for label in self.labels)
        return [result.dialect, result.region, *[scores] * self.scores, *each]


Fields = Normalized | Tagged | Identified
# From the name of the output's format.
FieldsFor = Callable[[str], Fields]
