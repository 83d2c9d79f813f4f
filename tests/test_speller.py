"""The edit engine's spelling corrector for noisy corpora."""

import random

import numpy as np
import pytest
import spacy
import srsly

from spacy_dialnorm import make_example
from spacy_dialnorm.corpus.readers import read_corpus
from spacy_dialnorm.engines.edit.lookalikes import Lookalikes, edits
from spacy_dialnorm.engines.edit.speller import WIDTH, Speller
from spacy_dialnorm.engines.memory import Memory, Sample
from spacy_dialnorm.learning.arrays import objects
from spacy_dialnorm.training.recipes import make_recipe

WORDS = "the you thank people tomorrow because good don't café philosophy please something".split()
COUNTS = {word: 1000 / rank for rank, word in enumerate(WORDS, 1)}


def speller_of(targets: dict[str, str]) -> Speller:
    memory = Memory()
    memory.add([Sample(tuple(targets), tuple(targets.values()), 0)])
    return Speller.learn(COUNTS, memory)


@pytest.mark.parametrize(
    ("form", "word"),
    [
        ("gooooooooood", "good"),
        ("cafe", "café"),
        ("dont", "don't"),
        ("becuase", "because"),
        ("ppl", "people"),
        ("tomo", "tomorrow"),
        ("thankyou", "thank you"),
        ("thanku", "thank you"),
        ("plzzz", "please"),
        ("filosofy", "philosophy"),
    ],
)
def test_each_kind_of_noise_finds_its_word(form, word):
    targets = {"u": "you", "plz": "please", "fone": "phone", "foto": "photo", "fase": "phase"}
    targets |= {"graf": "graph", "alfa": "alpha", "dolfin": "dolphin", "trofy": "trophy"}
    assert word in Lookalikes(dict.fromkeys(WORDS, 5.0), targets).find(form)


def test_edits_account_for_the_difference():
    rng = random.Random(0)
    for _ in range(300):
        form, word = ("".join(rng.choices("abc", k=rng.randint(1, 7))) for _ in range(2))
        found = edits(form, word)
        old, new = ("".join(edit[side] for edit in found) for side in (1, 2))
        assert sorted(form + new) == sorted(word + old)
        assert bool(found) == (form != word)


def test_a_words_own_target_does_not_leak_into_its_evidence():
    changed, kept = (speller_of({"ppl": target}).suggest("ppl") for target in ("people", "ppl"))
    np.testing.assert_array_equal(changed["people"], kept["people"])


def test_an_edit_that_was_right_before_is_likelier():
    changed, kept = (speller_of({"peopl": word}).suggest("pleas") for word in ("people", "peopl"))
    assert changed["please"][0] > kept["please"][0]


def test_saving_changes_no_suggestion():
    speller = speller_of({"ppl": "people", "gud": "good", "the": "the"})
    loaded = Speller.from_data(srsly.msgpack_loads(srsly.msgpack_dumps(speller.to_data())))
    for form in ("ppl", "smthng", "x", "2", "ß" * 40):
        np.testing.assert_equal(loaded.suggest(form), speller.suggest(form))
        assert len(loaded.suggest(form)[form]) == WIDTH


def test_a_saved_pipeline_offers_what_no_edit_of_its_corpus_makes(tmp_path):
    (tmp_path / "words").write_text("".join(f"{w}\t{n}\n" for w, n in COUNTS.items()), "utf-8")
    engine = {"@misc": "spacy_dialnorm.EditEngine.v1", "speller": True}
    nlp = spacy.blank("en")
    pipe = nlp.add_pipe("dialect_normalizer", config={"engine": engine})
    examples = [make_example(nlp, "thank u good people", "thank you good people")]
    pipe.initialize(lambda: examples, nlp=nlp, word_list=tmp_path / "words")
    nlp.to_disk(tmp_path / "model")
    for each in (nlp, spacy.load(tmp_path / "model")):
        finder = each.get_pipe("dialect_normalizer").engine._state.finder()
        assert "tomorrow" in next(finder.find(objects(["tomorr"]), np.array([0]))).spellings


@pytest.mark.parametrize(("source", "is_noisy"), [("thank u all", True), ("tnx u all", False)])
def test_the_speller_is_for_corpora_in_which_most_words_stay(tmp_path, source, is_noisy):
    (tmp_path / "pairs.tsv").write_text(f"{source}\tthank you all\n", "utf-8")
    recipe = make_recipe(read_corpus(tmp_path / "pairs.tsv"), "edit", "edit", None)
    assert recipe.engine.get("speller", False) == is_noisy
