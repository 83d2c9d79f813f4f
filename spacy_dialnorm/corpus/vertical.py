"""Reads the formats that have a word on each line: .norm, .vrt and CoNLL-U."""

import html
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

import regex

from ..alignment.texts import WORD_PAIR_TOLERANCE
from ..errors import FileError
from .entries import Columns, Entry, find_columns, is_header, tidy
from .files import read_lines

_INNER_UNDERSCORE = regex.compile(r"(?<=[\p{L}\p{M}])_(?=\p{L})")
_TAG = regex.compile(r"<(/?)([\w?!-]+)([^\t]*)>")
_ATTRIBUTE = regex.compile(r"""([\w-]+)=["']([^"']*)["']""")
_SENTENCE_TAGS = {"s", "u", "p", "seg", "sentence", "utterance", "paragraph", "text", "doc"}


def _entry(words: Iterable[tuple[str, str, str]], dialect: str | None) -> Entry:
    """From words with their norms and trailing spaces. A word with no norm joins the one before,
    and the aligner tells a merge from a deletion."""
    groups: list[list[str]] = []
    for word, norm, space in words:
        if groups and not (word and norm and groups[-1][0] and groups[-1][1]):
            old_word, old_norm, old_space = groups.pop()
            word, norm = tidy(old_word + old_space + word), tidy(old_norm + old_space + norm)
        groups.append([word, norm, space])
    groups[-1][2] = ""
    chunks = [(word + space, norm + space) for word, norm, space in groups]
    return Entry(chunks, dialect, WORD_PAIR_TOLERANCE)


def _word_pair(word: str, norm: str) -> tuple[str, str, str]:
    word, norm = tidy(word), tidy(norm)
    if "_" in norm + word and not regex.search(r"[@#/]", word):
        word, norm = _INNER_UNDERSCORE.sub(" ", word), _INNER_UNDERSCORE.sub(" ", norm)
    return word, norm, " "


def word_pair_entry(pairs: Iterable[tuple[str, str]], dialect: str | None) -> Entry:
    """A sentence from its words and their norms, in which `_` stands for a space."""
    return _entry((_word_pair(*pair) for pair in pairs), dialect)


def _blocks(path: Path, encoding: str | None) -> Iterator[list[tuple[int, str]]]:
    lines = enumerate(read_lines(path, encoding), 1)
    for filled, block in groupby(lines, lambda row: bool(row[1].strip())):
        if filled:
            yield list(block)


def read_norm(path: Path, columns: Columns, encoding: str | None = None) -> Iterator[Entry]:
    blocks = list(_blocks(path, encoding))
    has_tabs = any("\t" in line for block in blocks for _, line in block)
    for block in blocks:
        words = []
        for number, line in block:
            word, norm, *rest = *line.rstrip().split("\t"), ""
            if any(rest) or not has_tabs or (" " in word.strip() and "\t" not in line):
                raise FileError(path, number, "expected a word, one tab and its normalization.")
            words.append(_word_pair(word, norm))
        if block is blocks[0] and is_header(words[0][:2], columns):
            del words[0]
        if any(word for word, _, _ in words):
            yield _entry(words, None)


def read_vrt(path: Path, columns: Columns, encoding: str | None = None) -> Iterator[Entry]:
    if not all(name.isdecimal() for name in columns[:2] if name):
        raise FileError(path, None, "the columns of a .vrt file go by number, such as 1 and 2.")
    places = int(columns.source or 1) - 1, int(columns.target or 2) - 1
    dialects: dict[str, str] = {}
    words: list[tuple[str, str, str]] = []
    for number, line in enumerate([*read_lines(path, encoding), ""], 1):
        tag = _TAG.fullmatch(line.strip())
        if tag is None and line.strip():
            cells = line.split("\t")
            if len(cells) <= max(places):
                raise FileError(path, number, "expected a word, a tab and its normalization.")
            words.append(_word_pair(*(html.unescape(cells[place]) for place in places)))
            continue
        if tag is None or tag[2].lower() in _SENTENCE_TAGS:
            if any(word for word, _, _ in words):
                yield _entry(words, next(reversed(dialects.values()), None))
            words = []
        if tag:
            dialects.pop(tag[2], None)
            if dialect := _dialect_among(dict(_ATTRIBUTE.findall(tag[3])), columns):
                dialects[tag[2]] = html.unescape(dialect)


def _dialect_among(fields: dict[str, str], columns: Columns) -> str | None:
    place = find_columns(list(fields), Columns("\0source", "\0target", columns.dialect))[2]
    return None if place is None else list(fields.values())[place].strip()


def read_conllu(path: Path, columns: Columns, encoding: str | None = None) -> Iterator[Entry]:
    """FORM holds one side and MISC the other, which may be left out where they are equal."""
    entries = []
    has_pairs = False
    for block in _blocks(path, encoding):
        comments: dict[str, str] = {}
        words = []
        covered = 0
        for number, line in block:
            if line.startswith("#"):
                key, _, value = line[1:].partition("=")
                comments[key] = value
                continue
            cells = line.rstrip().split("\t")
            if len(cells) != 10 or not regex.fullmatch(r"\d+([-.]\d+)?", cells[0]):
                raise FileError(path, number, "expected the ten tab-separated fields of CoNLL-U.")
            first, _, last = cells[0].partition("-")
            # Empty nodes and the parts of a multiword token are not in the text.
            if "." in first or int(first) <= covered:
                continue
            covered = int(last or first)
            misc = dict(item.partition("=")[::2] for item in cells[9].split("|"))
            places = find_columns(list(misc), columns)[:2]
            has_pairs |= places != (None, None)
            word, norm = (cells[1] if i is None else list(misc.values())[i] for i in places)
            space = "" if misc.get("SpaceAfter") == "No" else " "
            words.append((*_word_pair(word, norm)[:2], space))
        if words:
            entries.append(_entry(words, _dialect_among(comments, columns)))
    if entries and not has_pairs:
        problem = "no word has its dialect form in MISC. Name the key with --source-column."
        raise FileError(path, None, problem)
    return iter(entries)
