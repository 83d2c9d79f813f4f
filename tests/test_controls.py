import pickle

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_dialnorm import DialnormError

from .test_components import BEIRUT, BEIRUT_CODA, MSA


def pipeline(lang="ar", **config):
    nlp = spacy.blank(lang)
    nlp.add_pipe("dialect_normalizer", config=config)
    return nlp


def test_a_forced_dialect_yields_to_the_docs_own():
    nlp = pipeline(dialect="msa")
    doc = nlp(BEIRUT)
    assert (doc._.dialect, doc._.normalized) == ("MSA", BEIRUT)
    doc._.dialect = "BEI"
    assert nlp(doc)._.normalized == BEIRUT_CODA
    assert nlp("")._.dialect is None


def test_a_forced_dialect_outranks_an_identifier():
    nlp = pipeline(dialect="TUN")
    nlp.add_pipe("dialect_identifier", first=True)
    assert nlp(BEIRUT)._.dialect == "TUN"


@pytest.mark.parametrize("identifier", [False, True])
def test_standard_text_can_take_the_next_best_dialect(identifier):
    nlp = pipeline(keep_standard=False)
    if identifier:
        nlp.add_pipe("dialect_identifier", first=True)
    assert nlp(MSA)._.normalized.startswith("اعلنت")


def test_protected_spans_and_patterns(bundled):
    expected = "انا باعطيك رقم تلفونو و عنوانه."
    doc = bundled("ar").make_doc(BEIRUT)
    doc[3:5]._.keep_spelling = True
    assert bundled("ar")(doc)._.normalized == expected
    assert [doc[2:4]._.keep_spelling, doc[3]._.keep_spelling] == [False, True]
    assert pipeline(keep_patterns=["فونو و", "x*"])(BEIRUT)._.normalized == expected


def test_replacements_take_the_case_of_the_text(tmp_path):
    own = {"INT": "ej", "vet ja": "känner jag till", "öh": "", "hesa": "Helsingfors"}
    pipeline("sv", replacements=own).to_disk(tmp_path)
    nlp = pickle.loads(pickle.dumps(spacy.load(tmp_path)))
    doc = nlp("Int vet ja öh va he va i hesa")
    assert doc._.normalized.startswith("Ej känner jag till va")
    assert doc[-1]._.norm == "Helsingfors"
    assert (doc[0].norm_, doc[0]._.norm_score) == ("ej", 1)


def test_config_syntax_in_settings_survives_saving(tmp_path):
    nlp = pipeline("sv", keep_patterns=[r"\$ \w+", "ja$"], replacements=[["hu:s", "hus$"]])
    for _ in range(2):
        assert nlp("he va int hu:s $ int vet ja")._.normalized == "det var inte hus$ $ int vet ja"
        nlp.to_disk(tmp_path)
        nlp = spacy.load(tmp_path)


def test_a_least_score_takes_back_words_and_merges(bundled):
    scores = [token._.norm_score for token in bundled("ar")(BEIRUT)]
    assert pipeline(min_score=1.0)(BEIRUT)._.normalized == BEIRUT
    assert pipeline(min_score=min(scores) - 0.001)(BEIRUT)._.normalized == BEIRUT_CODA


def test_alternatives(bundled):
    nlp = pipeline("sv", alternatives=3)
    stored = DocBin(store_user_data=True, docs=[nlp("Va va he för teevlingar")]).to_bytes()
    (doc,) = DocBin().from_bytes(stored).get_docs(nlp.vocab)
    for token in doc:
        assert token._.norm_alternatives[0] == (token._.norm, pytest.approx(token._.norm_score))
        assert sum(score for _, score in token._.norm_alternatives) <= 1.0001
    assert {"Var", "Vad"} <= {norm for norm, _ in doc[0]._.norm_alternatives}
    assert len(bundled("sv")(doc)[0]._.norm_alternatives) == 1


@pytest.mark.parametrize(
    "config, message",
    [
        ({"keep_patterns": ["(a"]}, "no regular expression"),
        ({"replacements": {"#tag": "x"}}, "cannot be replaced"),
        ({"replacements": {"hu:s": "hus"}}, "list of pairs"),
        ({"min_score": 90}, "from 0 to 1"),
        ({"alternatives": -1}, "0 or more"),
        ({"dialect": "Klingon"}, "Klingon.*BEI"),
    ],
)
def test_bad_settings(config, message):
    with pytest.raises(DialnormError, match=message):
        pipeline(**config)(BEIRUT)


def test_a_kept_phrase_protects_only_itself():
    nlp = pipeline(
        "sv", use_dialect=False, keep=["Int vet", "Route 66,"], replacements={"int": "ej"}
    )
    assert nlp("int vet, int nu")._.normalized.startswith("int vet, ej ")
    nlp.get_pipe("dialect_normalizer").replacements = {"route": "väg"}
    assert nlp("Route 66 route")._.normalized == "Route 66 väg"


@pytest.mark.parametrize(
    "settings, expected",
    [
        ({"keep": ["Stadt"]}, "die Stadt"),
        ({"replacements": {"stadt": "City"}}, "die City"),
        ({"replacements": {"d'Stadt": "daheim"}}, "daheim"),
        ({"keep": ["d'Stadt"]}, "d'Stadt"),
    ],
)
def test_a_settled_word_is_not_glued_to_an_elision(settings, expected):
    normalized = pipeline("de", use_dialect=False, **settings)("Mir gönd i d'Stadt.")._.normalized
    assert normalized.endswith(f" {expected}.")
