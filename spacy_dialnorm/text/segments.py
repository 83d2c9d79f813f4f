"""Cuts text into words, punctuation and protected spans, and groups them into sentences."""

import re
from collections.abc import Container
from dataclasses import dataclass
from itertools import accumulate
from operator import add
from typing import Final

import regex

from .arabic import LAUGHTER, QUOTATION, vowelled_quotations
from .memo import Memo

WORD: Final = 0
PUNCTUATION: Final = 1
PROTECTED: Final = 2

APOSTROPHES = "'’‘´`ʼ′‛"
_APOSTROPHE = f"[{APOSTROPHES}]"
# A word without vowels, such as Dr or tv, is an abbreviation.
_CONSONANT = "[b-df-hj-np-tv-xz]"
_TIME_STAMP = r"[\[(]?\d[\d.,:/ \u202f-]{2,24}(?:[APap]\.?[Mm]\.?)?[\])]?(?:[ \t]?[-–])?[ \t]"
_NAME_PART = r"[\p{Lu}\p{Lo}][\w'’-]{0,30}\.?"
_SPEAKER = rf"""
    (?<=^[ \t]{{0,16}}(?:{_TIME_STAMP}[ \t]{{0,4}})?)
    (?: \*\w+:?
      | \w[\w-]{{0,30}}(?:[ ]\d{{1,3}})?:(?!\S)
      | (?=\p{{Lu}})(?:{_NAME_PART}[ ](?:(?:af|van|von|de)[ ])?){{1,3}}{_NAME_PART}:(?!\S)
      | (?=\p{{Lu}})(?:{_NAME_PART}[ ])?{_NAME_PART}(?:[ ]\d{{1,3}})?(?=\t)
    )
    | (?<=^{_TIME_STAMP})(?!(?:\p{{Ll}}{{2,}}|\p{{Lo}}[\p{{Lo}}\p{{M}}]*)[ ][^\s\d:])
      (?:[^\s:]{{1,30}}[ ]){{1,3}}[^\s:]{{1,30}}:(?!\S)
"""
_INCLUSIVE_ENDING = r"[*:/·]-?[iI]n(?:nen?)?\b"
# Every repeat that can fail is bounded, so that matching stays linear in the text.
_PROTECTED_SPAN = rf"""
      (?:[A-Za-z][A-Za-z+]{{1,15}}://|[Ww]{{3}}\.)\S+                   # URL
    | \w[\w.+-]{{0,63}}@[\w-]{{1,63}}(?:\.[\w-]+)+                      # e-mail address
    | (?:[A-Za-z0-9][A-Za-z0-9-]{{0,62}}\.){{1,6}}[a-z]{{2,6}}\b(?:/\S*)?   # domain or file name
    | [@\#]\w+                                                          # mention, hashtag
    | \[[^\[\]\n]{{1,200}}\] | \{{[^{{}}\n]{{1,200}}\}} | <[^<>\s][^<>\n]{{0,200}}>   # notes
    | \(\([^()\n]{{1,200}}\)\) | \([^()\s]{{1,40}}\)
    | {QUOTATION} | {LAUGHTER}
    | {_SPEAKER}
    | (?:\d{{1,9}}|\p{{Lu}}{{2,8}}|{_CONSONANT}{{2,4}}):\p{{Ll}}{{1,5}}\b       # 3:e, YLE:s, tv:n
    | \d+(?:[.,:/-]\d+)*(?:-\p{{Ll}}+|(?!\w))                           # number, 80-talls
    | (?:\p{{L}}{{1,2}}\.){{2,5}}(?!\.) | \p{{L}}\.[ ]\p{{L}}\.(?!\.)   # z.B.
    | \p{{Lu}}{_CONSONANT}{{0,3}}\.(?=[ ][\p{{Lu}}\d])                  # Dr. Meier, A. Berg
    | \p{{L}}{_CONSONANT}{{0,3}}\.(?=[ ]?\d)                            # s. 12
    | (?<!-)(?:(?![dsz])\p{{L}}|\p{{Lu}}{{2,5}}|{_CONSONANT}{{2,3}})-\p{{L}}{{2,40}}    # S-Bahn
    | (?<=\p{{L}}){_INCLUSIVE_ENDING}
    | \w{{1,40}}_\w*                                                    # identifier
    | [:;]-?[DPp()](?!\w) | \.{{2,}}                                    # emoticon, pause
"""
# Apostrophes, and the marks of length and stress in transcriptions such as hu:s.
_INNER_MARK = rf"(?!{_INCLUSIVE_ENDING})[{APOSTROPHES}:^~](?=\p{{L}})"
# The groups are a protected span, anything else, and a space.
_SEGMENT = regex.compile(
    rf"""(?:
      ({_PROTECTED_SPAN}
      | (?<=\p{{Ll}}{{2}}[ ]|\p{{L}}-)[A-Z](?![\w{APOSTROPHES}])        # Vitamin D
      )
    | ( \p{{L}}\p{{M}}*['’](?=\p{{L}}\p{{M}}*\p{{L}})                   # l'eau
      | [dszDSZ]{_APOSTROPHE}(?=[ ]?\p{{L}}\p{{M}}*\p{{L}})             # d'Stadt, d' Stadt
      | (?<!\S){_APOSTROPHE}[sS](?=[ ])
      | [\p{{L}}\d](?:[\p{{L}}\p{{M}}\d\u200c\u200d]|{_INNER_MARK})*
      | \s+ | .[\p{{So}}\p{{Sk}}\p{{M}}\u200d]*
      )
    )([ ]?)""",
    regex.VERBOSE | regex.MULTILINE | regex.DOTALL,
)
# Most text is plain words and marks, which `re` reads several times as fast as `_SEGMENT` can.
_BEYOND_ARABIC = 0x700
_LETTERS = [c for c in map(chr, range(_BEYOND_ARABIC)) if c.isalpha() and c not in APOSTROPHES]
_PLAIN_WORD = rf"(?!{LAUGHTER}|[A-Z]\b)[{''.join(_LETTERS)}]++"
# A speaker's label starts a line or follows a time, as in 9 PM, and ends in a colon or a tab.
_NO_LABEL = r"(?:(?<=[^\W\dMm][ ])|(?![^:\t\n]{0,160}+(?::(?!\S)|\t)))"
# The groups are words with a space after each, a word without, a mark, and a space.
_PLAIN_TEXT = re.compile(
    rf"""{_NO_LABEL}
    ((?:{_PLAIN_WORD}[ ])*+)
    (?:(?!\w{_CONSONANT}{{0,3}}\.)({_PLAIN_WORD})(?=[,!?،؟]|\.[ ]|\.?\Z))?
    (?:([,!?،؟"]|\.(?!\.))(?![^\w\s,.!?،؟"])([ ]?))?""",
    re.VERBOSE,
)
_WORD_START = regex.compile(rf"{_APOSTROPHE}?[\p{{L}}\d]")
_MARKS = frozenset('.,;:!?،؛؟"«»()-')
# No sentence ends in a title, an initial or an ordinal, nor in an abbreviation before a number.
_SENTENCE_BREAK = regex.compile(
    rf"""(?:[!?؟…]|\.(?<!\b(?:\p{{Lu}}{_CONSONANT}{{0,3}}|\d\d?|\p{{L}}\.\p{{L}})\.)
         (?!(?<=\b\p{{L}}{_CONSONANT}{{0,3}}\.)[ ]\d))["»”')]{{0,2}}\s+
       | [\n\r\u2028\u2029]\s*""",
    regex.VERBOSE,
)
# Many texts have no mark before their end, and so need no search.
_MAYBE_BREAK = re.compile(r"[!?؟….\n\r\u2028\u2029](?<![!?؟….](?=\Z))")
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
    return WORD if _WORD_START.match(text) else PUNCTUATION if text in _MARKS else PROTECTED


