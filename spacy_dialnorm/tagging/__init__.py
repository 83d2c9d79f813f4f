"""Lets existing taggers read normalized words, and brings their annotations back."""

from .parts import Part
from .words import NormalizedDoc, normalized_doc

__all__ = ["NormalizedDoc", "Part", "normalized_doc"]
