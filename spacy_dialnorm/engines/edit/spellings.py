"""Turns the probabilities of each character's edits into a word's likeliest spellings."""

from collections.abc import Sequence
from itertools import combinations, islice

import numpy as np

# A label is the text that replaces a character, in which COPY stands for the character itself.
COPY = "\x03"

# Candidates differ from the best labelling in up to three of its likeliest changes.
_CHANGES = 10
_COMBINATIONS = [c for size in range(4) for c in combinations(range(_CHANGES), size)]
_MEMBERSHIP = np.array([[i in c for c in _COMBINATIONS] for i in range(_CHANGES)], np.float32)
_PAIRS = np.array([c for c in _COMBINATIONS if len(c) == 2]).T
_HAS_PAIR = _MEMBERSHIP[_PAIRS[0]] * _MEMBERSHIP[_PAIRS[1]]
_RUNNERS_UP = 3
_WIDEST_MARGIN = 7.5
_IMPOSSIBLE = 1000.0


def best_spellings(
    words: Sequence[str], labels: Sequence[str], probabilities: np.ndarray, count: int
) -> list[dict[str, float]]:
    """Up to `count` spellings of each word with their probabilities, the likeliest first.

    `probabilities` has a row for the place before each word and for each of its characters.
    """
    lengths = np.array([len(word) + 1 for word in words])
    starts = lengths.cumsum() - lengths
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
    owners, chosen = np.nonzero(totals < _WIDEST_MARGIN)
    totals = totals[owners, chosen] + np.add.reduceat(costs[:, 0], starts)[owners]
    order = np.lexsort((totals, owners))
    found = zip(chosen[order].tolist(), np.exp(-totals[order]).tolist())

    # The space only marks the place before each word.
    letters = list(" " + " ".join(words))
    for start in starts.tolist():
        letters[start] = ""
    pieces = letters.copy()
    edited = np.flatnonzero(best[:, 0])
    for place, label in zip(edited.tolist(), best[edited, 0].tolist()):
        pieces[place] = labels[label].replace(COPY, letters[place])
    results = []
    for start, end, size, word_places, word_labels in zip(
        starts.tolist(),
        (starts + lengths).tolist(),
        np.bincount(owners, minlength=len(words)).tolist(),
        places.tolist(),
        new_labels.tolist(),
    ):
        spellings: dict[str, float] = {}
        for combination, probability in list(islice(found, size))[:count]:
            changed = pieces[start:end]
            for change in _COMBINATIONS[combination]:
                place = word_places[change]
                changed[place] = labels[word_labels[change]].replace(COPY, letters[start + place])
            spelling = "".join(changed)
            spellings[spelling] = spellings.get(spelling, 0.0) + probability
        results.append(spellings)
    return results


def _top_labels(probabilities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each character's best few labels and their negative log probabilities."""
    rows = np.arange(len(probabilities))
    labels, values = [], []
    for _ in range(_RUNNERS_UP + 1):
        labels.append(probabilities.argmax(1))
        values.append(probabilities[rows, labels[-1]])
        probabilities[rows, labels[-1]] = 0
    return np.array(labels).T, -np.log(np.array(values).T + np.float32(1e-30))
