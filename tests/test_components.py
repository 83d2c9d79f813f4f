import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

from spacy_dialnorm import DialnormError

BEIRUT = "أنا بعطيك رقم تلفونو و عنوانو."
BEIRUT_CODA = "انا باعطيك رقم تلفونه وعنوانه."
CAIRO = "أنا مش عايز أروح النهارده."
MSA = "أعلنت الحكومة أنها ستواصل إجراء المفاوضات مع الأطراف الأخرى."


def norms(doc):
    return [(token._.norm, token._.norm_whitespace) for token in doc]


def test_split(bundled):
    doc = bundled("ar")("فيك تغيرلي مقعدي؟")
    assert doc._.dialect == "BEI"
    assert doc._.normalized == "فيك تغير لي مقعدي؟"
    assert [token._.norm for token in doc] == ["فيك", "تغير لي", "مقعدي", "؟"]
    assert all(0 < token._.norm_score <= 1 for token in doc)


def test_merge(bundled):
    doc = bundled("ar")(BEIRUT)
    assert (doc.text, doc._.normalized) == (BEIRUT, BEIRUT_CODA)
    assert norms(doc[4:6]) == [("و", ""), ("عنوانه", "")]
    assert doc[3:6]._.normalized == "تلفونه وعنوانه"
    assert doc[:2]._.normalized == "انا باعطيك"


@pytest.mark.parametrize(
    "lang, text, expected",
    [
        ("sv", "int vet ja", "inte vet jag"),
        ("sv", "Int vet ja, sa hon. INT VET JA!", "Inte vet jag, sa hon. INTE VET JAG!"),
        ("sv", "ja va me på teevlingar", "jag var med på tävlingar"),
        ("sv", "ja va såmmararbeetare tå", "jag var sommararbetare då"),
        ("de", "Das isch nöd so guet gsi.", "Das ist nicht so gut gewesen."),
        ("de", "Mir gönd i d'Stadt.", "Wir gehen in die Stadt."),
        ("de", "Mir gönd z.B. i d´Stadt.", "Wir gehen z.B. in die Stadt."),
        ("nb", "Ka ska æ gjør? Æ e ikkje heime.", "Hva skal jeg gjøre? Jeg er ikke hjemme."),
    ],
)
def test_case_punctuation_and_unicode_forms(bundled, lang, text, expected):
    for form in ("NFC", "NFD"):
        assert bundled(lang)(unicodedata.normalize(form, text))._.normalized == expected


@pytest.mark.parametrize(
    "lang, text, dialect",
    [
        ("ar", MSA, "MSA"),
        ("sv", "Regeringen har beslutat att höja skatten på bensin.", "standard"),
        ("de", "Die Regierung hat gestern ein neues Gesetz beschlossen.", "standard"),
        ("nb", "Regjeringen har besluttet å øke avgiften på bensin.", "standard"),
        *(
            (lang, "I do not know what he is doing there.", None)
            for lang in ("ar", "sv", "de", "nb")
        ),
        ("ar", "من نمی‌دانم که او آنجا چه کار می‌کند.", None),
        *(("ar", text, None) for text in ("", " \n", "12 ?", "😀")),
    ],
)
def test_standard_and_foreign_text_is_left_alone(bundled, lang, text, dialect):
    doc = bundled(lang)(text)
    assert (doc._.dialect, doc._.normalized) == (dialect, text)


def test_search_key_is_the_same_in_standard_and_dialect(bundled):
    docs = bundled("ar").pipe([CAIRO, "أنا لا أستطيع أن أذهب إلى المدرسة اليوم."])
    assert [(doc[0]._.norm, doc[0].norm_) for doc in docs] == [("انا", "انا"), ("أنا", "انا")]
    assert bundled("ar").vocab["تلفونو"].norm_ == "تلفونو"


@pytest.mark.parametrize("sentencizer", [False, True])
def test_each_sentence_has_its_own_dialect(sentencizer):
    nlp = spacy.blank("ar")
    if sentencizer:
        nlp.add_pipe("sentencizer")
    nlp.add_pipe("dialect_identifier")
    nlp.add_pipe("dialect_normalizer")
    doc = nlp(f"{BEIRUT} {MSA} {CAIRO}")
    assert [doc[i : i + 1]._.dialect for i in (0, 9, -2)] == ["BEI", "MSA", "CAI"]
    assert doc._.normalized.startswith(f"{BEIRUT_CODA} {MSA} انا مش")
    assert set(doc._.dialect_scores) == {"BEI", "CAI", "DOH", "RAB", "TUN", "MSA"}
    assert sum(doc._.dialect_scores.values()) == pytest.approx(1)


