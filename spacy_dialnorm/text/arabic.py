"""The plain form of Arabic words, whatever keyboard, font or mood they were typed with,
the regions of its dialects, and the headers of Arabic tables."""

import re
import unicodedata
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import groupby, product

# Persian and Urdu letter forms, each with the Arabic one.
LETTER_FORMS = dict(zip("یےکڪھہەۃٱ", "ييككهههةا"))
# Vowel signs and the stretching stroke are dropped.
VARIANTS = LETTER_FORMS | dict.fromkeys(map(chr, [0x0640, *range(0x064B, 0x0660), 0x0670]), "")
_VARIANT = re.compile(f"[{''.join(VARIANTS)}]")
_PRESENTATION_FORM = re.compile("[\ufb50-\ufdf9\ufe80-\ufefc]+")
STRETCH = re.compile(r"([\u0621-\u064a])\1\1+")
# Where a letter is more often double than single: الله, للبيت, ممكن.
_DOUBLE = re.compile(r"(?:^[وفبي]?ا|^[وف]?)ل{3,}[^ل]|^م{3,}[^م]")
_ANY = re.compile("|".join(p.pattern for p in (STRETCH, _VARIANT, _PRESENTATION_FORM)))
_ARABIC = re.compile("[\u0600-\u06ff\ufb50-\ufefc]")
_REPEAT = re.compile(r"([\u0621-\u064a])\1+")
_MOST_STRETCHES = 3
# A word has three equal consonants in a row if it is this common beside its shorter form.
_TRIPLE = re.compile(r"..([^اويهخ])\1\1(?!\1)")
_LEAST_TRIPLE_SHARE = 0.05

# MADAR's cities by CAMeL Tools' regions.
_CITIES = {
    "Levant": "BEI ALE AMM DAM JER SAL",
    "Nile Basin": "CAI ALX ASW KHA",
    "Gulf": "DOH BAG BAS JED MOS MUS RIY SAN",
    "Maghreb": "RAB ALG BEN FES SFX TRI TUN",
    "Modern Standard Arabic": "MSA",
}
REGIONS = {city: region for region, cities in _CITIES.items() for city in cities.split()}

# MADAR CODA is quoted like a spreadsheet, but its published scores count the marks as text.
MADAR_HEADER = "sentID.BTEC\t"
# Usual names for a column of text, and for one in the conventional orthography.
TEXT_NAMES = ["النص", "نص", "التغريدة", "تغريدة"]
TARGET_NAMES = ["coda"]
LAUGHTER = r"و?[هخ]{3,}+\w{0,3}\b"
QUOTATION = r"[﴾﴿][^﴾﴿\n]{1,3000}[﴾﴿]"
_VOWEL_SIGN = re.compile("[\u064b-\u0652\u0670\u06d6-\u06ed]")
_QURANIC_SIGN = re.compile("[ٱ\u06d6-\u06ed]")
_SHORTEST_QUOTATION = 3


def plain_arabic(word: str, kept: Container[str] = (), geminates: Container[str] = ()) -> str:
    """A composed word without its decorations.

    kept: the variants that belong to the spelling, and stay.
    geminates: words with a repeated letter, to which a stretched word may shorten.
    """
    if not (_ARABIC.search(word) and _ANY.search(word)):
        return word
    word = _PRESENTATION_FORM.sub(lambda form: unicodedata.normalize("NFKC", form[0]), word)
    word = _VARIANT.sub(lambda found: found[0] if found[0] in kept else VARIANTS[found[0]], word)
    if geminates and (known := _as_geminate(word, geminates)):
        return known
    double = _DOUBLE.match(word)
    end = double.end() - 1 if double else 0
    return STRETCH.sub(lambda run: run[1] * (2 if run.end() == end else 1), word)


def _as_geminate(word: str, geminates: Container[str]) -> str | None:
    parts = STRETCH.split(word)
    if len(parts) > 2 * _MOST_STRETCHES + 1:
        return None
    choices = [(part * 2, part) if index % 2 else (part,) for index, part in enumerate(parts)]
    return next(filter(geminates.__contains__, [word, *map("".join, product(*choices))]), None)


def find_geminates(counts: Mapping[str, float]) -> Iterator[str]:
    """The words of a list whose repeated letters are spelling, and not emphasis."""
    for word in filter(_REPEAT.search, counts):
        if STRETCH.search(word):
            shorter = (counts.get(STRETCH.sub(run, word), 0) for run in (r"\1", r"\1\1"))
            if _TRIPLE.search(word) and counts[word] > _LEAST_TRIPLE_SHARE * max(shorter) > 0:
                yield word
        elif counts[word] > counts.get(_REPEAT.sub(r"\1", word), 0):
            yield word
            if word.endswith("تت"):
                # The feminine of a verb such as تشتت.
                yield word + "ت"


def vowelled_quotations(text: str, segments: Sequence[str]) -> list[int]:
    """The segments in runs of fully vowelled words, if these have Quranic signs or stand out
    from unvowelled text."""
    if text.isascii() or len(_VOWEL_SIGN.findall(text)) < _SHORTEST_QUOTATION:
        return []
    words = [index for index, word in enumerate(segments) if word[0].isalpha()]
    signs = {index: len(_VOWEL_SIGN.findall(segments[index])) for index in words}
    stands_out = 2 * sum(not count for count in signs.values()) > _SHORTEST_QUOTATION
    quoted = []
    for is_full, group in groupby(words, lambda index: 3 * signs[index] >= len(segments[index])):
        run = list(group)
        is_quranic = any(_QURANIC_SIGN.search(segments[index]) for index in run)
        if is_full and (is_quranic or stands_out and len(run) >= _SHORTEST_QUOTATION):
            quoted += run
    return quoted


def plain_alefs(text: str) -> str:
    return text.replace("أ", "ا").replace("إ", "ا").replace("آ", "ا").replace("ٱ", "ا")
