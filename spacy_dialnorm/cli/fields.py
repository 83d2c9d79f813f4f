"""What the commands add to each line or row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc, Token


@dataclass(frozen=True)
class Normalized:
    """words: also list the words, with their alternatives."""

    words: bool = False

    @property
    def names(self) -> list[str]:
        return ["normalized", "dialect", *["words"] * self.words]

    def __call__(self, docs: list[Doc]) -> list[list[Any]]:
        rows = [[doc._.normalized, doc._.dialect] for doc in docs]
        for row, doc in zip(rows, docs) if self.words else ():
            row.append([_word(token) for token in doc if token.text.strip()])
        return rows


def _word(token: Token) -> dict[str, Any]:
    return {
        "text": token.text,
        "start": token.idx,
        "norm": token._.norm,
        "score": round(float(token._.norm_score), 4),
        "alternatives": [
            {"norm": norm, "score": round(float(score), 4)}
            for norm, score in token._.norm_alternatives
        ],
    }


@dataclass(frozen=True)
class Identified:
    """scores: add all the probabilities as one value. labels: add a value for each of these."""

    scores: bool = False
    labels: Sequence[str] = ()

    @property
    def names(self) -> list[str]:
        return ["dialect", *["scores"] * self.scores, *(f"score_{each}" for each in self.labels)]

    def __call__(self, docs: list[Doc]) -> list[list[Any]]:
        return [self._row(doc._.dialect, doc._.dialect_scores) for doc in docs]

    def _row(self, dialect: str | None, scores: dict[str, float]) -> list[Any]:
        each = (round(scores[label], 4) if label in scores else None for label in self.labels)
        return [dialect, *[scores] * self.scores, *each]


Results = Normalized | Identified
ResultsFor = Callable[[str], Results]
