"""Opens a bundled model or a saved pipeline, with the user's settings."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import spacy
from spacy.language import Language

from .components.base import DialectPipe
from .components.controls import Controls, configured_replacements, from_config
from .components.normalizer import DialectNormalizer
from .components.storage import bundled_languages, no_model_error
from .errors import DialnormError

Pipe = TypeVar("Pipe", bound=DialectPipe)
NORMALIZER = "dialect_normalizer"
_WORD_SETTINGS = {"keep": list, "keep_patterns": list, "replacements": dict}


def load_pipeline(
    lang: str | None,
    model: str | None,
    factory: str = NORMALIZER,
    settings: Mapping[str, Any] | None = None,
) -> Language:
    """settings: for the normalizer. Lists and dicts add to those of a saved pipeline."""
    if (lang is None) == (model is None):
        raise DialnormError("Give either --lang for a bundled model, or --model for your own.")
    plain = dict(settings or {})
    # In a config, a user's `$`, `@` and `.` would be syntax.
    words = {name: plain.pop(name) for name in _WORD_SETTINGS if name in plain}
    if model is None:
        if lang not in bundled_languages():
            raise no_model_error(str(lang))
        nlp = spacy.blank(str(lang))
        nlp.add_pipe(factory, config=plain)
    else:
        components = spacy.util.load_config(_config_path(model))["components"]
        names = [name for name, block in components.items() if block.get("factory") == NORMALIZER]
        overrides = {f"components.{name}.{key}": plain[key] for name in names for key in plain}
        nlp = spacy.load(model, config=overrides)
    for pipe in find_pipes(nlp, DialectNormalizer) if words else ():
        _add_controls(pipe, nlp.get_pipe_config(pipe.name), words)
    return nlp


def _add_controls(
    pipe: DialectNormalizer, saved: Mapping[str, Any], given: Mapping[str, Any]
) -> None:
    for name, kind in _WORD_SETTINGS.items():
        if not isinstance(given.get(name, kind()), kind):
            raise DialnormError(f"Give `{name}` as a {kind.__name__}.")
    keep = [*saved["keep"], *given.get("keep", ())]
    patterns = [*map(from_config, saved["keep_patterns"]), *given.get("keep_patterns", ())]
    replacements = configured_replacements(saved["replacements"]) | given.get("replacements", {})
    pipe.controls = Controls(keep, patterns, replacements)


def _config_path(model: str) -> Path:
    if spacy.util.is_package(model):
        found = sorted(spacy.util.get_package_path(model).glob("*/config.cfg"))
    else:
        found = list(Path(model).glob("config.cfg"))
    if not found:
        raise DialnormError(f"{model}: no pipeline here. Give the --output of `dialnorm train`.")
    return found[0]


def find_pipes(nlp: Language, kind: type[Pipe]) -> list[Pipe]:
    pipes = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, kind)]
    if not pipes:
        raise DialnormError("The pipeline has no dialect_normalizer. Add one, or use --lang.")
    return pipes
