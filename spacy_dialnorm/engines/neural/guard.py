"""Tells a respelling from an invented or a dropped word."""

from collections.abc import Iterable

import regex
from rapidfuzz.distance import Levenshtein

from ..base import Pair
from ..forms import is_word

# Stands for a token that the tokenizer cannot write.
UNKNOWN = "\ufffd"
_MARK = regex.compile(r"[^\w' -]")


class Guard:
    """Allows the changes seen in training, and those within `max_distance` of the source word.

    max_distance: the share of a word's letters that may change. None allows any output.
    seen: the changes seen so far, as pairs of a word and its norm.
    """

    def __init__(self, max_distance: float | None, seen: Iterable[Iterable[str]] = ()) -> None:
        self._max_distance = max_distance
        self.seen = {tuple(change) for change in seen}

    def learn(self, pairs: Iterable[Pair]) -> None:
        """Allow the changes in `pairs` from now on."""
        for sentence, gold in pairs:
            for word, norm, score in zip(sentence.words, gold.norms, gold.scores):
                if score and norm != word:
                    self.seen.add((word, norm))

    def allows(self, word: str, norm: str) -> bool:
        """Whether the generated `norm` may replace `word`."""
        if UNKNOWN in norm:
            return False
        if self._max_distance is None or norm == word or (word, norm) in self.seen:
            return True
        parts = norm.split()
        if not parts or not is_word(word) or set(_MARK.findall(norm)) - set(word):
            return False
        letters = "".join(parts)
        distance = Levenshtein.distance(word, letters)
        # A word at either end is invented if the rest is much nearer the source without it.
        rests = ("".join(parts[1:]), "".join(parts[:-1])) if len(parts) > 1 else ()
        if any(2 * Levenshtein.distance(word, rest) < distance for rest in rests):
            return False
        return distance <= self._max_distance * max(len(word), len(letters))
