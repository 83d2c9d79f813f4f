"""Opens a bundled model or a saved pipeline, with the user's settings."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import spacy
from spacy.language import Language

from .components.base import DialectPipe
from .components.storage import bundled_languages, no_model_error
from .errors import DialnormError

Pipe = TypeVar("Pipe", bound=DialectPipe)
NORMALIZER = "dialect_normalizer"


def load_pipeline(
    lang: str | None,
    model: str | None,
    factory: str = NORMALIZER,
    settings: Mapping[str, Any] | None = None,
) -> Language:
    """settings: for the normalizer. Lists and dicts add to those of a saved pipeline."""
    if (lang is None) == (model is None):
        raise DialnormError("Give either --lang for a bundled model, or --model for your own.")
    if model is None:
        if lang not in bundled_languages():
            raise no_model_error(str(lang))
        nlp = spacy.blank(str(lang))
        nlp.add_pipe(factory, config=dict(settings or {}))
        return nlp
    config = spacy.util.load_config(_config_path(model))
    overrides = {
        name: {key: _added(block.get(key), value) for key, value in settings.items()}
        for name, block in config["components"].items()
        if settings and block.get("factory") == NORMALIZER
    }
    return spacy.load(model, config={"components": overrides} if overrides else {})


def _config_path(model: str) -> Path:
    if spacy.util.is_package(model):
        found = sorted(spacy.util.get_package_path(model).glob("*/config.cfg"))
    else:
        found = list(Path(model).glob("config.cfg"))
    if not found:
        raise DialnormError(f"{model}: no pipeline here. Give the --output of `dialnorm train`.")
    return found[0]


def _added(saved: Any, given: Any) -> Any:
    if isinstance(saved, list):
        return [*saved, *given]
    return {**saved, **given} if isinstance(saved, dict) else given


def find_pipes(nlp: Language, kind: type[Pipe]) -> list[Pipe]:
    pipes = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, kind)]
    if not pipes:
        raise DialnormError("The pipeline has no dialect_normalizer. Add one, or use --lang.")
    return pipes
