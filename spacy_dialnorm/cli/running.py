"""Runs a normalizer for the commands that look at its docs."""

from collections.abc import Sequence
from typing import Any

from spacy.language import Language

from ..components.normalizer import DialectNormalizer
from ..files.records import Record
from ..streams.annotator import Describe
from . import options
from .workers import Workers


def load_normalizer(lang: str | None, model: str | None, **settings: Any) -> Language:
    nlp = options.load_pipeline(lang, model, "dialect_normalizer", settings)
    options.find_pipes(nlp, DialectNormalizer)
    return nlp


class Runner:
    """dialect: for records that have none."""

    def __init__(self, nlp: Language, dialect: str | None) -> None:
        self._workers = Workers(nlp, lambda: nlp, 1, dialect)

    def __call__(self, records: Sequence[Record], describe: Describe) -> Any:
        """What `describe` makes of the records' docs, which do not outlive it."""
        [(_, result)] = self._workers.annotate([list(records)], describe, tokenize=False)
        return result
