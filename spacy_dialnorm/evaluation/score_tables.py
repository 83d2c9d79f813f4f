"""Lays results out as tables of text, for the terminal and the report alike."""

import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import wasabi

from .results import ALL

Scores = Mapping[str, Any]

_HEADINGS = {
    "p": "P",
    "r": "R",
    "f1": "F1",
    "f0_5": "F0.5",
    "wer": "WER",
    "wer_folded": "Folded WER",
    "acc": "Word acc.",
    "dialect_acc": "Dialect acc.",
    "cer": "CER",
    "cer_folded": "Folded CER",
    "chrf": "chrF",
    "err": "ERR",
}


class Table(NamedTuple):
    """The first row holds the headings. Columns after the first `labels` hold numbers."""

    rows: list[list[str]]
    labels: int = 1

    def lines(self) -> list[str]:
        """The table as plain text."""
        widths = [max(map(len, column)) for column in zip(*self.rows)]
        aligns: Any = ["l" if index < self.labels else "r" for index in range(len(widths))]
        rows = ([*map(_in_order, row, widths)] for row in self.rows)
        return [wasabi.row(row, widths, spacing=2, aligns=aligns) for row in rows]


def _in_order(cell: str, width: int) -> str:
    """Without a mark between them, a terminal would show right-to-left cells in reverse order."""
    is_right_to_left = any(unicodedata.bidirectional(each) in ("R", "AL") for each in cell)
    return cell.ljust(width) + "\N{LEFT-TO-RIGHT MARK}" if is_right_to_left else cell


def percent(share: float | None) -> str:
    """A share as a cell."""
    return "-" if share is None else f"{100 * share:.2f}"


def _bare(scores: Scores) -> dict[str, Any]:
    return {key.removeprefix("norm_"): value for key, value in scores.items()}


def score_table(rows: Sequence[tuple[str, Scores]], p_values: Scores | None = None) -> Table:
    """A row for each name and its scores, with the measures that any of them has."""
    shares = [(name, _bare(scores)) for name, scores in rows]
    keys = [key for key in _HEADINGS if any(row.get(key) is not None for _, row in shares)]
    table = [["", *(_HEADINGS[key] for key in keys)]]
    table += [[name, *(percent(row.get(key)) for key in keys)] for name, row in shares]
    if p_values:
        chances = map(_bare(p_values).get, keys)
        table.append(["p-value", *("-" if p is None else f"{p:.4f}" for p in chances)])
    return Table(table)


def dialect_table(scores: Scores) -> Table:
    """The scores of all sentences, and of each dialect."""
    identified = scores.get("dialect_acc_per_type", {})
    rows = [
        (dialect, row | {"dialect_acc": identified.get(dialect, {}).get("acc")})
        for dialect, row in scores["norm_per_type"].items()
    ]
    return score_table([(ALL, scores), *rows])


def comparison_table(scores: Scores) -> Table:
    """Two systems and the p-values. Recognizers are compared after normalizing."""
    rows = [(each["system"], each.get("after", each)) for each in (scores, scores["against"])]
    return score_table(rows, scores["p_values"])


def baseline_table(scores: Scores) -> Table:
    """The baselines above the system."""
    return score_table([*scores["baselines"].items(), (scores["system"], scores)])


def speech_table(scores: Scores) -> Table:
    """A recognizer's error rates before and after normalizing."""
    return score_table([("As written", scores["before"]), ("Normalized", scores["after"])])


def analysis_tables(scores: Scores) -> list[Table]:
    """Those tables of errors that have any rows."""
    found = [
        kind_table(scores["error_kinds"]),
        error_table(scores["commonest_errors"]),
        edit_table(scores["character_edits"]),
    ]
    return [table for table in found if len(table.rows) > 1]


def kind_table(kinds: Mapping[str, int]) -> Table:
    """From `Evaluation.error_kinds`."""
    total = sum(kinds.values())
    rows = [[kind, str(count), percent(count / (total or 1))] for kind, count in kinds.items()]
    return Table([["Kind of error", "Count", "Share"], *rows])


def error_table(errors: Sequence[Mapping[str, Any]]) -> Table:
    """From `Evaluation.commonest_errors`."""
    keys = "source", "reference", "output", "kind", "count"
    rows = [[str(error[key]) or "∅" for key in keys] for error in errors]
    return Table([[key.title() for key in keys], *rows], labels=4)


def edit_table(edits: Mapping[str, Sequence[Mapping[str, Any]]]) -> Table:
    """From `Evaluation.character_edits`."""
    rows = [
        [
            dialect,
            _visible(edit["from"]),
            _visible(edit["to"]),
            str(edit["count"]),
            percent(edit["made"] / edit["count"]),
        ]
        for dialect, some in edits.items()
        for edit in some
    ]
    return Table([["Dialect", "From", "To", "Count", "Made"], *rows], labels=3)


def _visible(character: str) -> str:
    if character in ("", " "):
        return "space" if character else "∅"
    return f"U+{ord(character):04X}" if unicodedata.category(character)[0] in "CM" else character
