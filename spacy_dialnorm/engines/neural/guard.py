"""Tells a respelling from an invented or a dropped word."""

from collections.abc import Iterable

from rapidfuzz.distance import Levenshtein

from ..base import Pair

# Stands for a token that the tokenizer cannot write.
UNKNOWN = "\ufffd"


class Guard:
    """Allows the changes seen in training, and those within `max_distance` of the source word."""

    def __init__(self, max_distance: float | None, seen: Iterable[Iterable[str]] = ()) -> None:
        self._max_distance = max_distance
        self.seen = {tuple(change) for change in seen}

    def learn(self, pairs: Iterable[Pair]) -> None:
        for sentence, gold in pairs:
            for word, norm, score in zip(sentence.words, gold.norms, gold.scores):
                if score and norm != word:
                    self.seen.add((word, norm))

    def allows(self, word: str, norm: str) -> bool:
        if UNKNOWN in norm:
            return False
        if self._max_distance is None or norm == word or (word, norm) in self.seen:
            return True
        parts = norm.split()
        if not parts or _marks(word) != _marks(norm):
            return False
        letters = "".join(parts)
        distance = Levenshtein.distance(word, letters)
        # A word at either end is invented if the rest matches the source better without it.
        rests = ("".join(parts[1:]), "".join(parts[:-1])) if len(parts) > 1 else ()
        if any(Levenshtein.distance(word, rest) + 1 < distance for rest in rests):
            return False
        return distance <= self._max_distance * max(len(word), len(letters))


def _marks(text: str) -> list[str]:
    return [character for character in text if character in '.,;:!?،؛؟"«»()']
