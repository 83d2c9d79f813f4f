"""What `dialect_tagger` knows of each language.

A language may have `data/LANG.json`, with the fields of its `Conventions`, and `data/LANG.txt.gz`,
with the usual written forms of its words.
"""

import gzip
from functools import cache
from pathlib import Path

import srsly

from .arabic.affixes import PROCLITICS
from .conventions import Conventions
from .german import GermanConventions

DATA = Path(__file__).with_name("data")
# The POS and lemma of the words that normalization may join to the next one.
CLITICS = {"ar": PROCLITICS}
_CLASSES = {"de": GermanConventions}


@cache
def conventions_of(lang: str) -> Conventions | None:
    """The conventions of a language's standard, if it has any."""
    settings, forms = DATA / f"{lang}.json", DATA / f"{lang}.txt.gz"
    if not settings.exists():
        return None
    words = gzip.decompress(forms.read_bytes()).decode().split() if forms.exists() else []
    fields = dict(srsly.read_json(settings))  # type: ignore[arg-type]
    return _CLASSES.get(lang, Conventions)(**fields, forms=words)
