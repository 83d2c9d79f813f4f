"""The network of char_nmt: converts between text and the LSTM's symbols."""

from collections.abc import Iterable, Sequence
from typing import Any

import torch
from torch.nn.functional import nll_loss
from torch.nn.utils.rnn import pad_sequence

from ..forms import JOIN
from .hypotheses import Hypothesis
from .lstm import END, PAD, START, EncoderDecoder
from .neural_engine import Lesson

_GAP = "_"
_FIRST_SYMBOL = END + 1


class Translator:
    """The LSTM with its alphabet, as a `Network`.

    characters: those that it reads and writes.
    width: the size of the embeddings and of the LSTMs' states.
    """

    max_length = 400

    def __init__(self, characters: str, width: int) -> None:
        self._characters, self._width = characters, width
        self._symbols = _GAP + JOIN + characters
        self._ids = {symbol: index for index, symbol in enumerate(self._symbols, _FIRST_SYMBOL)}
        self._writable = {" ", *characters}
        self.module = EncoderDecoder(_FIRST_SYMBOL + len(self._symbols), width)

    def extended(self, characters: Iterable[str]) -> "Translator":
        """The same weights, with rows for more characters."""
        new = sorted(set(characters) - {" ", *self._symbols})
        extended = Translator(self._characters + "".join(new), self._width)
        for old, weights in zip(self.module.parameters(), extended.module.parameters()):
            weights.data[: len(old)] = old.data.cpu()
        return extended

    def size(self, text: str) -> int | None:
        return len(text) + 1 if self._writable.issuperset(text) else None

    def _tensor(self, texts: Iterable[str]) -> Any:
        rows = [[START, *(self._ids[c] for c in text.replace(" ", _GAP)), END] for text in texts]
        padded = pad_sequence(list(map(torch.tensor, rows)), batch_first=True, padding_value=PAD)
        return padded.to(self.module.output.weight.device)

    def loss(self, lessons: Sequence[Lesson], drop: float) -> Any:
        self.module.drop = drop
        encoded, state = self.module.encode(self._tensor(lesson.source for lesson in lessons))
        targets = self._tensor(lesson.target + JOIN * lesson.joins for lesson in lessons)
        log_probs, _ = self.module.decode(targets[:, :-1], encoded, state)
        return nll_loss(log_probs.flatten(0, 1), targets[:, 1:].flatten(), ignore_index=PAD)

    def generate(self, sources: Sequence[str], beams: int) -> list[list[Hypothesis]]:
        steps = 2 * max(map(len, sources)) + 10
        symbols, log_probs = self.module.search(self._tensor(sources), beams, steps)
        return [
            [self._hypothesis(row, values) for row, values in zip(*ranked) if END in row]
            for ranked in zip(symbols.tolist(), log_probs.tolist())
        ]

    def _hypothesis(self, ids: list[int], log_probs: Sequence[float]) -> Hypothesis:
        text = "".join(self._symbols[index - _FIRST_SYMBOL] for index in ids[: ids.index(END)])
        words, sums = [""], [0.0]
        for symbol, log_prob in zip(text, log_probs):
            sums[-1] += log_prob
            if symbol not in (_GAP, JOIN):
                words[-1] += symbol
            elif symbol == _GAP and words[-1]:
                words.append("")
                sums.append(0.0)
        sums[-1] += log_probs[len(text)]
        return Hypothesis(words, sums, text.endswith(JOIN))

    def to_data(self) -> dict[str, Any]:
        weights = {name: each.cpu().numpy() for name, each in self.module.state_dict().items()}
        return {"characters": self._characters, "width": self._width, "weights": weights}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Translator":
        """The translator that `to_data` gave `data` for."""
        translator = cls(data["characters"], data["width"])
        weights = {name: torch.tensor(array) for name, array in data["weights"].items()}
        translator.module.load_state_dict(weights)
        return translator
