"""Builds HTML in which any string is text, unless it was built here, and runs the right way."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

import regex
from markupsafe import Markup as Html

from ..text.segments import segment
from ..text.sentences import words_of

# A notebook's theme need not be the browser's, so text inherits its colour and tints are
# translucent. Sources are not struck through, which would hide the dots of Arabic letters.
_STYLE = """
.dialnorm { font: 16px/1.5 system-ui, sans-serif; --rule: 1px solid rgba(128, 128, 128, .35) }
.dialnorm .note { font-size: .82em; opacity: .8; margin: .5em 0; text-align: left }
.dialnorm .line { display: flex; gap: .9em; padding: .5em 0; border-top: var(--rule) }
.dialnorm .region { opacity: .8 }
.dialnorm .side { flex: 0 0 7.5em; font-size: .8em; padding-top: .6em; overflow-wrap: anywhere }
.dialnorm .label b { border: 1px solid; border-radius: .35em; padding: 0 .35em }
.dialnorm .text { flex: 1; min-width: 0; font-size: 1.2em; line-height: 1.7; text-align: left;
  white-space: pre-wrap; overflow-wrap: anywhere }
.dialnorm[dir=rtl] .text { text-align: right }
.dialnorm .word { display: inline-block; vertical-align: top; text-align: center;
  margin-bottom: .2em }
.dialnorm .word > :first-child { display: block; padding: 0 .2em; border-bottom: 2px solid }
.dialnorm .word.unsure > :first-child { border-bottom-style: dashed }
.dialnorm .word ins { font-weight: 600; text-decoration: none; background: rgba(40, 150, 255, .2) }
.dialnorm .word.unsure ins { background: rgba(255, 165, 0, .28) }
.dialnorm .word small { display: block; font-size: .72em; padding: 0 .2em; user-select: none }
.dialnorm .word del { text-decoration: none }
.dialnorm .word small span { font-size: .8em; opacity: .8 }
.dialnorm h1 { font-size: 1.5em; overflow-wrap: anywhere }
.dialnorm h2 { font-size: 1.15em; margin: 1.8em 0 0 }
.dialnorm .tables { display: flex; flex-wrap: wrap; gap: 1em 2.5em; align-items: start;
  overflow-x: auto }
.dialnorm table { border-collapse: collapse; font-size: .9em }
.dialnorm caption { font-weight: 600; text-align: left; padding: 0 .6em }
.dialnorm th, .dialnorm td { padding: .25em .6em; border-bottom: var(--rule); text-align: left }
.dialnorm td bdi[dir=rtl] { display: inline-block; text-align: right }
.dialnorm .wrong { background: rgba(255, 165, 0, .35) }
.dialnorm .number { text-align: right; font-variant-numeric: tabular-nums }
"""
# Control characters are invisible, and halves of surrogate pairs cannot be saved.
_UNPRINTABLE = re.compile(r"[\0-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_STRONG = {"L": "ltr", "R": "rtl", "AL": "rtl"}
_OPPOSITE = {"ltr": "rtl", "rtl": "ltr"}
# Over the roles of a line's parts: foreign words, with what stands between and numbers after.
_FOREIGN_RUN = regex.compile(r"#?F(?:[ #]*+[F0])*")


def tag(name: str, *children: str, **attributes: str | None) -> Html:
    """An element. Write `class` as `class_`. An attribute of None is left out."""
    pairs = ((key.rstrip("_"), value) for key, value in attributes.items() if value)
    written = Html().join(Html(' {}="{}"').format(*pair) for pair in pairs)
    return Html(_UNPRINTABLE.sub("\ufffd", f"<{name}{written}>{Html().join(children)}</{name}>"))


def styled(*children: str, **attributes: str | None) -> Html:
    """A block that brings its style, which touches nothing outside it."""
    style = tag("style", Html(_STYLE))
    return tag("div", style, *children, class_="dialnorm", **attributes)


def page(title: str, body: Html) -> Html:
    """A whole page around a block."""
    head = Html(
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        '<meta name="color-scheme" content="light dark">'
    )
    frame = "max-width: 64rem; margin: 1.5rem auto; padding: 0 1rem"
    parts = tag("head", head, tag("title", title)), tag("body", body, style=frame)
    return Html(f"<!DOCTYPE html>\n{tag('html', *parts, lang='en')}\n")


def _first_direction(text: str) -> str | None:
    return next(filter(None, map(_STRONG.get, map(unicodedata.bidirectional, text))), None)


def direction(text: str, usual: str | None = None) -> str:
    """That of most words, not counting links and the like. The language's own breaks a tie.

    A browser would take that of the first letter, which in a tweet is often a mention's.
    """
    votes = Counter(map(_first_direction, words_of(segment(text))))
    if usual and votes["rtl"] == votes["ltr"] > 0:
        return usual
    return "rtl" if votes["rtl"] > votes["ltr"] else "ltr"


def isolate_runs(parts: Sequence[tuple[str, str]], line: str) -> Iterator[str]:
    """The markup of some (text, markup) parts, with each run against the line's direction in
    an element of its own. A browser sees no direction in a word that is drawn as a box."""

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
