"""Dialect identification and spelling normalization for spaCy."""

from .components.identifier import DialectIdentifier
from .components.normalizer import DialectNormalizer
from .components.tagger import DialectTagger
from .corpus.docs import make_example
from .errors import DialnormError
from .plain import normalize

__all__ = [
    "DialectIdentifier",
    "DialectNormalizer",
    "DialectTagger",
    "DialnormError",
    "make_example",
    "normalize",
]
