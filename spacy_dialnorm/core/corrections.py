"""What a person has said that a word becomes, everywhere or between two neighbours.

An engine weighs a correction against all else that it knows, so alone it may not follow one.
"""

from collections.abc import Collection, Iterable, Sequence

from ..text.segments import APOSTROPHES, PROTECTED, WORD
from ..text.sentences import Output, Sentence

# The gold scores of a word that a person has corrected: everywhere, and only in its context.
CORRECTED, CORRECTED_HERE = -2.0, -1.0
# A norm, and whether a space follows it.
_Norm = tuple[str, bool]


class Corrections:
    """The corrections of a model. `data` is what `to_data` gave."""

    def __init__(self, data: Iterable[Sequence] = ()) -> None:
        self._in_context: dict[tuple[str, ...], _Norm] = {}
        # By their first word: phrases, which are mostly that word alone, with their norms.
        self._everywhere: dict[str, dict[tuple[str, ...], list[_Norm]]] = {}
        for entry in data:
            if isinstance(entry[0], str):
                self._in_context[tuple(entry[:3])] = entry[3], entry[4]
            else:
                self._add_phrase(*entry)

    @property
    def words(self) -> Collection[str]:
        """The first words of the corrections that hold everywhere."""
        return self._everywhere.keys()

    def _add_phrase(self, words: Sequence[str], norms: Iterable[Sequence]) -> None:
        self._everywhere.setdefault(words[0], {})[tuple(words)] = [(n, space) for n, space in norms]

    def add(self, sentence: Sentence, gold: Output, corrected: Sequence[int]) -> None:
        """Keep the gold norms of the words at the indices `corrected`, which are neighbours."""
        norms = {index: (gold.norms[index], gold.spaces[index]) for index in corrected}
        if gold.scores[corrected[0]] == CORRECTED:
            self._add_phrase([sentence.words[index] for index in corrected], norms.values())
        else:
            self._in_context |= {key: norms[i] for i, key in _contexts(sentence) if i in norms}

    def apply(self, sentence: Sentence, output: Output) -> None:
        """Overwrite the engine's output for the words that have a correction.

        One for a word's context outranks one for everywhere.
        """
        if not (self._everywhere or self._in_context):
            return
        found = self._phrases_in(sentence, output) if self._everywhere else {}
        for index, context in _contexts(sentence) if self._in_context else ():
            if context in self._in_context:
                found[index] = self._in_context[context]
        for index, (norm, space) in sorted(found.items()):
            is_before_word = sentence.kinds[index + 1 : index + 2] == [WORD]
            if not is_before_word:
                # A correction has no say in the gap before punctuation.
                space = (output if output.norms[index] else sentence).spaces[index]
            if not norm:
                if index and not space and not is_before_word:
                    output.spaces[index - 1] = False
                space = False
            output.norms[index], output.spaces[index], output.scores[index] = norm, space, 1.0
            output.alternatives.pop(index, None)

    def _phrases_in(self, sentence: Sentence, output: Output) -> dict[int, _Norm]:
        """The longest phrase wins, from left to right."""
        found: dict[int, _Norm] = {}
        for first, word in enumerate(sentence.words):
            phrases = self._everywhere.get(word, {}) if first not in found else {}
            for phrase in sorted(phrases, key=len, reverse=True):
                part = slice(first, first + len(phrase))
                if tuple(sentence.words[part]) == phrase and PROTECTED not in sentence.kinds[part]:
                    found.update(enumerate(phrases[phrase], first))
                    last = max((i for i in range(first, part.stop) if found[i][0]), default=first)
                    # The gap after a phrase is this sentence's, unless an elision is written out.
                    norm, end = found[last][0], part.stop - 1
                    is_opened = phrase[-1][-1] in APOSTROPHES and norm[-1:].isalnum()
                    is_joined = norm.endswith(tuple(APOSTROPHES)) and not sentence.spaces[end]
                    space = sentence.spaces[end] or output.spaces[end] or is_opened
                    found[last] = norm, space and not is_joined
                    break
        return found

    def to_data(self) -> list[list]:
        phrases = (item for some in self._everywhere.values() for item in some.items())
        in_context = [[*context, *found] for context, found in self._in_context.items()]
        return in_context + [[list(words), list(map(list, norms))] for words, norms in phrases]


def _contexts(sentence: Sentence) -> Iterable[tuple[int, tuple[str, ...]]]:
    """Each word's index, and the word between its neighbours. One that is no word is empty."""
    words = [word if kind == WORD else "" for word, kind in zip(sentence.words, sentence.kinds)]
    contexts = enumerate(zip(["", *words], words, [*words[1:], ""]))
    return [(index, context) for index, context in contexts if context[1]]
