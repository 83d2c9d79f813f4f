"""MaxMatch (Dahlmeier and Ng 2012): reads a hypothesis as the edits that best match the gold."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ..corpus.m2 import Edit

_MOST_UNCHANGED = 2
Cell = tuple[int, int]
Lattice = dict[Cell, set[tuple[Cell, bool]]]


def count_edits(source: Sequence[str], hypothesis: Sequence[str], gold: Sequence[Edit]) -> Cell:
    """How many edits of the hypothesis are correct, and how many it makes."""
    if source == hypothesis:
        return 0, 0
    lattice = _lattice(source, hypothesis)
    gold_at = defaultdict(list)
    for edit in gold:
        gold_at[edit.start].append(edit)
    # A state is a cell with the unchanged words of the open edit, or None outside any edit.
    # Its cost ranks paths: most matches, then fewest steps, then fewest other edits.
    costs: dict[Cell, dict[int | None, tuple[int, int, int]]] = defaultdict(dict)
    costs[0, 0][None] = 0, 0, 0

    def offer(cell: Cell, unchanged: int | None, cost: tuple[int, int, int]) -> None:
        costs[cell][unchanged] = min(costs[cell].get(unchanged, cost), cost)

    for cell in sorted(lattice):
        closed = costs[cell][None] = min(costs[cell].values())
        for edit in gold_at.get(cell[0], ()):
            for words in map(str.split, edit.corrections):
                end = edit.end, cell[1] + len(words)
                if words == hypothesis[cell[1] : end[1]] and _is_edit(lattice, cell, end):
                    offer(end, None, (closed[0] - 1, *closed[1:]))
        for unchanged, (matches, steps, others) in costs[cell].items():
            for following, same in lattice[cell]:
                if unchanged is None:
                    offer(following, None if same else 0, (matches, steps + 1, others + (not same)))
                elif unchanged + same <= _MOST_UNCHANGED:
                    offer(following, unchanged + same, (matches, steps + 1, others))
    matches, _, others = min(costs[len(source), len(hypothesis)].values())
    return min(-matches, len(gold)), others - matches


def _is_edit(lattice: Lattice, start: Cell, end: Cell) -> bool:
    """Whether a path that changes something, with few enough unchanged words, joins two cells."""
    seen, frontier = set(), {(start, 0, False)}
    while frontier:
        seen |= frontier
        frontier = {
            (following, unchanged + same, changed or not same)
            for cell, unchanged, changed in frontier
            for following, same in lattice[cell]
            if following[0] <= end[0] and following[1] <= end[1]
            if unchanged + same <= _MOST_UNCHANGED
        } - seen
    return any(cell == end and changed for cell, _, changed in seen)


def _lattice(source: Sequence[str], hypothesis: Sequence[str]) -> Lattice:
    """The steps of all cheapest alignments, with a substitution costing 1 or 2."""
    ids: dict[str, int] = {}
    old, new = ([ids.setdefault(word, len(ids)) for word in side] for side in (source, hypothesis))
    last = len(old), len(new)
    lattice: Lattice = defaultdict(set, {last: set()})
    for substitution in (1, 2):
        distance = _distances(old, new, substitution).item
        seen, stack = {last}, [last]
        while stack:
            i, j = cell = stack.pop()
            same = bool(i and j) and old[i - 1] == new[j - 1]
            moves = [
                ((i - 1, j - 1), 0 if same else substitution),
                ((i - 1, j), 1),
                ((i, j - 1), 1),
            ]
            here = distance(cell)
            for before, cost in moves:
                if -1 not in before and distance(before) + cost == here:
                    lattice[before].add((cell, not cost))
                    if before not in seen:
                        seen.add(before)
                        stack.append(before)
    return lattice


def _distances(old: list[int], new: list[int], substitution: int) -> np.ndarray:
    words, columns = np.array(new), np.arange(len(new) + 1)
    table = np.empty((len(old) + 1, len(new) + 1), np.int32)
    table[0] = columns
    for i, word in enumerate(old):
        row = table[i] + 1
        np.minimum(row[1:], table[i, :-1] + substitution * (words != word), out=row[1:])
        table[i + 1] = np.minimum.accumulate(row - columns) + columns
    return table
