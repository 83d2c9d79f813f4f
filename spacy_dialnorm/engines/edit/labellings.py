"""Turns the logits of each character's edits into a word's likeliest spellings."""

from codecs import utf_32_le_decode
from itertools import combinations

import numpy as np

from ...learning.arrays import lowest, objects, ranges
from ...learning.hashing import Strings
from .spellings import Spellings, distinct

# A label is the text that replaces a character, in which COPY stands for the character itself.
COPY = "\x03"
# Every word gets this first character, whose label is whatever is put before the word.
START = "\x04"

# Candidates differ from the best labelling in up to three of its likeliest changes.
_CHANGES = 10
_COMBINATIONS = [c for size in range(4) for c in combinations(range(_CHANGES), size)]
_MEMBERSHIP = np.array([[i in c for c in _COMBINATIONS] for i in range(_CHANGES)], np.float32)
_IS_MEMBER = _MEMBERSHIP.T.astype(bool, order="C")
_PAIRS = np.array([c for c in _COMBINATIONS if len(c) == 2]).T
_IMPOSSIBLE = 1000.0
_COSTS = np.concatenate([_MEMBERSHIP, _MEMBERSHIP[_PAIRS].prod(0) * _IMPOSSIBLE])
_RUNNERS_UP = 3


def best_spellings(
    words: Strings, labels: Strings, logits: np.ndarray, count: int, widest_margin: float
) -> Spellings:
    """Up to `count` spellings of each word with their probabilities, the likeliest first.

    words: each with START before it.
    labels: of which the first is COPY.
    logits: a row for each character of `words`. They are overwritten.
    """
    best, costs, (rows, others, margins) = _likely_labels(logits, widest_margin)
    # For each word, the cheapest single changes to its best labelling.
    owners = words.owners().take(rows)
    changes = lowest(margins, owners, _CHANGES)
    owners = owners.take(changes)
    cells = owners, np.arange(len(owners)) - owners.searchsorted(owners)
    change_rows, new_labels = np.zeros((2, len(words.starts), _CHANGES), np.int64)
    change_rows[cells], new_labels[cells] = rows.take(changes), others.take(changes)
    terms = np.full((len(words.starts), len(_COSTS)), _IMPOSSIBLE, np.float32)
    terms[cells] = margins.take(changes)
    # No character can have two of them.
    terms[:, _CHANGES:] = change_rows[:, _PAIRS[0]] == change_rows[:, _PAIRS[1]]
    totals = terms.dot(_COSTS).ravel()
    cheap = (totals < widest_margin).nonzero()[0]
    owners, chosen = np.divmod(cheap, len(_COMBINATIONS))
    totals = totals.take(cheap) + np.add.reduceat(costs, words.starts).take(owners)
    order = lowest(totals, owners, count)
    owners = owners.take(order)

    # Each candidate's labels are its word's best ones, but for its changes. A START ends it.
    starts, spans = words.starts.take(owners), words.lengths.take(owners) + 1
    ends, rows = spans.cumsum(), ranges(starts, spans)
    ids, letters = best.take(rows, mode="clip"), words.codes.take(rows, mode="clip")
    candidate, change = _IS_MEMBER.take(chosen.take(order), axis=0).nonzero()
    cells, firsts = (owners.take(candidate), change), ends - spans
    ids[(firsts - starts).take(candidate) + change_rows[cells]] = new_labels[cells]
    ids[ends - 1], letters[ends - 1], letters[firsts] = 0, ord(START), 0
    texts = _spell(labels, ids, letters).replace("\0", "").split(START)[:-1]
    firsts, twins = distinct(owners, texts)
    chances = np.bincount(twins, np.exp(-totals.take(order)))
    return Spellings(owners.take(firsts), objects(texts).take(firsts), chances)


def _spell(labels: Strings, ids: np.ndarray, letters: np.ndarray) -> str:
    sizes = labels.lengths.take(ids)
    codes = labels.codes.take(ranges(labels.starts.take(ids), sizes))
    codes = np.where(codes == ord(COPY), letters.repeat(sizes), codes)
    return utf_32_le_decode(codes.tobytes(), "surrogatepass", True)[0]


def _likely_labels(
    logits: np.ndarray, widest_margin: float
) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
    """Each character's best label and its negative log probability. Then the rows, labels and
    margins of the runners-up."""
    width, best = logits.shape[1], logits.argmax(1)
    tops = np.arange(0, logits.size, width) + best
    logits -= logits.take(tops)[:, None]
    is_near = logits > -widest_margin
    is_near.put(tops, False)
    cells = is_near.ravel().nonzero()[0]
    margins, (rows, labels) = -logits.take(cells), np.divmod(cells, width)
    # Over short rows, a product is four times as fast as `sum`.
    costs = np.log(np.exp(logits, out=logits).dot(np.ones(width, np.float32)))
    kept = lowest(margins, rows, _RUNNERS_UP)
    return best, costs, [rows.take(kept), labels.take(kept), margins.take(kept)]
