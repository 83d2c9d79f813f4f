"""The arguments of the components' `initialize`."""

import pytest
import spacy

from spacy_dialnorm import DialnormError, make_example

LOOKUP = {"engine": {"@misc": "spacy_dialnorm.LookupEngine.v1"}}


def trained(pairs, factory="dialect_normalizer", lang="xx", **arguments):
    nlp = spacy.blank(lang)
    pipe = nlp.add_pipe(factory, config=LOOKUP if factory == "dialect_normalizer" else {})
    examples = [make_example(nlp, *pair) for pair in pairs]
    pipe.initialize(lambda: examples, nlp=nlp, **arguments)
    pipe.update(examples)
    return nlp


@pytest.mark.parametrize("folder", [".", "dialect_identifier"])
def test_a_given_identifier_is_frozen(toy_pairs, tmp_path, folder):
    source = trained(toy_pairs, "dialect_identifier")
    source.to_disk(tmp_path)
    pairs = [*toy_pairs[:20], ("pichu", "piku", "hill@speech"), ("lo", "la", "valley")]
    nlp = trained([*pairs, ("mi", "ma", "standard@news")], identifier=tmp_path / folder)
    pipe = nlp.get_pipe("dialect_normalizer")
    assert set(pipe.labels) == {"coast", "hill"}
    assert set(pipe.engine.dialects) == {"coast", "hill", "valley"}
    assert pipe.engine.to_data()["domains"] == ["speech"]
    text = toy_pairs[30][0]
    assert nlp(text)._.dialect_scores == source(text)._.dialect_scores


def test_a_folder_without_an_identifier_is_refused(toy_pairs, tmp_path):
    with pytest.raises(DialnormError, match="no identifier.bin"):
        trained(toy_pairs[:5], identifier=tmp_path)
