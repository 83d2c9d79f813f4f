"""Gives each form in each condition a shortlist, and keeps it for the next time."""

from collections import defaultdict
from itertools import count, repeat

import numpy as np

from .ready_made import ReadyMade
from .shortlists import Lattice, Shortlists, Survivors
from .spellings import distinct
from .state import State

_MOST_SHORTLISTS = 120_000


class ShortlistCache:
    """For one thread at a time, and for a state as it is now.

    ready_made: shortlists that are used if they were made by just this state.
    """

    def __init__(self, state: State, ready_made: ReadyMade | None = None) -> None:
        self._state, self.finder = state, state.finder()
        is_valid = ready_made and ready_made.fingerprint == state.fingerprint()
        self._ready_made = ready_made if is_valid else None
        self._clear()

    def _clear(self) -> None:
        self._shortlists = Shortlists(self._state.word_classes)
        # By condition and then by form, since a tuple for each word would cost more.
        self._numbers: dict[int, dict[str, int]] = defaultdict(dict)

    def lattice(self, forms: np.ndarray, conditions: np.ndarray, lengths: np.ndarray) -> Lattice:
        """The lattice of padded running text. `lengths` is as for `Lattice`."""
        if self._shortlists.count > _MOST_SHORTLISTS:
            self._clear()
        known = map(self._numbers.__getitem__, conditions.tolist())
        words = np.fromiter(map(dict.get, known, forms.tolist(), repeat(-1)), np.int64, len(forms))
        if len(missing := (words < 0).nonzero()[0]):
            firsts, twins = distinct(conditions.take(missing), forms.take(missing).tolist())
            new = missing.take(firsts)
            words[missing] = self._add(forms.take(new), conditions.take(new)).take(twins)
        return Lattice(self._shortlists, words, lengths)

    def _add(self, forms: np.ndarray, conditions: np.ndarray) -> np.ndarray:
        """Returns the number of each query's shortlist."""
        parts, is_new = [], np.ones(len(forms), bool)
        if self._ready_made:
            is_ready, found = self._ready_made.find(forms, conditions)
            parts, is_new = [found], ~is_ready
        found = Survivors.concatenate([*parts, *self.make(forms[is_new], conditions[is_new])])
        first, numbers = self._shortlists.count, self._numbers
        self._shortlists.extend(found)
        for form, condition, n in zip(
            found.forms.tolist(), found.conditions.tolist(), count(first)
        ):
            numbers[condition][form] = n
        return first + is_new.argsort(kind="stable").argsort()

    def make(self, forms: np.ndarray, conditions: np.ndarray) -> list[Survivors]:
        """The shortlists of some queries in order, made anew, in parts."""
        return list(map(self._state.decoder.shorten, self.finder.find(forms, conditions)))
