"""Shows normalized docs, with each change above its source."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..attributes.norms import has_norms, read_norm
from ..corpus.aligned import Aligned, Respelling, respellings
from ..errors import DialnormError
from ..text.segments import segment, sentence_starts
from ..text.sentences import words_of
from . import markup
from .markup import Html, direction, isolate_runs, tag

LIMIT = 50_000
_SURE = 0.7


class _Shown(str):
    """Unlike `Html`, this escapes nothing that a user adds to it."""

    def _repr_html_(self) -> str:
        return str(self)


class _Line(NamedTuple):
    words: list[Respelling]
    dialect: str | None
    region: str | None
    confidence: float | None
    # The language's own direction, if that is right to left.
    usual: str | None

    @property
    def text(self) -> str:
        return "".join(word.source for word in self.words)


def render(
    docs: Doc | Span | Iterable[Doc | Span],
    *,
    page: bool = False,
    title: str = "Normalized text",
    limit: int = LIMIT,
) -> str:
    """HTML with no scripts and no links. It is a string, which a notebook shows by itself.

    docs: a normalized doc or span, or many.
    page: make a whole page under `title`, to save as a file.
    limit: about how many characters of text to show. No docs are read beyond them.
    """
    lines, is_whole = _first_lines([docs] if isinstance(docs, Doc | Span) else docs, limit)
    legend = (
        "Under each change: the source and the model's confidence. "
        f"A dashed line marks a confidence below {_SURE:.0%}."
    )
    cut = [] if is_whole else [f"Only the first {limit:,} characters are shown."]
    block = markup.styled(
        *([tag("h1", tag("bdi", title), dir="ltr")] if page else []),
        tag("p", " ".join([legend, *cut]), class_="note", dir="ltr"),
        *map(_line, lines),
        *(tag("p", note, class_="note", dir="ltr") for note in cut),
        dir=(lines and lines[0].usual) or direction(" ".join(line.text for line in lines)),
    )
    return _Shown(markup.page(title, block) if page else block)


def _first_lines(docs: Iterable[Doc | Span], room: int) -> tuple[list[_Line], bool]:
    """The lines that fit, and whether these are all."""
    lines: list[_Line] = []
    for doc in docs:
        if not isinstance(doc, Doc | Span) or (len(doc) and not has_norms(doc.doc)):
            raise DialnormError("`render` shows normalized docs. Give it `nlp(text)`.")
        if room <= 0:
            return lines, False
        span = doc[:]
        count = bisect_left(span, span.start_char + room, key=lambda token: token.idx)
        lines += _lines(span[:count])
        if count < len(span):
            return lines, False
        room -= span.end_char - span.start_char + 1
    return lines, True


def _lines(span: Span) -> Iterator[_Line]:
    """A new line starts at each line break, and where the dialect changes."""
    offsets = [token.idx - span.start_char for token in span]
    cuts = sorted({len(span), *(bisect_left(offsets, at) for at in sentence_starts(span.text))})
    keyed: list[tuple[int, str | None, Span]] = []
    breaks = 0
    for first, last in pairwise(cuts):
        sentence = span[first:last]
        # Links and emoji after the last full stop stay with their line.
        is_tail = keyed and keyed[-1][0] == breaks and not words_of(segment(sentence.text))
        keyed.append((breaks, keyed[-1][1] if is_tail else sentence._.dialect, sentence))
        breaks += "\n" in sentence.text
    # The probabilities are those of the whole doc, and say nothing of a part that differs.
    is_mixed = len({dialect for _, dialect, _ in keyed} - {None}) > 1
    scores = {} if is_mixed else span.doc._.dialect_scores
    usual = "rtl" if span.vocab.writing_system.get("direction") == "rtl" else None
    examples = {dialect: sentence for _, dialect, sentence in keyed}
    regions = {dialect: _region(sentence, dialect) for dialect, sentence in examples.items()}
    for (_, dialect), run in groupby(keyed, lambda each: each[:2]):
        sentences = [sentence for _, _, sentence in run]
        line = span.doc[sentences[0].start : sentences[-1].end]
        words = list(respellings(_aligned(line)))
        while words and words[-1].source.isspace():
            words.pop()
        if words:
            yield _Line(words, dialect, regions[dialect], scores.get(dialect), usual)


def _region(sentence: Span, dialect: str | None) -> str | None:
    """Only docs have regions."""
    if dialect == sentence.doc._.dialect or not dialect:
        return dialect and sentence.doc._.dialect_region
    alone = sentence.as_doc(copy_user_data=True)
    alone._.dialect = dialect
    return alone._.dialect_region


def _aligned(span: Span) -> Aligned:
    norms, spaces, scores = zip(*map(read_norm, span))
    starts = [token.idx - span.start_char for token in span]
    return Aligned(span.text_with_ws, starts, list(map(str.__add__, norms, spaces)), scores)


def _line(line: _Line) -> Html:
    label = [tag("b", tag("bdi", line.dialect)) if line.dialect else "–"]
    if line.confidence is not None:
        label += [" ", _percent(line.confidence)]
    parts: list[tuple[str, str]] = []
    for word in line.words:
        text = word.source.removesuffix(" ")
        parts.append((text, _word(word)))
        if text != word.source:
            parts.append((" ", " "))
    way = direction(line.text, line.usual)
    side = [tag("div", tag("bdi", *label, dir="ltr"), class_="label")]
    if line.region and line.region != line.dialect:
        side.append(tag("div", tag("bdi", line.region), class_="region"))
    return tag(
        "div",
        tag("div", *side, class_="side"),
        tag("div", *isolate_runs(parts, way), class_="text", dir=way),
        class_="line",
    )


def _word(word: Respelling) -> str:
    source, norm = word.source.removesuffix(" "), word.norm.removesuffix(" ")
    kind = "word" if word.score >= _SURE else "word unsure"
    if norm != source:
        below = Html().join([tag("del", source), " ", _percent(word.score)])
        return tag("span", tag("ins", norm or "∅"), tag("small", below), class_=kind)
    if word.score < _SURE:
        return tag("span", tag("span", source), tag("small", _percent(word.score)), class_=kind)
    return source


def _percent(share: float) -> Html:
    return tag("span", f"{share:.0%}", dir="ltr")
