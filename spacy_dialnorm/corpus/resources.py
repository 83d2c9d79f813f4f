"""Reads the lists that users give beside their text: words, labelled lines and replacements."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import regex

from ..errors import FileError
from ..files.headers import USUAL_COLUMNS, Columns, find_columns, read_tables
from ..files.lines import read_lines

BILLION = 10**9
_WORDFREQ_WORDS = 200_000
_WORDFREQ_NAMES = {"bs": "sh", "hr": "sh", "tl": "fil"}
_FINAL_SIGMA = regex.compile("σ$")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}'’]*")
_GROUPED = regex.compile(r"[1-9]\d{0,2}(?:[.,'’ \u00a0\u202f]\d{3})+")
_NUMBER = rf"({_GROUPED.pattern}|\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?)"
_WORD_THEN_COUNT = regex.compile(rf'"?([^\t,;" ]+)"?[\t,; ]+"?{_NUMBER}"?[\t,; ]*')
_COUNT_THEN_WORD = regex.compile(rf"{_NUMBER}[\t,; ]+([^\t,; ]+)")
_HEADERS = (USUAL_COLUMNS, Columns("from", "to"), Columns(None, "replacement"))


def read_word_list(path: Path | None, encoding: str | None = None) -> dict[str, float]:
    """A word on each line with its count before or after it. Other lines count as running text."""
    counts: dict[str, float] = defaultdict(float)
    listed: list[tuple[str, str]] = []
    for line in map(str.strip, read_lines(Path(path), encoding) if path else ()):
        if match := _WORD_THEN_COUNT.fullmatch(line):
            listed.append((match[1], match[2]))
        elif match := _COUNT_THEN_WORD.fullmatch(line):
            listed.append((match[2], match[1]))
        else:
            for word in _WORD.findall(line):
                counts[word] += 1
    # 1.000 is a thousand in a list that has whole numbers and no other fractions.
    others = [number for _, number in listed if not _GROUPED.fullmatch(number)]
    whole = bool(others) and all(number.isdecimal() for number in others)
    for word, number in listed:
        counts[word] += _value(number, whole)
    return {word: count for word, count in counts.items() if count}


def _value(number: str, whole: bool) -> float:
    if _GROUPED.fullmatch(number) and (whole or not regex.fullmatch(r"\d+[.,]\d+", number)):
        return float(regex.sub(r"\D", "", number))
    return float(number.replace(",", "."))


def read_labelled_text(path: Path | None) -> list[tuple[str, str]]:
    """Sentences with their labels, from lines of a label, a tab and a sentence."""
    sentences = []
    for number, line in enumerate(read_lines(Path(path)) if path else (), 1):
        label, tab, text = line.strip().partition("\t")
        if tab and label.startswith('"'):
            label, text = (cell.strip()[1:-1].replace('""', '"') for cell in (label, text))
        if tab:
            sentences.append((text.strip(), label.strip()))
        elif label:
            raise FileError(str(path), number, "expected a dialect label, a tab and a sentence.")
    return sentences


def wordfreq_counts(lang: str, own_words: Iterable[str]) -> dict[str, float]:
    """The commonest words of a language for each billion, if wordfreq is installed and has it.

    own_words: words in the standard spelling. They show where wordfreq has folded ß to ss.
    """
    if not find_spec("wordfreq"):
        return {}
    import wordfreq

    lang = _WORDFREQ_NAMES.get(lang, lang)
    if lang not in wordfreq.available_languages():
        return {}
    spellings = {word.casefold(): word.lower() for word in own_words}
    listed = (item for item in wordfreq.get_frequency_dict(lang).items() if item[0].isalpha())
    return {
        spellings.get(word) or _FINAL_SIGMA.sub("ς", word): BILLION * share
        for word, share in islice(listed, _WORDFREQ_WORDS)
    }


def _places(cells: Sequence[str]) -> list[int]:
    """Where a header has the word and its replacement. Empty for any other row."""
    for names in _HEADERS:
        word, replacement, _ = find_columns(cells, names)
        if word is not None and replacement is not None:
            return [word, replacement]
    return []


def read_replacements(path: Path) -> dict[str, str]:
    """What each word or phrase becomes, from a delimited file or a workbook."""
    replacements: dict[str, str] = {}
    for table in read_tables(path, None, lambda cells: bool(_places(cells))):
        places = _places(table.header.cells)
        for row, texts in table.filled():
            pair = [texts[place] for place in places if place < len(texts)] if places else texts
            if len(pair := [text for text in pair if text]) != 2:
                problem = "expected a word and its replacement, with a tab or a comma between them."
                raise FileError(path, row.line, problem)
            word, new = pair
            if replacements.setdefault(word, new) != new:
                problem = f"'{word}' already becomes '{replacements[word]}'. Remove either row."
                raise FileError(path, row.line, problem)
    return replacements
