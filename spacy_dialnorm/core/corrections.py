"""What a person has said that a word becomes between two neighbours.

An engine weighs a correction against all else that it knows, so alone it may not follow one.
"""

from collections.abc import Container, Iterable, Sequence

from ..text.segments import WORD
from ..text.sentences import Output, Sentence


class Corrections:
    """The corrections of a model. `data` is what `to_data` gave."""

    def __init__(self, data: Iterable[Sequence] = ()) -> None:
        self._known: dict[tuple[str, ...], tuple[str, bool]] = {
            tuple(context): (norm, space) for *context, norm, space in data
        }

    def add(self, sentence: Sentence, gold: Output, corrected: Container[int]) -> None:
        """Keep the gold norms of the words at the indices `corrected`."""
        for index, context in _contexts(sentence):
            if index in corrected:
                self._known[context] = gold.norms[index], gold.spaces[index]

    def apply(self, sentence: Sentence, output: Output) -> None:
        """Overwrite the engine's output for the words that have a correction."""
        for index, context in _contexts(sentence) if self._known else ():
            if context in self._known:
                norm, space = self._known[context]
                if not context[2]:
                    # A correction has no say in the gap before punctuation.
                    space = (output if output.norms[index] else sentence).spaces[index]
                if not norm:
                    if index and not space and not context[2]:
                        output.spaces[index - 1] = False
                    space = False
                output.norms[index], output.spaces[index], output.scores[index] = norm, space, 1.0
                output.alternatives.pop(index, None)

    def to_data(self) -> list[list]:
        return [[*context, *found] for context, found in self._known.items()]


def _contexts(sentence: Sentence) -> Iterable[tuple[int, tuple[str, ...]]]:
    """Each word's index, and the word between its neighbours. One that is no word is empty."""
    words = [word if kind == WORD else "" for word, kind in zip(sentence.words, sentence.kinds)]
    contexts = enumerate(zip(["", *words], words, [*words[1:], ""]))
    return [(index, context) for index, context in contexts if context[1]]
