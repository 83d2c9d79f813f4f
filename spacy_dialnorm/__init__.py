"""Dialect identification and spelling normalization for spaCy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import normalize as normalize
    from .attributes.search import find_phrases as find_phrases
    from .components.identifier import DialectIdentifier as DialectIdentifier
    from .components.loading import register_extensions as register_extensions
    from .components.normalizer import DialectNormalizer as DialectNormalizer
    from .components.tagger import DialectTagger as DialectTagger
    from .corpus.docs import make_example as make_example
    from .errors import DialnormError as DialnormError

# spaCy imports this package in every program, so each name is imported at its first use.
_MODULES = {
    "DialectIdentifier": ".components.identifier",
    "DialectNormalizer": ".components.normalizer",
    "DialectTagger": ".components.tagger",
    "DialnormError": ".errors",
    "find_phrases": ".attributes.search",
    "make_example": ".corpus.docs",
    "normalize": ".api",
    "register_extensions": ".components.loading",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)
