"""The review file: the words most worth correcting, which are read back as corrections."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

import regex

from ..alignment.texts import SET_ASIDE, align
from ..core.corrections import CORRECTED, CORRECTED_HERE
from ..core.texts import Result
from ..errors import FileError
from ..files.headers import Table, plain_name
from ..files.lines import tidy
from ..text.segments import sentence_starts
from ..text.spelling import MAX_WORD_LENGTH, fold
from .aligned import Aligned, respellings

HEADER = [
    *("word", "count", "norm", "correction", "only_here"),
    *("score", "alternatives", "sentence", "dialect", "place"),
]
# Either set tells a review file, of which people delete columns, from a table of pairs.
_TELLING = {"word", "correction", "sentence"}, {"word", "score", "alternatives"}
_OPEN, _CLOSE = "⟦", "⟧"
_NOTHING = "∅"
_TICKS = "ok", "x"
_NO = "", "no", "n", "false", "0", "nein", "nei", "nej", "لا"
_ALTERNATIVE = regex.compile(r"(.+?) \(\d+%\)")
# A word that is left alone with this score needs no look.
_CERTAIN = 0.995
_CONTEXT_CHARACTERS = 100
# Past twice as many distinct words, the rest are forgotten, so that memory stays bounded.
_MOST_WORDS = 50_000


class Doubt(NamedTuple):
    """A row of a review file."""

    word: str
    norm: str
    score: float
    # The model's own norm comes first, by which a reader knows if that column was typed over.
    alternatives: list[tuple[str, float]]
    # The text on either side.
    before: str
    after: str
    dialect: str | None
    place: str
    uses: int = 1

    def cells(self) -> list[object]:
        listed = " | ".join(f"{norm or _NOTHING} ({p:.0%})" for norm, p in self.alternatives)
        sentence = tidy(f"{self.before}{_OPEN}{self.word}{_CLOSE}{self.after}")
        norm, score = self.norm or _NOTHING, round(self.score, 2)
        found = [score, listed, sentence, self.dialect or "", self.place]
        return [self.word, self.uses, norm, "", "", *found]


def is_correction(sentence: Aligned) -> bool:
    """Whether a sentence comes from a review file."""
    return CORRECTED in sentence.scores or CORRECTED_HERE in sentence.scores


def check_gold(path: Path, sentences: list[Aligned]) -> list[Aligned]:
    """The sentences of a corpus, if they can be scored against."""
    if any(map(is_correction, sentences)):
        problem = "most words of a review file are unchecked, so it gives no scores. Give a corpus."
        raise FileError(path, None, problem)
    return sentences


def is_review_header(cells: Sequence[str]) -> bool:
    """Whether some cells head a review file."""
    return any(map({*map(plain_name, cells)}.issuperset, _TELLING))


def read_review(tables: Sequence[Table]) -> list[Aligned]:
    """A sentence for each corrected row of a review file's sheets.

    Only the corrected word is gold. Rows that nobody touched may not have been looked at.
    """
    everywhere: dict[str, str] = {}
    sentences = [each for table in tables for each in _read_rows(table, everywhere)]
    if not sentences:
        problem = "no row is corrected. Write the right spellings in the column 'correction'."
        raise FileError(tables[0].path, None, problem)
    return sentences


def _read_rows(table: Table, everywhere: dict[str, str]) -> Iterator[Aligned]:
    """`everywhere` collects the corrections that hold in any context."""
    path, names = table.path, [plain_name(name) for name in table.header.cells]
    for row, texts in table.filled():
        table.check_width(row, len(names))
        line, values, _ = row
        cells = dict.fromkeys(map(plain_name, HEADER), "") | dict(zip(names, texts))
        column = "norm" if _is_typed_over(cells) else "correction"
        if not cells[column]:
            continue
        if isinstance(values[names.index(column)], bool | date):
            problem = "the spreadsheet made a value of the correction. Type ' before it."
            raise FileError(path, line, problem)
        word, new = fold(cells["word"]), _spelling(path, line, cells[column], cells["norm"])
        score = CORRECTED if fold(cells["onlyhere"]) in _NO else CORRECTED_HERE
        if score == CORRECTED and everywhere.setdefault(word, fold(new)) != fold(new):
            problem = (
                f"'{word}' already becomes '{everywhere[word]}' everywhere. "
                "Write x in the column 'only_here' of either row."
            )
            raise FileError(path, line, problem)
        yield _sentence(path, line, cells, new, score)


def _is_typed_over(cells: Mapping[str, str]) -> bool:
    proposed = _ALTERNATIVE.match(cells["alternatives"])
    # A spreadsheet writes words such as "wahr" back in capitals.
    return bool(proposed and fold(proposed[1]) != fold(cells["norm"]) and not cells["correction"])


def _spelling(path: Path, line: int, text: str, norm: str) -> str:
    if copied := _ALTERNATIVE.fullmatch(text):
        text = copied[1]
    if text in (_NOTHING, "-"):
        return ""
    if text != norm and (fold(text) in _TICKS or not any(map(str.isalnum, text))):
        problem = f"'{text}' reads like a tick or a query. Write the spelling, or clear the cell."
        raise FileError(path, line, problem)
    return text


def _around(word: str, sentence: str) -> tuple[str, str] | None:
    """The text before and after a word."""
    before, marked, after = sentence.partition(f"{_OPEN}{word}{_CLOSE}")
    if marked:
        return before, after
    # The word was widened to take in a neighbour, or stands in a row of the user's own.
    text = sentence.replace(_OPEN, "").replace(_CLOSE, "")
    places = list(regex.finditer(rf"(?i)(?<!\w){regex.escape(word)}(?!\w)", text))
    nearest = min(places, key=lambda each: abs(each.start() - sentence.find(_OPEN)), default=None)
    return (text[: nearest.start()], text[nearest.end() :]) if nearest else None


def _sentence(
    path: Path, line: int, cells: Mapping[str, str], correction: str, score: float
) -> Aligned:
    word = cells["word"]
    context = _around(word, cells["sentence"] or word) if word else None
    if not context:
        problem = f"the word '{word}' is not in the row's sentence. Change only 'correction'."
        raise FileError(path, line, problem)
    # With a space on each side, no tokenizer puts the word in one token with unchecked text.
    before, after = map(str.strip, context)
    before, gap = before + " " * bool(before), " " * bool(after)
    starts, pieces, _ = align(word + gap, correction + gap * bool(correction))
    parts = [
        *([(0, before, SET_ASIDE)] if before else []),
        *((len(before) + start, piece, score) for start, piece in zip(starts, pieces)),
        *([(len(before + word + gap), after, SET_ASIDE)] if after else []),
    ]
    starts, pieces, scores = map(list, zip(*parts))
    return Aligned(before + word + gap + after, starts, pieces, scores, cells["dialect"] or None)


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
    for start, end, *_ in respellings(Aligned(text, result.starts, result.pieces, result.scores)):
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
