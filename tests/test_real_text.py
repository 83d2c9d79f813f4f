import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_dialnorm.text.arabic import plain_arabic

from .test_components import BEIRUT, BEIRUT_CODA, CAIRO, MSA

PLAIN = "فيك تغيرلي مقعدي؟ بدي رقم تلفونو و عنوانو، لا تنسى."
ISOLATED = {unicodedata.normalize("NFKC", chr(c)): chr(c) for c in range(0xFEF4, 0xFE7F, -1)}
DECORATIONS = {
    "diacritics": lambda text: text.replace("ي", "يِ").replace("ق", "قَّ"),
    "tatweel": lambda text: text.replace("ف", "فـــ"),
    "presentation": lambda text: "".join(ISOLATED.get(c, c) for c in text.replace("لا", "ﻻ")),
    "persian": lambda text: text.replace("ي", "ی").replace("ك", "ک"),
    "direction": lambda text: "\u202b" + text.replace(" ", "\u200f \u200f") + "\u202c",
    "direction inside": lambda text: "\u200e".join(text),
    "stretched": lambda text: text.replace("ي", "ييييي").replace("نو", "نوووو"),
}


@pytest.mark.parametrize("name", DECORATIONS)
def test_decorated_arabic_is_normalized_as_plain(bundled, name):
    text = DECORATIONS[name](PLAIN)
    plain, doc = bundled("ar").pipe([PLAIN, text])
    assert doc.text == text != PLAIN
    assert (doc._.dialect, doc._.normalized) == (plain._.dialect, plain._.normalized)


@pytest.mark.parametrize("name", DECORATIONS)
def test_decorated_standard_arabic_is_left_alone(bundled, name):
    text = DECORATIONS[name](MSA)
    assert bundled("ar")(text)._.normalized == text


@given(st.lists(st.sampled_from([*PLAIN.split(), "#وسم", "\n", " ", " ", " ", "\u200f"])))
def test_direction_marks_change_nothing_else(bundled, parts):
    text = "".join(parts)
    marked, plain = bundled("ar").pipe([text, text.replace("\u200f", "")])
    assert marked._.normalized.replace("\u200f", "") == plain._.normalized


def test_a_stretch_leaves_a_usual_double_letter():
    words = ["والللله", "ممممكن", "حللللو", "كتييير", "قالللل"]
    assert [plain_arabic(word) for word in words] == ["والله", "ممكن", "حلو", "كتير", "قال"]


def test_a_vocalized_word_has_the_plain_key(bundled):
    assert bundled("ar")(MSA.replace("الحكومة", "الْحُكُومَةُ"))[1].norm_ == "الحكومة"


def test_a_tweet_with_code_switching(bundled):
    tweet = "RT @user_1: بدي رقم تلفونو please 😂😂 #لبنان https://t.co/Ab1"
    assert bundled("ar")(tweet)._.normalized == tweet.replace("تلفونو", "تلفونه")


def test_a_dialect_on_each_line(bundled):
    doc = bundled("ar")("\n".join([BEIRUT[:-1], MSA[:-1], CAIRO[:-1]]))
    assert doc._.normalized.split("\n")[:2] == [BEIRUT_CODA[:-1], MSA[:-1]]
    assert doc[-2:]._.dialect == "CAI"


@pytest.mark.parametrize("unit", ["ب", "بت", "a"])
def test_a_huge_token_passes_through(bundled, unit):
    token = unit * 100_000
    assert bundled("ar")(f"{token} {BEIRUT}")._.normalized == f"{token} {BEIRUT_CODA}"


def test_a_doc_of_the_greatest_length(bundled):
    nlp = bundled("ar")
    count = nlp.max_length // (len(BEIRUT) + 1)
    assert nlp(f"{BEIRUT} " * count)._.normalized == f"{BEIRUT_CODA} " * count


@pytest.mark.parametrize("gap", ["\xa0", "  ", " \u2009", "\xa0 "])
@pytest.mark.parametrize(
    "lang, text", [("sv", "Int vet ja, däm e tär."), ("ar", PLAIN), ("ar", MSA)]
)
def test_any_space_between_words_stays_and_changes_nothing(bundled, gap, lang, text):
    plain, doc = bundled(lang).pipe([text, text.replace(" ", gap)])
    assert doc._.normalized.replace(gap, " ") == plain._.normalized
    assert doc._.normalized.count(gap) >= text.count(" ") - 1
    assert [t._.norm for t in doc if not t.is_space] == [t._.norm for t in plain]
