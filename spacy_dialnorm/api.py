"""From strings to strings or results, for programs that have no other use for spaCy."""

import json
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, overload

from .core.model import BATCH_CHARACTERS, DialectModel, bounded
from .core.normalizer import Normalizer
from .core.storage import bundled_language
from .errors import DialnormError

if TYPE_CHECKING:
    from .components.loading import PipelineModel

_LOADING = Lock()


def load_model(
    lang: str | None,
    model: str | None = None,
    settings: Mapping[str, Any] | None = None,
    identify: bool = False,
) -> "DialectModel | PipelineModel":
    """A function from texts and their optional dialects to a `Result` for each.

    It has the attributes `labels` and `max_length`. A bundled model needs no spaCy pipeline.

    lang, model: a language, or else the folder or package of a pipeline.
    settings: for the normalizer. Lists and dicts add to those of a saved pipeline.
    identify: only dialects are wanted, so no normalizer is needed.
    """
    settings = settings or {}
    if lang and not model and "engine" not in settings:
        lang = bundled_language(lang)
        return DialectModel(lang) if identify else Normalizer(lang, **settings)
    from .components import loading

    nlp = loading.load_pipeline(lang, model, settings=settings)
    if not identify:
        loading.find_pipes(nlp, loading.DialectNormalizer)
    return loading.model_of(nlp)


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
    loaded = _cached_model(lang, model, settings)
    for place in places:
        _check(results[place], place, loaded.max_length)
    for batch in bounded(places, lambda place: len(results[place]), BATCH_CHARACTERS):
        found = loaded([str(results[place]) for place in batch], [dialect] * len(batch))
        for place, result in zip(batch, found):
            results[place] = result.normalized
    return results[0] if is_one else results


def _is_missing(value: object) -> bool:
    """None, or the NaN or NA with which pandas marks an empty cell."""
    return value is None or (not isinstance(value, str) and str(value) in ("nan", "<NA>"))


def _check(text: object, place: int, longest: int) -> None:
    if not isinstance(text, str):
        raise DialnormError(f"Text {place + 1} is of type {type(text).__name__}. Give strings.")
    if len(text) > longest:
        raise DialnormError(f"Text {place + 1} is longer than {longest:,} characters. Divide it.")


def _cached_model(lang: str | None, model: str | Path | None, settings: dict[str, Any]) -> Any:
    saved = None
    if model and (meta := Path(model, "meta.json")).exists():
        # A pipeline that was trained again in the same place is another pipeline.
        model, saved = meta.parent.resolve(), meta.stat().st_mtime_ns
    with _LOADING:
        return _load(lang, model and str(model), saved, json.dumps(settings, default=sorted))


@lru_cache(maxsize=8)
def _load(lang: str | None, model: str | None, saved: int | None, settings: str) -> Any:
    return load_model(lang, model, json.loads(settings))
