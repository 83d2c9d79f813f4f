"""The `._.` attributes.

Values lie in `doc.user_data` under spaCy's own keys for extensions, so `DocBin`, `Doc.from_docs`
and `Span.as_doc` carry them. They are written in bulk, which is several times faster than going
through `token._`. No getter or setter is a lambda: spaCy pickles them for spawned workers.
"""

from . import dialects, norms
from .keys import add_extensions


def register() -> None:
    """Register the attributes of the identifier and the normalizer, unless they are there."""
    add_extensions([*dialects.EXTENSIONS, *norms.EXTENSIONS])
