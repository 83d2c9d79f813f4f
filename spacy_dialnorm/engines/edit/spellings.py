"""Turns the probabilities of each character's edits into a word's likeliest spellings."""

from codecs import utf_32_le_decode
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ...learning.hashing import Strings, code_points
from ...learning.ranker import ranges, ranking, starts_of

# A label is the text that replaces a character, in which COPY stands for the character itself.
COPY = "\x03"
_BETWEEN = "\x04"

# Candidates differ from the best labelling in up to three of its likeliest changes.
_CHANGES = 10
_COMBINATIONS = [c for size in range(4) for c in combinations(range(_CHANGES), size)]
_MEMBERSHIP = np.array([[i in c for c in _COMBINATIONS] for i in range(_CHANGES)], np.float32)
_IS_MEMBER = _MEMBERSHIP.T.astype(bool, order="C")
_PAIRS = np.array([c for c in _COMBINATIONS if len(c) == 2]).T
_HAS_PAIR = _MEMBERSHIP[_PAIRS[0]] * _MEMBERSHIP[_PAIRS[1]]
_RUNNERS_UP = 3
_IMPOSSIBLE = 1000.0


def best_spellings(
    words: Sequence[str],
    labels: Strings,
    probabilities: np.ndarray,
    count: int,
    widest_margin: float,
) -> list[dict[str, float]]:
    """Up to `count` spellings of each word with their probabilities, the likeliest first.

    `probabilities` has a row for the place before each word and for each of its characters.
    The first of the `labels` is COPY.
    """
    lengths = np.array([len(word) + 1 for word in words])
    starts = starts_of(lengths)
    best, costs = _top_labels(probabilities)
    # For each word, the cost of each single change to its best labelling.
    longest = max(lengths.max(), _CHANGES)
    margins = np.full((len(words), longest, _RUNNERS_UP), _IMPOSSIBLE, np.float32)
    margins[np.arange(longest) < lengths[:, None]] = costs[:, 1:] - costs[:, :1]
    flat = margins.reshape(len(words), -1)
    changes = flat.argsort(axis=1)[:, :_CHANGES]
    places, ranks = np.divmod(changes, _RUNNERS_UP)
    new_labels = best[np.minimum(starts[:, None] + places, len(best) - 1), ranks + 1]
    clashes = (places[:, _PAIRS[0]] == places[:, _PAIRS[1]]).astype(np.float32)
    totals = flat[np.arange(len(words))[:, None], changes] @ _MEMBERSHIP
    totals += clashes @ _HAS_PAIR * _IMPOSSIBLE
    cells = np.flatnonzero(totals < widest_margin)
    owners, chosen = np.divmod(cells, len(_COMBINATIONS))
    totals = totals.take(cells) + np.add.reduceat(costs[:, 0], starts)[owners]
    sizes = np.bincount(owners, minlength=len(words))
    order = ranking(totals, sizes)
    order = order[ranges(starts_of(sizes), np.minimum(sizes, count))]
    owners = owners[order]

    # Each candidate's labels are its word's best ones, but for its changes.
    spans = lengths[owners] + 1
    ends, rows = spans.cumsum(), ranges(starts[owners], spans)
    ids = best[:, 0].take(rows, mode="clip")
    candidate, change = np.divmod(np.flatnonzero(_IS_MEMBER[chosen[order]]), _CHANGES)
    word = owners[candidate]
    ids[(ends - spans)[candidate] + places[word, change]] = new_labels[word, change]
    letters = code_points(_BETWEEN.join(["", *words, ""]))[rows]
    ids[ends - 1], letters[ends - spans] = 0, 0
    spellings = _spell(labels, ids, letters).replace("\0", "").split(_BETWEEN)

    results: list[dict[str, float]] = [{} for _ in words]
    for owner, spelling, chance in zip(owners.tolist(), spellings, np.exp(-totals[order]).tolist()):
        found = results[owner]
        found[spelling] = found.get(spelling, 0.0) + chance
    return results


def _spell(labels: Strings, ids: np.ndarray, letters: np.ndarray) -> str:
    sizes = labels.lengths.take(ids)
    codes = labels.codes.take(ranges(labels.starts.take(ids), sizes))
    codes = np.where(codes == ord(COPY), letters.repeat(sizes), codes)
    return utf_32_le_decode(codes.tobytes(), "surrogatepass", True)[0]


def _top_labels(probabilities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each character's best few labels and their negative log probabilities."""
    rows = np.arange(len(probabilities))
    labels, values = [], []
    for _ in range(_RUNNERS_UP + 1):
        labels.append(probabilities.argmax(1))
        values.append(probabilities[rows, labels[-1]])
        probabilities[rows, labels[-1]] = 0
    return np.array(labels).T, -np.log(np.array(values).T + np.float32(1e-30))
