"""Regular sound correspondences, counted from word pairs."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from .characters import CharacterAligner

_MOST_PAIRS = 30_000
_MIN_CONTEXT_COUNT = 4


def _contexts(word: str) -> Iterator[tuple[str, ...]]:
    """For the start of the word and for each character: its contexts, the narrowest first."""
    padded = f"^^{word}$"
    for index in range(1, len(padded) - 1):
        before, here, after = padded[index - 1], padded[index], padded[index + 1]
        yield before + here + after, here + after, here


class SoundRules:
    """What each character tends to become, given its neighbours."""

    def __init__(self, pairs: Sequence[tuple[str, str]] = ()) -> None:
        pairs = pairs[:: 1 + len(pairs) // _MOST_PAIRS]
        aligner = CharacterAligner(pairs)
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for source, target in pairs:
            for contexts, piece in zip(_contexts(source), aligner.align(source, target)):
                for context in contexts:
                    counts[context][piece] += 1
        self._outcomes: dict[str, tuple[tuple[str, ...], tuple[int, ...]]] = {}
        for context, outcomes in counts.items():
            if outcomes.total() >= _MIN_CONTEXT_COUNT:
                pieces, weights = zip(*outcomes.most_common())
                self._outcomes[context] = pieces, weights

    def rewrite(self, word: str, rng: random.Random | None = None) -> str:
        """The likeliest respelling of a word, or a random one if `rng` is given."""
        output = []
        for piece, contexts in zip(("", *word), _contexts(word)):
            for context in contexts:
                if context in self._outcomes:
                    pieces, weights = self._outcomes[context]
                    piece = rng.choices(pieces, weights)[0] if rng else pieces[0]
                    break
            output.append(piece)
        return "".join(output)