_kind = Memo(_kind_of)


def segment(text: str, dialect_words: Container[str] = ()) -> Segments:
    """Cut a text into segments.

    dialect_words: lowercase words that are no speaker's label, even before a colon.
    """
    texts: list[str] = []
    kinds: list[int] = []
    spaces: list[bool] = []
    at, end = 0, len(text)
    while at < end:
        if (plain := _PLAIN_TEXT.match(text, at)) and plain.end() > at:
            (run, word, mark, space), at = plain.groups(), plain.end()
            if run:
                texts += (words := run.split())
                kinds += [WORD] * len(words)
                spaces += [True] * len(words)
            if word:
                texts.append(word)
                kinds.append(WORD)
                spaces.append(False)
            if mark:
                texts.append(mark)
                kinds.append(PUNCTUATION)
                spaces.append(space == " ")
                continue
        if not (found := _SEGMENT.match(text, at)):
            break
        (span, other, space), at = found.groups(), found.end()
        if span and span[-1] == ":" and span[:-1].lower() in dialect_words and not span.isupper():
            texts.append(span[:-1])
            kinds.append(WORD)
            spaces.append(False)
            span, other = None, ":"
        texts.append(span or other)
        kinds.append(PROTECTED if span else _kind[other])
        spaces.append(space == " ")
    for index in vowelled_quotations(text, texts):
        kinds[index] = PROTECTED
    starts = list(accumulate(map(add, map(len, texts), spaces), initial=0))
    starts.pop()
    return Segments(texts, kinds, starts, spaces)


def sentence_starts(text: str) -> list[int]:
    """The offsets at which sentences start, going by line breaks and end punctuation."""
    first = _MAYBE_BREAK.search(text)
    return [0, *(m.end() for m in _SENTENCE_BREAK.finditer(text, first.start()))] if first else [0]
