"""What the core asks of a model that identifies dialects."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from thinc.api import Model, noop

from ..labels import FOREIGN, LEFT_ALONE
from ..text.segments import WORD
from ..text.sentences import Sentence
from ..text.spelling import Alphabet, fold

# The words of a sentence, and its label.
Labelled = tuple[Sequence[str], str]


class Backend(ABC):
    """Sentences hold their words and marks as they stand in the text.

    With an `encoder`, they also hold each word's vector, and `update` sets their gradients.
    """

    kind: ClassVar[str]
    is_trainable: ClassVar[bool] = False

    def __init__(self) -> None:
        self.model: Model = noop()
        self.regions: dict[str, str] = {}
        self.aliases: dict[str, str] = {}

    @property
    def encoder(self) -> Model | None:
        """A layer of `model` that gives the tokens of docs their vectors."""
        return None

    @property
    @abstractmethod
    def classes(self) -> Sequence[str]:
        """The labels of the columns that `predict` gives."""

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels that can be reported."""
        return tuple(label for label in self.classes if label != FOREIGN)

    @abstractmethod
    def predict(self, sentences: Sequence[Sentence], dialects_only: bool = False) -> np.ndarray:
        """Each class's probability for each sentence; zeros if no word is in a known script.

        dialects_only: rule out the standard and other languages. A back end may ignore it.
        """

    def add_names(
        self, regions: Mapping[str, str] | None, aliases: Mapping[str, str] | None
    ) -> None:
        """Add the regions of some labels, and other names for labels."""
        self.regions = self.regions | dict(regions or {})
        self.aliases = self.aliases | {fold(name): to for name, to in (aliases or {}).items()}

    def resolve(self, name: str, others: Sequence[str] = ()) -> str | None:
        """The label for a label, an alias or a region in any letter case, or None.

        others: more labels to recognize.
        """
        labels, folded = (*others, *self.classes, *LEFT_ALONE), fold(name)
        if name in labels:
            return name
        same = (label for label in labels if fold(label) == folded)
        members = (label for label, region in self.regions.items() if fold(region) == folded)
        return next(same, None) or self.aliases.get(folded) or next(members, None)

    def region(self, dialect: str | None) -> str | None:
        """The region of whatever `resolve` takes. A dialect with no region is its own."""
        if not (dialect and self.regions):
            return dialect
        return self.regions.get(dialect) or self.regions.get(self.resolve(dialect) or "", dialect)

    def reset(self) -> None:
        """Forget what training has taught."""
        if self.is_trainable:
            self.regions, self.aliases = {}, {}

    def initialize(  # noqa: B027
        self,
        sentences: Sequence[Labelled],
        text: Iterable[tuple[str, str]] = (),
        word_counts: Mapping[str, float] | None = None,
        priors: Mapping[str, float] | None = None,
    ) -> None:
        """Prepare to train on `sentences`. A back end may ignore the other arguments.

        text: more lines, each with its label.
        word_counts: the words of the standard language.
        priors: the weight of some labels, against 1 for the others.
        """

    def update(self, sentences: Sequence[Sentence]) -> float:
        """Learn from the sentences that have a dialect, and return the loss."""
        return 0.0

    def to_data(self) -> dict[str, Any]:
        """The trained state, as plain data and arrays."""
        return {"kind": self.kind, "regions": self.regions, "aliases": self.aliases}

    def from_data(self, data: dict[str, Any]) -> None:
        """Take what `to_data` gave."""
        self.reset()
        self.add_names(data.get("regions"), data.get("aliases"))


def readable_rows(sentences: Sequence[Sentence], alphabet: Alphabet) -> list[int]:
    """The indices of the sentences that have a word in the alphabet's scripts."""
    return [
        row
        for row, each in enumerate(sentences)
        if any(kind == WORD and alphabet.read(word) for word, kind in zip(each.words, each.kinds))
    ]
