"""The character-level translation model of Hämäläinen et al. 2020."""

from collections.abc import Sequence
from typing import Any

from ...errors import DialnormError
from ...text.segments import PROTECTED
from ..base import Pair, Resources
from .neural_engine import Network, NeuralEngine

CHUNK_SIZES = range(1, 6)


def make_char_nmt_engine(
    chunk_size: int = 1, width: int = 128, beams: int = 5, max_distance: float | None = 0.6
) -> "CharNMTEngine":
    """The registered function for `CharNMTEngine`, which describes the arguments."""
    return CharNMTEngine(chunk_size, width, beams, max_distance)


class CharNMTEngine(NeuralEngine):
    """Translates chunks of words, letter by letter.

    chunk_size: the words in a chunk.
    width: the size of the embeddings and of the LSTMs' states.
    beams: the width of the search.
    max_distance: the share of a word's letters that may change. None allows any output.
    """

    kind = "char_nmt"

    def __init__(self, chunk_size: int, width: int, beams: int, max_distance: float | None) -> None:
        if chunk_size not in CHUNK_SIZES or width < 2 or width % 2:
            raise DialnormError(
                "The char_nmt engine needs a `chunk_size` of 1 to 5, and an even `width`."
            )
        self._width = width
        super().__init__(["torch"], beams, max_distance, chunk_size)

    @property
    def dialects(self) -> Sequence[str]:
        return ()

    def _make_network(self, data: dict[str, Any] | None) -> Network:
        from .translator import Translator

        return Translator.from_data(data) if data else Translator("", self._width)

    def initialize(self, pairs: Sequence[Pair], resources: Resources) -> None:
        characters = {
            character
            for sentence, gold in pairs
            for word, kind, norm in zip(sentence.words, sentence.kinds, gold.norms)
            if kind != PROTECTED
            for character in word + norm
        }
        self._attach(self.network.extended(characters))
        super().initialize(pairs, resources)
