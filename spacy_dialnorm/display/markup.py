"""Builds HTML in which any string is text, unless it was built here."""

import re

from markupsafe import Markup as Html

from .style import STYLE

# Control characters are invisible, and halves of surrogate pairs cannot be saved.
_UNPRINTABLE = re.compile(r"[\0-\x08\x0e-\x1f\x7f\ud800-\udfff]")


def tag(name: str, *children: str, **attributes: str | None) -> Html:
    """An element. Write `class` as `class_`. An attribute of None is left out."""
    pairs = ((key.rstrip("_"), value) for key, value in attributes.items() if value)
    written = Html().join(Html(' {}="{}"').format(*pair) for pair in pairs)
    return Html(_UNPRINTABLE.sub("\ufffd", f"<{name}{written}>{Html().join(children)}</{name}>"))


def styled(*children: str, **attributes: str | None) -> Html:
    """A block that brings its style, which touches nothing outside it."""
    style = tag("style", Html(STYLE))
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
