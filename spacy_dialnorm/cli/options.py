"""Options that several commands share, and the pipelines that they name."""

from pathlib import Path
from typing import Annotated, TypeVar

import spacy
from spacy.language import Language
from typer import Option

from ..components.base import DialectPipe
from ..components.storage import bundled_languages, no_model_error
from ..errors import DialnormError

Pipe = TypeVar("Pipe", bound=DialectPipe)

Lang = Annotated[str | None, Option("--lang", "-l", help="Language of a bundled model.")]
Model = Annotated[str | None, Option("--model", "-m", help="Folder or package of a pipeline.")]
Target = Annotated[
    Path | None, Option(help="The normalized text, if the corpus is two parallel files.")
]
SourceColumn = Annotated[str | None, Option(help="Name or number of the dialect text's column.")]
TargetColumn = Annotated[str | None, Option(help="Name or number of the normalization's column.")]
DialectColumn = Annotated[str | None, Option(help="Name or number of the dialect label's column.")]


def blank(lang: str) -> Language:
    try:
        return spacy.blank(lang)
    except ImportError as error:
        raise DialnormError(
            f"spaCy cannot tokenize the language '{lang}'. Use --lang xx, which suits any."
        ) from error


def load_pipeline(lang: str | None, model: str | None, factory: str) -> Language:
    if (lang is None) == (model is None):
        raise DialnormError("Give either --lang for a bundled model, or --model for your own.")
    if model is None:
        if lang not in bundled_languages():
            raise no_model_error(str(lang))
        nlp = spacy.blank(str(lang))
        nlp.add_pipe(factory)
        return nlp
    if not (Path(model, "config.cfg").exists() or spacy.util.is_package(model)):
        raise DialnormError(f"{model}: no pipeline here. Give the --output of `dialnorm train`.")
    return spacy.load(model)


def find_pipes(nlp: Language, kind: type[Pipe]) -> list[Pipe]:
    pipes = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, kind)]
    if not pipes:
        raise DialnormError("The pipeline has no dialect_normalizer. Add one, or use --lang.")
    return pipes
