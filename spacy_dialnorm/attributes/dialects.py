"""The dialect of docs and spans. Each token carries that of its sentence."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import repeat
from typing import Any

from spacy.tokens import Doc, Span

from .keys import EXTENSION, Extension, TokenKeys, key, user_data

# What the user set outranks what was identified, whichever came first.
_GIVEN = "dialect"
_IDENTIFIED = "identified_dialect"
_DIALECT_SCORES = "dialect_scores"
# A doc has its model's regions. Tokens have their own, which outlast `Span.as_doc`.
_REGIONS = "dialect_regions"
_IDENTIFIED_KEYS, _REGION_KEYS = TokenKeys(_IDENTIFIED), TokenKeys(_REGIONS)


def given_dialect(doc: Doc, token_start: int) -> str | None:
    """The dialect that the user set for the token at an offset, or for its doc."""
    data = user_data(doc)
    return data.get((EXTENSION, _GIVEN, token_start, None)) or data.get(key(_GIVEN))


def given_dialects(doc: Doc, token_starts: Sequence[int]) -> list[tuple[int, str | None]]:
    """The offsets, from 0, at which the user's dialect changes, each with that dialect."""
    changes = [(0, given_dialect(doc, 0))]
    for start in token_starts if doc.user_data else ():
        if (dialect := given_dialect(doc, start)) != changes[-1][1]:
            changes.append((start, dialect))
    return changes


def token_dialect(doc: Doc, token_start: int) -> str | None:
    """The dialect that was set or identified for the token at an offset."""
    return given_dialect(doc, token_start) or user_data(doc).get(
        (EXTENSION, _IDENTIFIED, token_start, None)
    )


def token_region(doc: Doc, token_start: int) -> str | None:
    """The region of `token_dialect`, or that dialect itself if it has none."""
    dialect = token_dialect(doc, token_start)
    named, region = user_data(doc).get(key(_REGIONS, token_start), (None, None))
    return region if dialect and named == dialect else dialect


def is_identified(doc: Doc, token_start: int = 0) -> bool:
    """Whether a component has looked for the dialect of the token at an offset."""
    return key(_IDENTIFIED, token_start) in user_data(doc)


def write_doc_dialect(
    doc: Doc, dialect: str | None, scores: dict[str, float], regions: Mapping[str, str]
) -> None:
    """Store a doc's identified dialect, each label's probability, and the labels' regions."""
    data = user_data(doc)
    data[key(_IDENTIFIED)], data[key(_DIALECT_SCORES)] = dialect, scores
    if regions:
        data[key(_REGIONS)] = {**data.get(key(_REGIONS), {}), **regions}


def write_token_regions(
    doc: Doc, token_starts: Iterable[int], dialect: str | None, region: str | None
) -> None:
    """Store the region of some tokens' dialect."""
    if region != dialect:
        _REGION_KEYS.fill(doc, token_starts, repeat((dialect, region)))


def write_token_dialects(doc: Doc, token_starts: Iterable[int], dialect: str | None) -> None:
    """Store the identified dialect of the tokens at some offsets."""
    _IDENTIFIED_KEYS.fill(doc, token_starts, repeat(dialect))


def _get_span_dialect(span: Span | Doc) -> str | None:
    votes = Counter(token_dialect(token.doc, token.idx) for token in span)
    del votes[None]
    return max(votes, key=votes.__getitem__, default=None)


def _set_span_dialect(span: Span, dialect: str | None) -> None:
    for token in span:
        user_data(span.doc)[key(_GIVEN, token.idx)] = dialect


def doc_dialect(doc: Doc) -> str | None:
    """The value of `doc._.dialect`."""
    data = user_data(doc)
    return data.get(key(_GIVEN)) or data.get(key(_IDENTIFIED)) or _get_span_dialect(doc)


def _get_region(doc: Doc) -> str | None:
    data, dialect = user_data(doc), doc_dialect(doc)
    regions = data.get(key(_REGIONS), {})
    if dialect not in regions:
        regions = dict(filter(None, (data.get(key(_REGIONS, token.idx)) for token in doc)))
    return regions.get(dialect, dialect)


def _set_region(doc: Doc, region: str | None) -> None:
    write_token_regions(doc, [0], doc_dialect(doc), region)


def _get_dialect_scores(doc: Doc) -> dict[str, float]:
    return user_data(doc).get(key(_DIALECT_SCORES), {})


def _set_doc_field(name: str, doc: Doc, value: Any) -> None:
    user_data(doc)[key(name)] = value


EXTENSIONS: list[Extension] = [
    (Span, _GIVEN, _get_span_dialect, _set_span_dialect),
    (Doc, _GIVEN, doc_dialect, partial(_set_doc_field, _GIVEN)),
    (Doc, _DIALECT_SCORES, _get_dialect_scores, partial(_set_doc_field, _DIALECT_SCORES)),
    # `Doc.from_json` sets whatever was exported, so the setter has to exist.
    (Doc, "dialect_region", _get_region, _set_region),
]
