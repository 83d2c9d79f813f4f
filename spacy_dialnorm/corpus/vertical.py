"""Reads the formats that have a word on each line: .norm, .vrt and CoNLL-U."""

import html
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import regex

from ..alignment.texts import WORD_PAIR_TOLERANCE
from ..errors import FileError
from ..files.headers import Columns, find_columns, names_a_pair
from ..files.lines import read_lines, tidy
from .aligned import Entry

_INNER_UNDERSCORE = regex.compile(r"(?<=[\p{L}\p{M}])_(?=\p{L})")
_TAG = regex.compile(r"<(/?)([\w?!-]+)([^\t]*)>")
_ATTRIBUTE = regex.compile(r"""([\w-]+)=["']([^"']*)["']""")
_SENTENCE_TAGS = {"s", "u", "p", "seg", "sentence", "utterance", "paragraph", "text", "doc"}


class _Word(NamedTuple):
    """A word and its norm, each with its trailing space."""

    text: str
    norm: str
    space: str = " "
    norm_space: str = " "


def _entry(words: Iterable[_Word], dialect: str | None) -> Entry:
    """A word with no norm joins the one before, and the aligner tells a merge from a deletion."""
    groups: list[_Word] = []
    for word in words:
        if groups and not (word.text and word.norm and groups[-1].text and groups[-1].norm):
            old = groups.pop()
            text, norm = old.text + old.space + word.text, old.norm + old.norm_space + word.norm
            norm_space = word.norm_space if word.norm else old.norm_space or word.norm_space
            word = _Word(tidy(text), tidy(norm), word.space, norm_space)
        groups.append(word)
    groups[-1] = groups[-1]._replace(space="", norm_space="")
    chunks = [(word.text + word.space, word.norm + word.norm_space) for word in groups]
    return Entry(chunks, dialect, WORD_PAIR_TOLERANCE)


def _word_pair(word: str, norm: str) -> _Word:
    word, norm = tidy(word), tidy(norm)
    if "_" in norm + word and not regex.search(r"[@#/]", word):
        word, norm = _INNER_UNDERSCORE.sub(" ", word), _INNER_UNDERSCORE.sub(" ", norm)
    return _Word(word, norm)


def word_pair_entry(pairs: Iterable[tuple[str, str]], dialect: str | None) -> Entry:
    """A sentence from its words and their norms, in which `_` stands for a space."""
    return _entry((_word_pair(*pair) for pair in pairs), dialect)


def _blocks(path: Path, encoding: str | None) -> Iterator[list[tuple[int, str]]]:
    lines = enumerate(read_lines(path, encoding), 1)
    for filled, block in groupby(lines, lambda row: bool(row[1].strip())):
        if filled:
            yield list(block)


def read_norm(path: Path, columns: Columns, encoding: str | None = None) -> Iterator[Entry]:
    """The sentences of a file with a word, a tab and its norm on each line."""
    blocks = list(_blocks(path, encoding))
    has_tabs = any("\t" in line for block in blocks for _, line in block)
    for block in blocks:
        words = []
        for number, line in block:
            word, norm, *rest = *line.rstrip().split("\t"), ""
            if any(rest) or not has_tabs or (" " in word.strip() and "\t" not in line):
                raise FileError(path, number, "expected a word, one tab and its normalization.")
            words.append(_word_pair(word, norm))
        if block is blocks[0] and names_a_pair(words[0][:2], columns):
            del words[0]
        if any(word.text for word in words):
            yield _entry(words, None)


def read_vrt(path: Path, columns: Columns, encoding: str | None = None) -> Iterator[Entry]:
    """As `read_norm`, with tags that enclose the sentences and give their dialects."""
    if not all(name.isdecimal() for name in columns[:2] if name):
        raise FileError(path, None, "the columns of a .vrt file go by number, such as 1 and 2.")
    places = int(columns.source or 1) - 1, int(columns.target or 2) - 1
    dialects: dict[str, str] = {}
    words: list[_Word] = []
    for number, line in enumerate([*read_lines(path, encoding), ""], 1):
        tag = _TAG.fullmatch(line.strip())
        if tag is None and line.strip():
            cells = line.split("\t")
            if len(cells) <= max(places):
                raise FileError(path, number, "expected a word, a tab and its normalization.")
            words.append(_word_pair(*(html.unescape(cells[place]) for place in places)))
            continue
        if tag is None or tag[2].lower() in _SENTENCE_TAGS:
            if any(word.text for word in words):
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
                comments[key.strip()] = value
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
            # This comment marks our own output, in which `_` is no space.
            is_exact = "normalized" in comments
            has_pairs |= is_exact or places != (None, None)
            word, norm = (cells[1] if i is None else list(misc.values())[i] for i in places)
            space = "" if misc.get("SpaceAfter") == "No" else " "
            norm_space = {"No": "", "Yes": " "}.get(misc.get("CorrectSpaceAfter", ""), space)
            if norm != word:
                norm = norm.replace(r"\p", "|")
            word, norm = (word, norm) if is_exact else _word_pair(word, norm)[:2]
            words.append(_Word(word, norm, space, norm_space))
        if words:
            entries.append(_entry(words, _dialect_among(comments, columns)))
    if entries and not has_pairs:
        problem = "no word has its dialect form in MISC. Name the key with --source-column."
        raise FileError(path, None, problem)
    return iter(entries)
