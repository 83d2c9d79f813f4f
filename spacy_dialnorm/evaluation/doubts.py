"""Picks the words whose correction is likely to mend the most text."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator

from ..core.texts import Result
from ..corpus.review import Doubt
from ..files.lines import tidy
from ..text.segments import sentence_starts
from ..text.spelling import MAX_WORD_LENGTH, fold
from .word_groups import respellings

# A word that is left alone with this score needs no look.
_CERTAIN = 0.995
_CONTEXT_CHARACTERS = 100
# Past twice as many distinct words, the rest are forgotten, so that memory stays bounded.
_MOST_WORDS = 50_000


class Doubts:
    """Groups equal words, and ranks them by their expected errors: the sum of 1 - score."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._errors: Counter[str] = Counter()
        # Each changed or uncertain word, where it has its lowest score.
        self._examples: dict[str, Doubt] = {}

    def add(self, result: Result, place: str) -> None:
        """Count the words of a text. `place` tells a person where to find it."""
        for part, word in _words(result):
            key, score = fold(word), min(result.scores[part])
            self._counts[key] += 1
            self._errors[key] += 1 - score  # type: ignore[assignment]
            norm = tidy("".join(result.pieces[part]))
            is_lowest = key not in self._examples or score < self._examples[key].score
            if is_lowest and (norm != word or score < _CERTAIN):
                self._examples[key] = _doubt(result, part, word, norm, place)
        if len(self._counts) > 2 * _MOST_WORDS:
            for key, _ in self._errors.most_common()[_MOST_WORDS:]:
                del self._counts[key], self._errors[key]
                self._examples.pop(key, None)

    def worst(self, most: int) -> list[Doubt]:
        """Up to `most` words with their counts, the one with the most expected errors first."""
        keys = [key for key, _ in self._errors.most_common() if key in self._examples]
        return [self._examples[key]._replace(uses=self._counts[key]) for key in keys[:most]]


def _words(result: Result) -> Iterator[tuple[slice, str]]:
    """Each word, or several that merge, less any punctuation that only moves up to them."""
    text, starts = result.text, [*result.starts, len(result.text)]
    for start, end, *_ in respellings(result):
        pieces = range(start, end)
        if words := [i for i in pieces if any(map(str.isalpha, text[starts[i] : starts[i + 1]]))]:
            word = tidy(text[starts[words[0]] : starts[words[-1] + 1]])
            if len(word) <= 2 * MAX_WORD_LENGTH:
                yield slice(words[0], words[-1] + 1), word


def _doubt(result: Result, part: slice, word: str, norm: str, place: str) -> Doubt:
    text, pieces = result.text, result.pieces
    weakest = min(range(part.start, part.stop), key=result.scores.__getitem__)
    left = "".join(pieces[part.start : weakest])
    right = "".join(pieces[weakest : part.stop])[len(pieces[weakest].rstrip()) :]
    options = [(tidy(left + each + right), p) for each, p in result.alternatives.get(weakest, ())]
    # Spellings that differ only in their gaps would look alike.
    others = {each: p for each, p in reversed(options) if each != norm}
    score = result.scores[weakest]
    alternatives = [(norm, score), *sorted(others.items(), key=lambda item: -item[1])]

    start = result.starts[part.start]
    end = result.starts[part.stop] if part.stop < len(pieces) else len(text)
    end = start + len(text[start:end].rstrip())
    before = _context(text[max(start - _CONTEXT_CHARACTERS - 1, 0) : start][::-1])[::-1]
    after = _context(text[end : end + _CONTEXT_CHARACTERS + 1])
    dialects = result.sentence_dialects or [result.dialect]
    number = bisect_right(sentence_starts(text), start) if len({*dialects}) > 1 else 1
    dialect = dialects[min(number, len(dialects)) - 1]
    return Doubt(word, norm, score, alternatives, before, after, dialect, place)


def _context(text: str) -> str:
    """The start of a text, as far as it is on one line and of whole words."""
    line = text.partition("\n")[0]
    return line.rpartition(" ")[0] if len(line) > _CONTEXT_CHARACTERS else line
