"""Scores whatever `dialect_tagger` sets, by the measures of spaCy's own components."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.pipeline.dep_parser import parser_score
from spacy.pipeline.lemmatizer import lemmatizer_score
from spacy.pipeline.morphologizer import morphologizer_score
from spacy.pipeline.ner import ner_score
from spacy.pipeline.tagger import tagger_score
from spacy.training import Example

_SCORERS = (tagger_score, morphologizer_score, lemmatizer_score, parser_score, ner_score)


def score_tagger(examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
    """The scores of tags, morphology, lemmas, trees and entities. Settings are ignored."""
    examples = list(examples)
    return {name: value for scorer in _SCORERS for name, value in scorer(examples).items()}


def make_tagger_scorer() -> Callable:
    """The default scorer of `dialect_tagger`."""
    return score_tagger
