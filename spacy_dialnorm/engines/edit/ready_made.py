"""The shortlists of a model's commonest words, made in advance."""

from itertools import repeat
from typing import Any

import numpy as np

from ...learning.arrays import objects, ranges, starts_of
from .shortlists import Survivors

_SEPARATOR = "\n"


class ReadyMade:
    """A grid of forms by conditions, some cells of which have a shortlist.

    data: what `pack` gave.
    """

    def __init__(self, data: dict[str, Any]) -> None:
        self.fingerprint: str = data["fingerprint"]
        forms = data["forms"].split(_SEPARATOR)
        self._rows = dict(zip(forms, range(len(forms))))
        self._conditions: np.ndarray = data["conditions"]
        # A last row has the forms that are not listed.
        sizes = np.pad(data["sizes"], ((0, 1), (0, 0)))
        self._entries = np.where(sizes, (sizes > 0).cumsum(dtype=np.int32).reshape(sizes.shape), 0)
        self._sizes = sizes[sizes > 0]
        self._starts = starts_of(self._sizes.astype(np.int32)).astype(np.int32)
        # Each form has its own few spellings, and a shortlist has their places among these.
        self._spellings = objects(data["spellings"].split(_SEPARATOR))
        self._first_spellings = starts_of(data["spelling_counts"].astype(np.int64)) - 1
        self._places: np.ndarray = data["places"]
        self._priors, self._frequencies, self._support = (
            _join_bytes(data[name]) for name in ("priors", "frequencies", "support")
        )

    def find(self, forms: np.ndarray, conditions: np.ndarray) -> tuple[np.ndarray, Survivors]:
        """Which of some queries have a shortlist here, and those shortlists."""
        rows = np.fromiter(map(self._rows.get, forms.tolist(), repeat(-1)), np.int64, len(forms))
        columns = self._conditions[:-1].searchsorted(conditions)
        entries = self._entries[rows, columns]
        is_found = (entries > 0) & (self._conditions.take(columns) == conditions)
        forms, entries = forms[is_found], entries[is_found] - 1
        sizes = self._sizes.take(entries).astype(np.int64)
        kept = ranges(self._starts.take(entries), sizes)
        places = self._places.take(kept)
        others = self._first_spellings.take(rows[is_found]).repeat(sizes) + places
        spellings = np.where(places, self._spellings.take(others), forms.repeat(sizes))
        priors, frequencies = self._priors.take(kept), self._frequencies.take(kept)
        support = self._support.take(entries, axis=0)
        found = Survivors(
            forms, conditions[is_found], spellings, priors, frequencies, sizes, support
        )
        return is_found, found


def pack(found: Survivors, fingerprint: str) -> dict[str, Any]:
    """Shortlists of distinct queries, as data that compresses well."""
    forms, rows = np.unique(found.forms, return_inverse=True)
    conditions, columns = np.unique(found.conditions, return_inverse=True)
    sizes = np.zeros((len(forms), len(conditions)), np.uint8)
    sizes[rows, columns] = found.sizes
    order = np.lexsort([columns, rows])
    kept = ranges(starts_of(found.sizes)[order], found.sizes[order])
    spellings = [{form: 0} for form in forms]
    owners = (spellings[row] for row in rows[order].repeat(found.sizes[order]))
    places = [own.setdefault(text, len(own)) for own, text in zip(owners, found.spellings[kept])]
    return {
        "fingerprint": fingerprint,
        "forms": _SEPARATOR.join(forms),
        "conditions": conditions,
        "sizes": sizes,
        "spellings": _SEPARATOR.join(text for own in spellings for text in list(own)[1:]),
        "spelling_counts": np.array([len(own) - 1 for own in spellings], np.uint8),
        "places": np.array(places, np.uint8),
        "priors": _split_bytes(found.priors[kept]),
        "frequencies": _split_bytes(found.frequencies[kept]),
        "support": _split_bytes(found.support[order]),
    }


def _split_bytes(values: np.ndarray) -> np.ndarray:
    """Half precision, with like bytes together."""
    return values.astype("<f2", order="C")[..., None].view(np.uint8).T.copy()


def _join_bytes(planes: np.ndarray) -> np.ndarray:
    return planes.T.copy().view("<f2")[..., 0].astype(np.float32)
