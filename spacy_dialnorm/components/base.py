"""spaCy's contract for a trainable pipe, over a model of the core."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from .. import attributes
from ..core import storage
from ..core.model import BATCH_CHARACTERS, DialectModel, bounded
from ..errors import DialnormError
from ..files.lines import replacing

_BATCH_TOKENS = BATCH_CHARACTERS // 5


class DialectPipe(TrainablePipe):
    """What the identifier and the normalizer share. `core` does their work on strings."""

    def __init__(
        self, vocab: Vocab, core: DialectModel, model: Model, name: str, scorer: Callable | None
    ) -> None:
        attributes.register()
        self.vocab, self.core, self.model, self.name, self.scorer = vocab, core, model, name, scorer
        self.cfg: dict[str, Any] = {}
        self._needs_gold = True

    def __setstate__(self, state: Any) -> None:
        # A pickle may be opened in another process.
        attributes.register()
        super().__setstate__(state)  # type: ignore[misc]

    @property
    def labels(self) -> tuple[str, ...]:
        """The dialects that the component can identify."""
        return self.core.labels

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Annotate a stream of docs, at most `batch_size` at a time."""
        least = _BATCH_TOKENS // batch_size
        for docs in bounded(stream, lambda doc: max(len(doc), least), _BATCH_TOKENS):
            yield from super().pipe(docs, batch_size=len(docs))

    def _start_without_gold(self, nlp: Language | None) -> None:
        """Keep the weights. The examples may be meant for another component."""
        others = [pipe for _, pipe in nlp.pipeline] if nlp else []
        self._needs_gold = not any(
            getattr(pipe, "is_trainable", False) and not isinstance(pipe, DialectPipe)
            for pipe in others
        )

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from a batch with the dropout `drop`, step `sgd`, and add to `losses`."""
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        losses = {} if losses is None else losses
        losses[self.name] = losses.get(self.name, 0.0) + self._learn(examples, drop)
        if sgd:
            self.finish_update(sgd)
        return losses

    def _learn(self, examples: Sequence[Example], drop: float) -> float:
        """Learn from a batch, and return the loss."""
        raise NotImplementedError

    def _check_gold(self, examples: Sequence[Example], has_gold: bool, attribute: str) -> None:
        if has_gold:
            self._needs_gold = False
        elif examples and self._needs_gold:
            raise DialnormError(
                f"'{self.name}' cannot be trained: the examples have no `{attribute}`. Make the "
                "corpus with `dialnorm convert` or `DocBin(store_user_data=True)`, and read it "
                "without `gold_preproc` and `max_length`, which drop extensions. To leave the "
                "component as it is, list it in `frozen_components`."
            )

    def _parts(self, exclude: Iterable[str]) -> list[str]:
        excluded = set(exclude)
        return [part for part in self.core.parts if part not in excluded]

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The weights as bytes, but for the parts in `exclude`: "identifier" or "engine"."""
        return srsly.msgpack_dumps({part: self.core.pack(part) for part in self._parts(exclude)})

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """Load what `to_bytes` gave, but for the parts in `exclude`."""
        with storage.reading(self.name):
            packed = srsly.msgpack_loads(bytes_data)
            parts = [part for part in self._parts(exclude) if part in packed.keys()]  # noqa: SIM118
        self.core.load({part: storage.unpack(packed[part], self.name) for part in parts})
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save the weights in a folder, but for the parts in `exclude`."""
        for part, content in [(part, self.core.pack(part)) for part in self._parts(exclude)]:
            with replacing(Path(path, part + storage.SUFFIX)) as draft:
                draft.write_bytes(content)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        """Load the weights from a folder, but for the parts in `exclude`."""
        self.core.load(storage.read_parts(Path(path), self._parts(exclude)))
        return self
