"""The page of an evaluation."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..evaluation import score_tables as tables
from ..evaluation.score_tables import Scores, Table
from .markup import Html, direction, page, styled, tag

_LONGEST_CELL = 200
_SCORES = (
    "In percent. P, R, F1 and F0.5 count edits (MaxMatch). WER and CER are error rates, so lower "
    "is better. ERR is the share of word errors removed, against leaving the text alone."
)
_COMPARISON = (
    "The p-value is how often chance alone sets two systems this far apart, by a two-sided "
    "paired approximate-randomization test."
)
_CONFUSION = "Sentences of each gold dialect (rows) by predicted dialect (columns)."
_EDITS = "What the references change most often, and the percentage that the system made."


def render_report(scores: Scores, corpus: str) -> Html:
    """From the scores that `dialnorm evaluate` saves."""
    title = f"{scores['system']} on {corpus}"
    shown = [tables.dialect_table, *[tables.baseline_table] * ("baselines" in scores)]
    sections = [_section("Scores", _SCORES, *(_table(table(scores)) for table in shown))]
    if "against" in scores:
        comparison = _table(tables.comparison_table(scores))
        sections.append(_section("Comparison", _COMPARISON, comparison))
    if "dialect_confusion" in scores:
        sections.append(_section("Dialects", _CONFUSION, _confusion(scores["dialect_confusion"])))
    if errors := scores["commonest_errors"]:
        sections += [
            _section("Kinds of error", "Each error has one kind.", _kinds(scores["error_kinds"])),
            _section("Commonest errors", "∅ stands for nothing.", _errors(errors)),
        ]
    if edits := _edits(scores["character_edits"]):
        sections.append(_section("Character edits", _EDITS, *edits))
    heading = tag("h1", tag("bdi", scores["system"]), " on ", tag("bdi", corpus))
    return page(title, styled(heading, *sections))


def _section(heading: str, note: str, *content: Html) -> Html:
    parts = tag("h2", heading), tag("p", note, class_="note"), tag("div", *content, class_="tables")
    return Html().join(parts)


def _table(
    table: Table, styles: Mapping[tuple[int, int], str] | None = None, caption: str = ""
) -> Html:
    """`styles` goes by the row and the column of a cell."""

    def cell(row: int, column: int, text: str) -> Html:
        if len(text) > _LONGEST_CELL and not isinstance(text, Html):
            text = text[:_LONGEST_CELL] + "…"
        return tag(
            "td" if row else "th",
            tag("bdi", text, dir=direction(text.striptags() if isinstance(text, Html) else text)),
            class_="number" if column >= table.labels else None,
            style=(styles or {}).get((row, column)),
        )

    rows = [
        tag("tr", *(cell(row, column, text) for column, text in enumerate(cells)))
        for row, cells in enumerate(table.rows)
    ]
    return tag("table", tag("caption", caption) if caption else "", *rows)


def _confusion(counts: Mapping[str, Mapping[str, int]]) -> Html:
    predicted = {label for row in counts.values() for label in row}
    labels = [*counts, *sorted(predicted - {*counts}, key=lambda label: (not label, label))]
    rows, styles = [["", *(label or "none" for label in labels)]], {}
    for row, (gold, found) in enumerate(counts.items(), 1):
        rows.append([gold, *(str(found.get(label, 0)) for label in labels)])
        for column, label in enumerate(labels, 1):
            # The root lets small confusions show.
            depth = 0.45 * (found.get(label, 0) / sum(found.values())) ** 0.5
            bold = "; font-weight: 700" if label == gold else ""
            styles[row, column] = f"background: rgba(40, 150, 255, {depth:.2f}){bold}"
    return _table(Table(rows), styles)


def _kinds(kinds: Mapping[str, int]) -> Html:
    total = sum(kinds.values())
    bar = "width: 14em; background: linear-gradient(90deg, rgba(40, 150, 255, .4) {0:.1%}, #0000 0)"
    bars = {(row, 2): bar.format(count / total) for row, count in enumerate(kinds.values(), 1)}
    return _table(tables.kind_table(kinds), bars)


def _errors(errors: Sequence[Mapping[str, Any]]) -> Html:
    sentences = ["First in", *map(_example, errors)]
    rows = zip(tables.error_table(errors).rows, sentences)
    return _table(Table([[*row[:-1], sentence, row[-1]] for row, sentence in rows], labels=5))


def _example(error: Mapping[str, Any]) -> Html:
    """The sentence around an error, with the wrong word marked."""
    sentence, start, end = error["sentence"], error["start"], error["end"]
    first, last = max(start - _LONGEST_CELL // 2, 0), end + _LONGEST_CELL // 2
    before, after = "…" * bool(first) + sentence[first:start], sentence[end:last]
    wrong = tag("b", sentence[start:end], class_="wrong")
    return before + wrong + after + "…" * (last < len(sentence))


def _edits(edits: Mapping[str, Sequence[Mapping[str, Any]]]) -> list[Html]:
    return [
        _table(Table([row[1:] for row in tables.edit_table({name: some}).rows], 2), caption=name)
        for name, some in edits.items()
        if some
    ]