def test_a_given_dialect_is_used(bundled):
    nlp = bundled("ar")
    doc = nlp(BEIRUT)
    doc._.dialect = "MSA"
    assert nlp(doc)._.normalized == BEIRUT
    doc[:]._.dialect = "bei"
    assert nlp(doc)._.normalized == BEIRUT_CODA
    doc[:]._.dialect = "Klingon"
    with pytest.raises(DialnormError, match="Klingon.*BEI, CAI"):
        nlp(doc)


@pytest.mark.parametrize(
    "span",
    ["#أنا_تلفونو", "@أنا", "https://example.org/أنا", "[أنا تلفونو]", "Hello", "٣٫٥", "\n\n"],
)
def test_protected_text_passes_through(bundled, span):
    doc = bundled("ar")(f"بدي رقم تلفونو و {span} عنوانو")
    assert f"تلفونه و {span} " in doc._.normalized


def test_keep_option():
    nlp = spacy.blank("ar")
    nlp.add_pipe("dialect_normalizer", config={"keep": ["تلفونو"]})
    assert nlp(BEIRUT)._.normalized == BEIRUT_CODA.replace("تلفونه", "تلفونو")


PARTS = [*BEIRUT.split(), *CAIRO.split(), *" \n\t،.#@x1😀\u064b\x01\x02", "  ", "ب" * 70]


@given(st.lists(st.sampled_from(PARTS + [" "] * 15), max_size=20).map("".join))
def test_any_text_and_any_tokenizer(bundled, text):
    nlp = bundled("ar")
    doc = nlp(text)
    assert doc.text == text
    assert doc._.normalized == "".join(norm + space for norm, space in norms(doc))
    assert doc._.normalized.count("\n") == text.count("\n")
    by_character = nlp(Doc(nlp.vocab, list(text), [False] * len(text)))
    assert by_character._.normalized == doc._.normalized


def test_batches_give_the_same_as_single_docs(bundled):
    texts = [BEIRUT, "", MSA, CAIRO, f"{CAIRO}\n{BEIRUT}", "ك"]
    fresh = spacy.blank("ar")
    fresh.add_pipe("dialect_normalizer")
    for batched, single in zip(fresh.pipe(texts), map(bundled("ar"), texts), strict=True):
        assert (norms(batched), batched._.dialect) == (norms(single), single._.dialect)
        scores = [[token._.norm_score for token in doc] for doc in (batched, single)]
        assert scores[0] == pytest.approx(scores[1], abs=1e-4)


def test_threads_share_a_pipeline(bundled):
    texts = [f"{BEIRUT} {first}{second}لو" for first in "بتنيم" for second in "سشصطعفقك"]
    fresh = spacy.blank("ar")
    fresh.add_pipe("dialect_normalizer")
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(norms, pool.map(fresh, texts)))
    assert found == [norms(doc) for doc in bundled("ar").pipe(texts)]


def test_annotations_survive_doc_operations(bundled):
    nlp = bundled("ar")
    doc = nlp(BEIRUT)
    stored = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    (copy,) = DocBin().from_bytes(stored).get_docs(nlp.vocab)
    assert (norms(copy), copy._.dialect) == (norms(doc), "BEI")
    part = doc[3:].as_doc(copy_user_data=True)
    assert (part._.normalized, part._.dialect) == ("تلفونه وعنوانه.", "BEI")
    with pytest.warns(UserWarning, match="W101"):
        joined = Doc.from_docs([nlp(MSA), doc])
    assert joined._.normalized == f"{MSA} {BEIRUT_CODA}"
    assert joined[-3:]._.dialect == "BEI"


def test_norms_follow_retokenization(bundled):
    doc = bundled("ar")(BEIRUT)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
        retokenizer.split(doc[3], ["تلفون", "و"], heads=[doc[2], doc[2]])
    assert [token._.norm for token in doc[:4]] == ["انا باعطيك", "رقم", "تلفون", "ه"]
    assert doc._.normalized == BEIRUT_CODA
    doc[0]._.norm = "خذ"
    assert doc._.normalized == "خذ رقم تلفونه وعنوانه."


@pytest.mark.parametrize("factory", ["dialect_normalizer", "dialect_identifier"])
def test_a_language_with_no_model(factory):
    nlp = spacy.blank("fi")
    nlp.add_pipe(factory)
    with pytest.raises(DialnormError, match="'fi'.*ar, de, nb, sv.*dialnorm train"):
        nlp("mie en tiiä")
