"""From strings to strings, for programs that have no other use for spaCy."""

import json
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any, overload

from spacy.tokens import Doc

from .components.normalizer import DialectNormalizer
from .errors import DialnormError
from .files.batches import batches
from .pipelines import NORMALIZER, find_pipes, load_pipeline
from .streams.annotator import Annotator

_LOADING = Lock()


@overload
def normalize(  # type: ignore[overload-overlap]
    texts: str,
    lang: str | None = None,
    *,
    model: str | Path | None = None,
    dialect: str | None = None,
    **settings: Any,
) -> str: ...


@overload
def normalize(
    texts: Iterable[str],
    lang: str | None = None,
    *,
    model: str | Path | None = None,
    dialect: str | None = None,
    **settings: Any,
) -> list[str]: ...


def normalize(
    texts: str | Iterable[str],
    lang: str | None = None,
    *,
    model: str | Path | None = None,
    dialect: str | None = None,
    **settings: Any,
) -> str | list[str]:
    """A text in its conventional spelling, or a list for many texts. Missing values stay missing.

    The model is loaded at the first call, and kept for those with the same settings.

    lang: the language of a bundled model.
    model: the folder or package of a pipeline, in place of `lang`.
    dialect: the dialect of all the texts. Without it, each sentence's is identified.
    settings: those of `dialect_normalizer`, such as `keep` and `min_score`.
    """
    if (lang is None) == (model is None):
        raise DialnormError('Give either a language, as in lang="ar", or model= for your own.')
    is_one = isinstance(texts, str | bytes) or not isinstance(texts, Iterable)
    if hasattr(texts, "columns"):
        raise DialnormError('This is a whole table. Give its column of text: table["text"].')
    results: list[Any] = [texts] if is_one else list(texts)
    places = [place for place, text in enumerate(results) if not _is_missing(text)]
    annotator = _annotator(lang, model, settings)
    for place in places:
        _check(results[place], place, annotator.nlp.max_length)
    for batch in batches(places, lambda place: len(results[place])):
        chosen = [str(results[place]) for place in batch]
        for place, text in zip(batch, annotator(chosen, [dialect] * len(batch), _normalized)):
            results[place] = text
    return results[0] if is_one else results


def _is_missing(value: object) -> bool:
    """None, or the NaN or NA with which pandas marks an empty cell."""
    return value is None or (not isinstance(value, str) and str(value) in ("nan", "<NA>"))


def _check(text: object, place: int, longest: int) -> None:
    if not isinstance(text, str):
        raise DialnormError(f"Text {place + 1} is of type {type(text).__name__}. Give strings.")
    if len(text) > longest:
        raise DialnormError(f"Text {place + 1} is longer than {longest:,} characters. Divide it.")


def _normalized(docs: list[Doc]) -> list[str]:
    return [doc._.normalized for doc in docs]


def _annotator(lang: str | None, model: str | Path | None, settings: dict[str, Any]) -> Annotator:
    saved = None
    if model and (meta := Path(model, "meta.json")).exists():
        # A pipeline that was trained again in the same place is another pipeline.
        model, saved = meta.parent.resolve(), meta.stat().st_mtime_ns
    with _LOADING:
        return _load(lang, model and str(model), saved, json.dumps(settings, default=sorted))


@lru_cache(maxsize=8)
def _load(lang: str | None, model: str | None, saved: int | None, settings: str) -> Annotator:
    nlp = load_pipeline(lang, model, NORMALIZER, json.loads(settings))
    find_pipes(nlp, DialectNormalizer)
    return Annotator(nlp)
