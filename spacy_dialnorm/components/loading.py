"""Opens spaCy pipelines with a user's settings, and runs them on strings."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ..attributes.norms import Tokens, read_norms
from ..core.model import DialectModel
from ..core.storage import bundled_language
from ..core.texts import Result
from ..errors import DialnormError
from ..tagging.parts import register_parts
from .base import DialectPipe
from .normalizer import DialectNormalizer

Pipe = TypeVar("Pipe", bound=DialectPipe)
NORMALIZER = "dialect_normalizer"


def register_extensions() -> None:
    """Register the `._.` attributes, for a program that reads saved docs and has no component."""
    register_parts()


def load_pipeline(
    lang: str | None,
    model: str | None,
    factory: str = NORMALIZER,
    settings: Mapping[str, Any] | None = None,
) -> Language:
    """A pipeline with a bundled model, or a saved one.

    lang, model: a language, or else the folder or package of a pipeline.
    factory: the component to make for a language.
    settings: for the normalizer. Lists and dicts add to those of a saved pipeline.
    """
    if (lang is None) == (model is None):
        raise DialnormError("Give either --lang for a bundled model, or --model for your own.")
    settings = dict(settings or {})
    if model is None:
        nlp = spacy.blank(bundled_language(str(lang)))
        blocks: dict[str, Any] = {
            name: settings.pop(name) for name in ("engine", "scorer") if name in settings
        }
        nlp.add_pipe(factory, config=blocks)
    elif spacy.util.is_package(model) or Path(model, "config.cfg").is_file():
        nlp = spacy.load(model)
    else:
        raise DialnormError(f"{model}: no pipeline here. Give the --output of `dialnorm train`.")
    for pipe in find_pipes(nlp, DialectNormalizer) if settings else ():
        pipe.core.configure(settings, add=True)
    return nlp


def find_pipes(nlp: Language, kind: type[Pipe]) -> list[Pipe]:
    """The pipeline's components of a class. Raises if there are none."""
    pipes = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, kind)]
    if not pipes:
        raise DialnormError("The pipeline has no dialect_normalizer. Add one, or use --lang.")
    return pipes


class PipelineModel:
    """Gives the core's results for a pipeline that needs docs. Its pieces are those of tokens."""

    def __init__(self, nlp: Language) -> None:
        self.nlp, self.max_length = nlp, nlp.max_length
        pipes = find_pipes(nlp, DialectPipe)
        self.labels = tuple({label: None for pipe in pipes for label in pipe.labels})
        # A vocabulary has one memory zone at a time.
        self._lock = Lock()

    def __call__(
        self, texts: Iterable[str], dialects: Iterable[str | None] | None = None
    ) -> list[Result]:
        """A result for each text. `dialects` has the dialect of each, or None to identify it."""
        # The vocabulary would otherwise grow with the input.
        with self._lock, self.nlp.memory_zone():
            docs = list(map(self.nlp.make_doc, texts))
            for doc, dialect in zip(docs, dialects or ()):
                if dialect and doc.text.strip():
                    doc._.dialect = dialect
            return list(map(read_result, self.nlp.pipe(docs)))


def read_result(doc: Doc) -> Result:
    """A doc's annotations as plain values, with a piece for each token."""
    tokens, found = Tokens(doc), doc._
    result = Result(tokens.text, found.dialect, found.dialect_region, found.dialect_scores)
    result.starts, (result.pieces, result.scores) = tokens.starts, read_norms(tokens)
    result.alternatives = {token.i: token._.norm_alternatives for token in doc}
    return result


def model_of(nlp: Language) -> DialectModel | PipelineModel:
    """What runs a pipeline on strings: the core itself, if the pipeline is only that."""
    core = find_pipes(nlp, DialectPipe)[0].core
    return core if len(nlp.pipeline) == 1 and not core.encoder else PipelineModel(nlp)
