"""The plain form of Arabic words, whatever keyboard, font or mood they were typed with."""

import re
import unicodedata
from collections.abc import Container

# Persian and Urdu letter forms, each with the Arabic one.
LETTER_FORMS = dict(zip("یےکڪھہەۃٱ", "ييككهههةا"))
# Vowel signs and the stretching stroke are dropped.
VARIANTS = LETTER_FORMS | dict.fromkeys(map(chr, [0x0640, *range(0x064B, 0x0660), 0x0670]), "")
_VARIANT = re.compile(f"[{''.join(VARIANTS)}]")
_PRESENTATION_FORM = re.compile("[\ufb50-\ufdf9\ufe80-\ufefc]+")
_STRETCH = re.compile(r"([\u0621-\u064a])\1\1+")
# Where a letter is more often double than single: الله, للبيت, ممكن.
_DOUBLE = re.compile(r"(?:^[وفبي]?ا|^[وف]?)ل{3,}[^ل]|^م{3,}[^م]")
_ANY = re.compile("|".join(p.pattern for p in (_STRETCH, _VARIANT, _PRESENTATION_FORM)))


def plain_arabic(word: str, kept: Container[str] = ()) -> str:
    """`word` must be composed. The variants in `kept` belong to the spelling, and stay."""
    if not _ANY.search(word):
        return word
    word = _PRESENTATION_FORM.sub(lambda form: unicodedata.normalize("NFKC", form[0]), word)
    word = _VARIANT.sub(lambda found: found[0] if found[0] in kept else VARIANTS[found[0]], word)
    double = _DOUBLE.match(word)
    end = double.end() - 1 if double else 0
    return _STRETCH.sub(lambda run: run[1] * (2 if run.end() == end else 1), word)


def plain_alefs(text: str) -> str:
    return text.replace("أ", "ا").replace("إ", "ا").replace("آ", "ا").replace("ٱ", "ا")
