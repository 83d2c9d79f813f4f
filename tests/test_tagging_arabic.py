"""The bundled Arabic tagger, and its training."""

import pickle

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_dialnorm import DialnormError
from spacy_dialnorm.components.tagger import DialectTagger
from spacy_dialnorm.tagging.arabic.affixes import splits
from spacy_dialnorm.tagging.inner_pipeline import bundled_tagger

from .test_tagging import with_norms

TEXT = "الولاد بيلعبوا بالحديقة الكبيرة ."
EXPECTED = [("NOUN", "ولد"), ("VERB", "لعب"), ("NOUN", "حديقة"), ("ADJ", "كبير"), ("PUNCT", ".")]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("ar")
    nlp.add_pipe("dialect_normalizer")
    nlp.add_pipe("dialect_tagger")
    return nlp


@pytest.fixture(scope="module")
def alone(nlp):
    return nlp.get_pipe("dialect_tagger").tagger


def labels(doc):
    return [(token.pos_, token.lemma_) for token in doc]


def test_arabic_is_tagged_with_no_other_pipeline(nlp):
    assert labels(nlp(TEXT)) == EXPECTED
    assert labels(nlp("أعلنت الحكومة قرارات جديدة")) == [
        ("VERB", "اعلن"),
        ("NOUN", "حكومة"),
        ("NOUN", "قرار"),
        ("ADJ", "جديد"),
    ]


def test_the_tagger_is_small_and_has_a_card():
    files = [path for path in bundled_tagger("ar").rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) <= 8_000_000
    assert "CC BY-SA" in (bundled_tagger("ar") / "README.md").read_text("utf-8")


def test_dialect_words_are_not_replaced_for_it(alone):
    doc = with_norms("انا", "مش", "هون", vocab=spacy.blank("ar").vocab)
    assert labels(DialectTagger(doc.vocab, alone)(doc)) == [
        ("PRON", "انا"),
        ("PART", "مش"),
        ("ADV", "هون"),
    ]


def test_a_clitic_that_was_written_apart_keeps_its_own_tag(alone):
    doc = with_norms("و>و+", "رحت", "ع>ع+", "البيت", vocab=spacy.blank("ar").vocab)
    expected = [("CCONJ", "و"), ("VERB", "راح"), ("ADP", "على"), ("NOUN", "بيت")]
    assert labels(DialectTagger(doc.vocab, alone)(doc)) == labels(alone(doc.text)) == expected


def test_decorations_and_other_lines_change_nothing(alone):
    decorated = "الولاد بيلعبووووا بالحَديقةِ الکبـــيرة ."
    assert labels(alone(f"شو\n{decorated}\n"))[2:] == [*EXPECTED, ("SPACE", "\n")]


def test_what_is_no_arabic_word_is_tagged_by_its_kind(alone):
    doc = alone(Doc(alone.vocab, ["٢٥", "3.5", "؟!", "😍", "ok", " ", "ب" * 2 + "ته" * 500]))
    assert [token.pos_ for token in doc] == ["NUM", "NUM", "PUNCT", "SYM", "X", "SPACE", "X"]


@given(st.lists(st.text("والبتيةهن ءَـ\n.a1\u200f", min_size=1, max_size=9), max_size=8))
def test_every_token_gets_a_tag_and_a_lemma(alone, words):
    assert all(token.pos_ and token.lemma_ for token in alone(Doc(alone.vocab, words)))


@given(st.text("والبتيةهنكم", max_size=10))
def test_splits_spell_their_word(word):
    assert all("".join(split[1:]) == word for split in splits(word))


def test_copies_tag_alike(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert labels(copy(TEXT)) == EXPECTED


def test_the_component_without_weights_says_what_to_do():
    nlp = spacy.blank("ar")
    nlp.add_pipe("arabic_tagger")
    with pytest.raises(DialnormError, match="dialect_tagger"):
        nlp(TEXT)


def test_training_learns_to_strip_clitics_from_new_words():
    from scripts.tagging.arabic_labels import TaggedPost, read_label
    from scripts.tagging.train_arabic import train

    verbs, nouns = "كتب شرب درس لعب سمع فتح".split(), "قلم شجر درج جبل بحر قمر".split()
    sentences = [
        [read_label(f"بي{verb}", "VERB,2,0,"), read_label(f"بال{noun}", "NOUN,3,0,")]
        for verb, noun in zip(verbs * 5, nouns * 5)
    ]
    posts = [TaggedPost(sentence, sentence, False) for sentence in sentences]
    for common in ([], ["بيرسم", "بالحبر"]):
        doc = train(posts, {}, {}, common)("بيرسم بالحبر")
        assert labels(doc) == [("VERB", "رسم"), ("NOUN", "حبر")]


def test_marginals_are_those_of_all_paths():
    from scripts.tagging.arabic_crf import _marginals

    rng = np.random.default_rng(0)
    emissions, transitions = rng.random((3, 2)), rng.random((2, 2, 2))
    paths = np.einsum("a,b,c,ab,bc->abc", *emissions, *transitions)
    paths /= paths.sum()
    single, pairs = _marginals(emissions, transitions)
    assert np.allclose(single, [paths.sum((1, 2)), paths.sum((0, 2)), paths.sum((0, 1))])
    assert np.allclose(pairs, [paths.sum(2), paths.sum(0)])
