"""Restores the capitals that a standard spelling gives to some words, as German does to nouns."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

from ...text.memo import Memo
from ...text.runs import Run
from ...text.segments import WORD
from ..base import Output, Sentence

_NEVER, _SOMETIMES, _ALWAYS = range(3)
_MOST_WORDS = 150_000
_LEAST_CUE_COUNT = 2
# The last part of a compound that is not listed decides for it.
_SHORTEST_HEAD, _SHORTEST_TAIL = 4, 5


class Capitals:
    """Lowercase words, by whether they are written with a capital.

    always, sometimes: words that have only a form with a capital, and words that have both.
    never: other words that end like one of the first.
    cues: words after which one that has both forms takes its capital, such as articles.
    """

    def __init__(
        self,
        always: Iterable[str] = (),
        sometimes: Iterable[str] = (),
        never: Iterable[str] = (),
        cues: Iterable[str] = (),
    ) -> None:
        self._lists = [frozenset(words) for words in (always, sometimes, never, cues)]
        self._always, self._sometimes, self._never, self._cues = self._lists
        self._kinds = Memo(self._kind_of)

    def __reduce__(self) -> tuple:
        return Capitals, tuple(self._lists)

    @classmethod
    def learn(cls, word_counts: Mapping[str, float], text: Sequence[Sentence]) -> "Capitals":
        """From a word list that has each word in its right case, and some standard text."""
        words = sorted(word_counts, key=word_counts.__getitem__, reverse=True)
        lower = {word for word in words if word.islower()}
        upper = {word.lower() for word in words[:_MOST_WORDS] if word.istitle()}
        both, votes = upper & lower, Counter[str]()
        for sentence in text:
            for before, word in pairwise(sentence.typed):
                if before.isalpha() and word.lower() in both:
                    votes[before.lower()] += 1 if word.istitle() else -1
        by_ending = cls(upper - lower)
        return cls(
            upper - lower,
            both,
            [word for word in lower - both if by_ending._kinds[word]],
            [word for word, count in votes.items() if count >= _LEAST_CUE_COUNT],
        )

    def _kind_of(self, word: str) -> int:
        if word in self._sometimes:
            return _SOMETIMES
        is_noun = word in self._always
        for cut in range(_SHORTEST_HEAD, len(word) - _SHORTEST_TAIL + 1):
            is_noun = is_noun or word[cut:] in self._always
        return _ALWAYS if is_noun and word not in self._never else _NEVER

    def restore(self, run: Run, output: Output) -> None:
        """Put capitals into the norms of the words that were typed without, or that were split."""
        if not self._always:
            return
        sentence, typed, kinds = run.whole, run.whole.typed, self._kinds
        # A writer who uses capitals has already decided the doubtful words.
        has_capitals = [any(map(str.istitle, typed[at.start + 1 : at.stop])) for at in run.spans]
        norms, restored = output.norms, {}
        for index, norm in enumerate(norms):
            is_open = " " in norm or (typed[index].islower() and kinds[norm])
            if not is_open or sentence.kinds[index] != WORD:
                continue
            last = index - 1
            while not norms[last] and sentence.kinds[last] == WORD:
                last -= 1
            follows = sentence.kinds[last] == WORD
            parts, before = norm.split(" "), norms[last].rpartition(" ")[2] if follows else ""
            is_joined = follows and not output.spaces[last]
            for place, part in enumerate(parts):
                is_cued = before in self._cues and not has_capitals[bisect(run.ends, index)]
                if (place or not is_joined) and kinds[part] + is_cued >= _ALWAYS:
                    parts[place] = part.capitalize()
                before = part
            restored[index] = " ".join(parts)
        for index, norm in restored.items():
            norms[index] = norm

    def to_data(self) -> list[Any]:
        return ["\n".join(sorted(words)) for words in self._lists]

    @classmethod
    def from_data(cls, data: Sequence[str]) -> "Capitals":
        return cls(*(words.splitlines() for words in data))
