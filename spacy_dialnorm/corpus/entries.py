"""What every reader yields, and the names by which readers find their fields."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import regex

from ..alignment.texts import SENTENCE_TOLERANCE

# In order of preference. Names are compared without case, spaces and punctuation.
_SOURCE_NAMES = """raw source src original orig input dialecttext dialectal nonstandard
    transcription transcript phonetic phon phono origform sourcetext originaltext rawtext text
    sentence word token dialect dialekt mundart""".split()
_TARGET_NAMES = """coda target tgt trg normalized normalised normalization normalisation norm
    standard standardtext normalizedtext targettext normform correctform orthographic orthography
    orth gold reference output""".split()
_DIALECT_NAMES = "dialect dialekt dialectlabel variety region city label".split()


@dataclass(slots=True)
class Entry:
    """A sentence or a text with its normalization, in chunks that are known to correspond.

    Chunks carry their own trailing spaces.
    """

    chunks: list[tuple[str, str]]
    dialect: str | None = None
    tolerance: int = SENTENCE_TOLERANCE


class Columns(NamedTuple):
    """The user's names for the fields. None stands for the usual ones."""

    source: str | None = None
    target: str | None = None
    dialect: str | None = None


USUAL_COLUMNS = Columns()


def plain_name(name: str) -> str:
    return regex.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


def find_columns(names: Sequence[str], wanted: Columns) -> tuple[int | None, ...]:
    """The places of the source, the target and the dialect among `names`.

    "dialect" names the source text only where no other field does.
    """
    plain = [plain_name(name) for name in names]
    taken = {plain_name(name) for name in wanted if name}
    places = []
    for name, usual in zip(wanted, (_SOURCE_NAMES, _TARGET_NAMES, _DIALECT_NAMES)):
        choices = [plain_name(name)] if name else [each for each in usual if each not in taken]
        found = next((choice for choice in choices if choice in plain), None)
        places.append(None if found is None else plain.index(found))
        taken.add(found or "")
    return tuple(places)


def is_header(cells: Sequence[str], wanted: Columns) -> bool:
    return None not in find_columns(cells, wanted)[:2]
