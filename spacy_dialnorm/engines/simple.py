"""The engines that others are measured against: a copy, and two lookups."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..text.segments import PROTECTED, PUNCTUATION
from .base import Engine, Output, Pair, Resources, Sentence
from .forms import close_gaps, decode, source_forms
from .memory import Memory
from .spans import share_out, source_text, target_text, unchanged, write_pieces


def make_copy_engine() -> "CopyEngine":
    """The registered function for `CopyEngine`."""
    return CopyEngine()


class CopyEngine(Engine):
    """Each word is its own norm. There is nothing to learn or to save."""

    kind = "copy"

    @property
    def is_ready(self) -> bool:
        return True

    @property
    def dialects(self) -> Sequence[str]:
        return ()

    def normalize(self, sentences: Sequence[Sentence], alternatives: int = 0) -> list[Output]:
        return [unchanged(sentence) for sentence in sentences]

    def reset(self) -> None:
        pass

    def initialize(self, pairs: Sequence[Pair], resources: Resources) -> None:
        pass

    def update(self, pairs: Sequence[Pair], drop: float) -> float:
        return 0.0

    def to_data(self) -> dict[str, Any]:
        return {}

    def from_data(self, data: dict[str, Any]) -> None:
        pass


def make_lookup_engine() -> "LookupEngine":
    """The registered function for `LookupEngine`."""
    return LookupEngine()


class LookupEngine(Engine):
    """Gives each word its most frequent replacement. Punctuation stays, and words may merge."""

    kind = "lookup"

    def __init__(self) -> None:
        super().__init__()
        self.reset()

    @property
    def dialects(self) -> Sequence[str]:
        return self._memory.dialects

    def normalize(self, sentences: Sequence[Sentence], alternatives: int = 0) -> list[Output]:
        all_forms = [source_forms(sentence) for sentence in sentences]
        best = {form: self._memory.most_frequent(form) for form in set().union(*all_forms)}
        return [
            decode(sentence, forms, [best[f][0] for f in forms], [best[f][1] for f in forms])
            for sentence, forms in zip(sentences, all_forms)
        ]

    def reset(self) -> None:
        self._memory = Memory()

    def initialize(self, pairs: Sequence[Pair], resources: Resources) -> None:
        self._memory.add(self._memory.samples(pairs))

    def update(self, pairs: Sequence[Pair], drop: float) -> float:
        self._memory.add(self._memory.unseen(self._memory.samples(pairs)))
        return 0.0

    def to_data(self) -> dict[str, Any]:
        return self._memory.to_data()

    def from_data(self, data: dict[str, Any]) -> None:
        self._memory = Memory.from_data(data)


def make_bigram_engine() -> "BigramEngine":
    """The registered function for `BigramEngine`."""
    return BigramEngine()


class BigramEngine(Engine):
    """The likeliest target given a word and the one before it, or the word alone, or else a copy.

    As in Alhafni et al. 2024, a word is whatever stands between two spaces, punctuation included,
    and no two words merge.
    """

    kind = "bigram_lookup"

    def __init__(self) -> None:
        super().__init__()
        self.reset()

    @property
    def dialects(self) -> Sequence[str]:
        return ()

    def normalize(self, sentences: Sequence[Sentence], alternatives: int = 0) -> list[Output]:
        return [self._normalize(sentence, alternatives) for sentence in sentences]

    def _normalize(self, sentence: Sentence, alternatives: int) -> Output:
        output = unchanged(sentence)
        for span, bigram, word in _words(sentence):
            counts = self._counts.get(bigram) or self._counts.get(word)
            if not counts:
                continue
            ranked = sorted(counts, key=counts.__getitem__, reverse=True)[: max(alternatives, 1)]
            options = [share_out(sentence, span, target) for target in ranked]
            write_pieces(output, span, options[0])
            total = sum(counts.values())
            output.scores[span] = [counts[ranked[0]] / total] * len(options[0])
            for index, pieces in enumerate(zip(*options) if alternatives else (), span.start):
                shares: dict[str, float] = {}
                for piece, target in zip(pieces, ranked):
                    shares.setdefault(piece.strip(), counts[target] / total)
                output.alternatives[index] = list(shares.items())
        close_gaps(output.norms, output.spaces)
        return output

    def reset(self) -> None:
        # The targets of each word, and of each word after another with a space between them.
        self._counts: dict[str, dict[str, int]] = {}
        self._seen: set[int] = set()

    def initialize(self, pairs: Sequence[Pair], resources: Resources) -> None:
        self._count([_observations(*pair) for pair in pairs])

    def update(self, pairs: Sequence[Pair], drop: float) -> float:
        sentences = (_observations(*pair) for pair in pairs)
        self._count(sentence for sentence in sentences if hash(sentence) not in self._seen)
        return 0.0

    def _count(self, sentences: Iterable[tuple[tuple[str, str], ...]]) -> None:
        for sentence in sentences:
            self._seen.add(hash(sentence))
            for key, target in sentence:
                counts = self._counts.setdefault(key, {})
                counts[target] = counts.get(target, 0) + 1

    def to_data(self) -> dict[str, Any]:
        return {"counts": self._counts}

    def from_data(self, data: dict[str, Any]) -> None:
        self.reset()
        self._counts = data["counts"]


def _words(sentence: Sentence) -> Iterator[tuple[slice, str, str]]:
    """Each stretch between spaces or protected spans, with its two keys."""
    start, previous = 0, ""
    for end, (kind, space) in enumerate(zip(sentence.kinds, sentence.spaces), 1):
        if kind == PROTECTED:
            start, previous = end, sentence.words[end - 1]
        elif space or end == len(sentence.kinds) or sentence.kinds[end] == PROTECTED:
            word = source_text(sentence, slice(start, end))
            yield slice(start, end), f"{previous} {word}", word
            start, previous = end, word


def _observations(sentence: Sentence, gold: Output) -> tuple[tuple[str, str], ...]:
    def merges(gap: int) -> bool:
        inside = 0 <= gap < len(gold.norms) - 1
        return inside and sentence.spaces[gap] and bool(gold.norms[gap]) and not gold.spaces[gap]

    found = []
    for span, bigram, word in _words(sentence):
        target = target_text(gold, span)
        if merges(span.start - 1) and set(sentence.kinds[span]) == {PUNCTUATION}:
            # The paper's alignment leaves nothing for a mark that joins the word before it.
            target = ""
        elif merges(span.start - 1) or merges(span.stop - 1):
            continue
        if all(gold.scores[span]):
            found += [(bigram, target), (word, target)]
    return tuple(found)
