"""The review file: a table of doubtful words, which is read back as corrections."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

import regex

from ..alignment.texts import SET_ASIDE, align
from ..core.corrections import CORRECTED, CORRECTED_HERE
from ..errors import FileError
from ..files.headers import Table, plain_name
from ..files.lines import tidy
from ..text.spelling import fold
from .aligned import Aligned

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
    return CORRECTED in sentence.scores or CORRECTED_HERE in sentence.scores


def check_gold(path: Path, sentences: list[Aligned]) -> list[Aligned]:
    """The sentences of a corpus, if they can be scored against."""
    if any(map(is_correction, sentences)):
        problem = "most words of a review file are unchecked, so it gives no scores. Give a corpus."
        raise FileError(path, None, problem)
    return sentences


def is_review_header(cells: Sequence[str]) -> bool:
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
