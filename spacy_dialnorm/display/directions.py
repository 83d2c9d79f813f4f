"""Orders a line that mixes scripts.

A browser takes a line's direction from its first letter, which in a tweet is often that of a
mention, and it sees no direction in a word that is drawn as a box.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

import regex

from ..text.segments import segment
from ..text.sentences import words_of
from .markup import tag

_STRONG = {"L": "ltr", "R": "rtl", "AL": "rtl"}
_OPPOSITE = {"ltr": "rtl", "rtl": "ltr"}
# Over the roles of a line's parts: foreign words, with what stands between and numbers after.
_FOREIGN_RUN = regex.compile(r"#?F(?:[ #]*+[F0])*")


def _first_direction(text: str) -> str | None:
    return next(filter(None, map(_STRONG.get, map(unicodedata.bidirectional, text))), None)


def direction(text: str, usual: str | None = None) -> str:
    """That of most words, not counting links and the like. The language's own breaks a tie."""
    votes = Counter(map(_first_direction, words_of(segment(text))))
    if usual and votes["rtl"] == votes["ltr"] > 0:
        return usual
    return "rtl" if votes["rtl"] > votes["ltr"] else "ltr"


def isolate_runs(parts: Sequence[tuple[str, str]], line: str) -> Iterator[str]:
    """The markup of some (text, markup) parts, with each run against the line's direction in
    an element of its own."""

    def role(text: str) -> str:
        if own := _first_direction(text):
            return "=" if own == line else "F"
        return "0" if text[:1].isdigit() else "#" if text == "#" else " "

    markup = [part for _, part in parts]
    done = 0
    for run in _FOREIGN_RUN.finditer("".join(role(text) for text, _ in parts)):
        yield from markup[done : run.start()]
        yield tag("bdi", *markup[run.start() : run.end()], dir=_OPPOSITE[line])
        done = run.end()
    yield from markup[done:]
