"""What a normalizer asks of an engine."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from thinc.api import Model, noop

from ..text.runs import Run
from ..text.sentences import Output as Output
from ..text.sentences import Sentence as Sentence

Pair = tuple[Sentence, Output]


@dataclass
class Resources:
    """Optional knowledge of the target spelling."""

    word_counts: Mapping[str, float] = field(default_factory=dict)
    standard_text: Sequence[Sentence] = ()
    names: Sequence[str] = ()
    word_classes: Mapping[str, str] = field(default_factory=dict)


class Engine(ABC):
    """Words in, aligned words out.

    An engine that generates whole sentences gets its `Output` from `alignment.texts.align`.
    Letter case, protected spans and tokens are the component's business.
    """

    kind: ClassVar[str]

    def __init__(self) -> None:
        # Holds whatever spaCy's optimizer is to train.
        self.model: Model = noop()

    @property
    def encoder(self) -> Model | None:
        """A layer of `model` that gives the tokens of docs their vectors. The component runs it."""
        return None

    @property
    def is_ready(self) -> bool:
        """Whether the engine can normalize with no training and no saved state."""
        return False

    @property
    def stray_score(self) -> float:
        """The score from which a change is trusted in a sentence that looks standard, or 0 if the
        engine must not see such sentences."""
        return 0.0

    @property
    @abstractmethod
    def dialects(self) -> Sequence[str]:
        """The labels that the engine can be conditioned on."""

    @abstractmethod
    def normalize(self, sentences: Sequence[Sentence], alternatives: int = 0) -> list[Output]:
        """`alternatives` is the most norms to list for a word. An engine may list none."""

    def normalize_run(self, run: Run, alternatives: int = 0) -> Output:
        """The same for sentences that are joined. An engine may do this faster on the whole."""
        return run.join(self.normalize(run.sentences(), alternatives))

    @abstractmethod
    def reset(self) -> None:
        """Forget everything."""

    @abstractmethod
    def initialize(self, pairs: Sequence[Pair], resources: Resources) -> None:
        """Prepare to train on `pairs`, on top of whatever the engine knows."""

    @abstractmethod
    def update(self, pairs: Sequence[Pair], drop: float) -> float:
        """Learn from a batch, leaving any gradients on `self.model`. Returns the loss."""

    def remember(self, pairs: Sequence[Pair]) -> None:  # noqa: B027
        """Add a few corrected words to what is known, with no training. An engine may not."""

    def is_rare(self, word: str) -> bool:
        """Whether the engine has a word list, and by that the word is rare in standard text."""
        return False

    def clear_cache(self) -> None:  # noqa: B027
        """Drop whatever was computed from the weights, which have been changed from outside."""

    def migrate(self, data: dict[str, Any], version: int) -> dict[str, Any]:
        """What `from_data` takes, from a state that was saved in the model format `version`."""
        return data

    @abstractmethod
    def to_data(self) -> dict[str, Any]:
        """The trained state, as plain data and arrays."""

    @abstractmethod
    def from_data(self, data: dict[str, Any]) -> None: ...
