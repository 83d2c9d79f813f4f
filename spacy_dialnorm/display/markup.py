"""Builds HTML in which any string is text, unless it was built here."""

import html
import re
from collections.abc import Iterable

from .style import STYLE

# Control characters are invisible, and halves of surrogate pairs cannot be saved.
_UNPRINTABLE = re.compile(r"[\0-\x08\x0e-\x1f\x7f\ud800-\udfff]")


class Html(str):
    """Markup. A notebook shows it as such."""

    def _repr_html_(self) -> str:
        return str(self)


def _escape(text: str) -> str:
    return html.escape(_UNPRINTABLE.sub("\ufffd", text))


def join(parts: Iterable[str]) -> Html:
    return Html("".join(part if isinstance(part, Html) else _escape(part) for part in parts))


def tag(name: str, *children: str, **attributes: str | None) -> Html:
    """An element. Write `class` as `class_`. An attribute of None is left out."""
    written = "".join(
        f' {key.rstrip("_")}="{_escape(value)}"' for key, value in attributes.items() if value
    )
    return Html(f"<{name}{written}>{join(children)}</{name}>")


def styled(*children: str, **attributes: str | None) -> Html:
    """A block that brings its style, which touches nothing outside it."""
    style = tag("style", Html(STYLE))
    return tag("div", style, *children, class_="dialnorm", **attributes)


def page(title: str, body: Html) -> Html:
    head = Html(
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        '<meta name="color-scheme" content="light dark">'
    )
    frame = "max-width: 64rem; margin: 1.5rem auto; padding: 0 1rem"
    parts = tag("head", head, tag("title", title)), tag("body", body, style=frame)
    return Html(f"<!DOCTYPE html>\n{tag('html', *parts, lang='en')}\n")
