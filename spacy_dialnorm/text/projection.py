"""Moves aligned output from one division of a text to another, such as from words to tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, count, pairwise

from rapidfuzz.distance import Levenshtein

_LONGEST_SEARCHED = 200


def divide(parts: Sequence[str], target: str) -> list[str]:
    """Cut `target` into one piece for each of `parts`, each as like its part as can be."""
    if "".join(parts) == target:
        return list(parts)
    pieces = []
    for index, part in enumerate(parts[:-1]):
        cut = len(part)
        if len(target) <= _LONGEST_SEARCHED:
            rest = "".join(parts[index + 1 :])
            is_gap = rest.isspace() and target.endswith(rest)
            cut = len(target) - len(rest) if is_gap else _best_cut(part, rest, target)
        pieces.append(target[:cut])
        target = target[cut:]
    return [*pieces, target]


def _best_cut(left: str, right: str, target: str) -> int:
    # On a tie the longer side takes the edit: a clitic keeps its spelling.
    left_weight, right_weight = (100, 99) if len(left) <= len(right) else (99, 100)
    spaced = not (left.endswith(" ") or right.startswith(" "))

    def after(cut: int) -> int:
        # A new space at the cut is free, and goes with the left side.
        return cut + (spaced and target[cut : cut + 1] == " ")

    return after(
        min(
            range(len(target) + 1),
            key=lambda cut: (
                left_weight * Levenshtein.distance(left, target[:cut])
                + right_weight * Levenshtein.distance(right, target[after(cut) :])
            ),
        )
    )


def project(
    text: str,
    starts: Sequence[int],
    pieces: Sequence[str],
    scores: Sequence[float],
    new_starts: Sequence[int],
) -> tuple[Sequence[str], Sequence[float]]:
    """Re-cut `pieces`, the output for the stretches of `text` at `starts`, at `new_starts`.

    Both divisions start at 0. The pieces join to the same string before and after, and a new
    piece has the lowest score of those it draws on.
    """
    if starts == new_starts:
        return pieces, scores
    new_pieces = [""] * len(new_starts)
    new_scores = [1.0] * len(new_starts)
    places = dict(zip([*new_starts, len(text)], count()))
    for start, end, piece, score in zip(starts, [*starts[1:], len(text)], pieces, scores):
        if (first := places.get(start, -2)) + 1 == places.get(end):
            new_pieces[first], new_scores[first] = piece, score
            continue
        first = bisect_right(new_starts, start) - 1
        last = bisect_left(new_starts, end, first)
        shares: Sequence[str] = (piece,)
        if last - first > 1:
            cuts = [start, *new_starts[first + 1 : last], end]
            shares = divide([text[left:right] for left, right in pairwise(cuts)], piece)
        for index, share in enumerate(shares, first):
            new_pieces[index] += share
            new_scores[index] = min(new_scores[index], score)
    return new_pieces, new_scores


def offsets(pieces: Iterable[str]) -> list[int]:
    """Where each piece starts in their concatenation."""
    starts = [0, *accumulate(map(len, pieces))]
    starts.pop()
    return starts
