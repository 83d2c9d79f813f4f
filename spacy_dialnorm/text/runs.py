"""Many sentences as one, so that each step on a batch is one pass over a few lists."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from .segments import PROTECTED
from .sentences import Output, Sentence

EDGE = "\x05"
# These protected spans stand around every sentence, so no change reaches from one to the next.
PADDING = EDGE, EDGE
_KINDS, _SPACES, _SCORES = (PROTECTED, PROTECTED), (True, True), (1.0, 1.0)


class Run:
    """`whole` has some sentences with their padding. Each lies at one of the `spans`."""

    def __init__(self, sentences: Iterable[Sentence] = ()) -> None:
        self.whole = Sentence([*PADDING], [*_KINDS], [*_SPACES])
        self._typed = [*PADDING]
        self.whole.typed = self._typed
        self.starts: list[int] = []
        self.ends: list[int] = []
        self.dialects: list[str | None] = []
        self._vectors: list[np.ndarray | None] = []
        for sentence in sentences:
            self.add(sentence)

    def add(self, sentence: Sentence) -> None:
        whole = self.whole
        self.starts.append(len(whole.words))
        whole.words += sentence.words
        self.ends.append(len(whole.words))
        whole.words += PADDING
        whole.kinds += sentence.kinds
        whole.kinds += _KINDS
        whole.spaces += sentence.spaces
        whole.spaces += _SPACES
        self._typed += sentence.typed or sentence.words
        self._typed += PADDING
        self.dialects.append(sentence.dialect)
        self._vectors.append(sentence.vectors)

    @property
    def spans(self) -> Iterator[slice]:
        return map(slice, self.starts, self.ends)

    def lengths(self) -> np.ndarray:
        """That of each sentence with the padding before it, and then that of the last padding."""
        return np.subtract([*self.ends, len(self._typed)], [0, *self.ends])

    def sentences(self) -> list[Sentence]:
        words, kinds, spaces = self.whole.words, self.whole.kinds, self.whole.spaces
        return [
            Sentence(words[at], kinds[at], spaces[at], dialect, vectors, typed=self._typed[at])
            for at, dialect, vectors in zip(self.spans, self.dialects, self._vectors)
        ]

    def join(self, outputs: Sequence[Output]) -> Output:
        """The output for `whole`, from that for each sentence."""
        joined = Output([*PADDING], [*_SPACES], [*_SCORES])
        for start, output in zip(self.starts, outputs, strict=True):
            joined.norms += chain(output.norms, PADDING)
            joined.spaces += chain(output.spaces, _SPACES)
            joined.scores += chain(output.scores, _SCORES)
            joined.alternatives.update((start + at, x) for at, x in output.alternatives.items())
        return joined

    def split(self, output: Output) -> list[Output]:
        """The inverse of `join`."""
        return [_part_of(output, span) for span in self.spans]


def _part_of(output: Output, span: slice) -> Output:
    listed = output.alternatives
    places = range(span.start, span.stop) if listed else ()
    alternatives = {at - span.start: listed[at] for at in places if at in listed}
    return Output(output.norms[span], output.spaces[span], output.scores[span], alternatives)
