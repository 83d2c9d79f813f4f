"""Lets existing taggers read normalized words, and brings their annotations back."""

from .normalized_words import NormalizedDoc, normalized_doc
from .parts import Part

__all__ = ["NormalizedDoc", "Part", "normalized_doc"]
