"""Cuts text into words, punctuation and protected spans, and groups them into sentences."""

import re
from dataclasses import dataclass
from operator import add
from typing import Final

import regex

from .memo import Memo
from .projection import offsets

WORD: Final = 0
PUNCTUATION: Final = 1
PROTECTED: Final = 2

# Every repeat that can fail is bounded, so that matching stays linear in the text.
_PROTECTED_SPAN = r"""
      (?:[A-Za-z][A-Za-z+]{1,15}://|[Ww]{3}\.)\S+                       # URL
    | \w[\w.+-]{0,63}@[\w-]{1,63}(?:\.[\w-]+)+                          # e-mail address
    | (?:[A-Za-z0-9][A-Za-z0-9-]{0,62}\.){1,6}[a-z]{2,6}\b(?:/\S*)?     # domain or file name
    | [@\#]\w+                                                          # mention, hashtag
    | \[[^\[\]\n]{1,200}\] | \{[^{}\n]{1,200}\} | <[^<>\s][^<>\n]{0,200}>   # notes
    | \(\([^()\n]{1,200}\)\) | \([^()\s]{1,40}\)
    | ^(?:\*\w+:?|\w[\w-]{0,30}(?:[ ]\d{1,3})?:(?!\S))                  # speaker label
    | \d+(?:[.,:/-]\d+)*(?!\w)                                          # number
    | (?:\p{L}{1,2}\.){2,5}(?!\.) | \p{L}\.[ ]\p{L}\.                   # abbreviation
    | \w{1,40}_\w*                                                      # identifier
    | [:;]-?[DPp()](?!\w) | \.{2,}                                      # emoticon, pause
"""
# Apostrophes, and the marks of length and stress in transcriptions such as hu:s.
_INNER_MARK = r"['’:`´^~](?=\p{L})"
_SEGMENT_KINDS = rf"""
      (?P<plain>\p{{L}}[\p{{L}}\p{{M}}]*+)(?=[ ]\D|[.,!?،؟]?\Z)   # the common case first, for speed
    | (?P<protected>{_PROTECTED_SPAN}
      )
    | (?P<word>(?:\p{{L}}\p{{M}}*['’]|[dszDSZ][´`])(?=\p{{L}}\p{{M}}*\p{{L}})   # d'Stadt
      |[\p{{L}}\d](?:[\p{{L}}\p{{M}}\d\u200c\u200d]|{_INNER_MARK})*)
    | (?P<punctuation>[.,;:!?،؛؟"«»()-])
    | (?P<other>\s+|.[\p{{So}}\p{{Sk}}\p{{M}}\u200d]*)
"""
_FLAGS = regex.VERBOSE | regex.MULTILINE | regex.DOTALL
_KINDS = regex.compile(_SEGMENT_KINDS, _FLAGS)
_KIND_OF_GROUP = {"plain": WORD, "word": WORD, "punctuation": PUNCTUATION}
_SEGMENT = regex.compile(f"({re.sub(r'[?]P<[a-z]+>', '?:', _SEGMENT_KINDS)})([ ]?)", _FLAGS)
_SENTENCE_BREAK = re.compile(r"""[.!?؟…]["»”')]{0,2}\s+|[\n\r\u2028\u2029]\s*""")
DIRECTION_MARK = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")


@dataclass(slots=True)
class Segments:
    """A text as parallel lists. Each segment owns one following space, as a token does."""

    texts: list[str]
    kinds: list[int]
    starts: list[int]
    spaces: list[bool]

    def pieces(self) -> list[str]:
        """The segments with their spaces. They join to the text."""
        return [text + " " if space else text for text, space in zip(self.texts, self.spaces)]

    def __getitem__(self, part: slice) -> "Segments":
        return Segments(self.texts[part], self.kinds[part], self.starts[part], self.spaces[part])


def _kind_of(text: str) -> int:
    match = _KINDS.match(text)
    return _KIND_OF_GROUP.get(match and match.lastgroup or "", PROTECTED)


_kind = Memo(_kind_of)


def segment(text: str) -> Segments:
    texts, spaces = zip(*_SEGMENT.findall(text)) if text else ((), ())
    kinds = [WORD if each.isalpha() else _kind[each] for each in texts]
    return Segments([*texts], kinds, offsets(map(add, texts, spaces)), [*map(bool, spaces)])


def sentence_starts(text: str) -> list[int]:
    """The offsets at which sentences start, going by line breaks and end punctuation."""
    return [0, *map(re.Match.end, _SENTENCE_BREAK.finditer(text))]
