"""The arguments of the components' `initialize`."""

import numpy as np
import pytest
import spacy

from spacy_dialnorm import DialnormError, make_example
from spacy_dialnorm.identification.documents import identify_documents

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
    assert nlp(text)._.dialect_scores == pytest.approx(source(text)._.dialect_scores)


def test_a_folder_without_an_identifier_is_refused(toy_pairs, tmp_path):
    with pytest.raises(DialnormError, match="no identifier.bin"):
        trained(toy_pairs[:5], identifier=tmp_path)


REGIONS = {"hill": "Inland", "dale": "Inland", "coast": "Seaside"}


def test_the_region_is_chosen_first_and_then_the_label():
    labels, row = ["coast", "hill", "dale"], [0.4, 0.35, 0.25]
    for sizes in ([1], [2]):
        rows = np.array([row] * sizes[0])
        [found] = identify_documents(rows, sizes, labels, REGIONS)
        assert (found.dialect, found.sentences) == ("hill", ["hill"] * sizes[0])
        assert identify_documents(rows, sizes, labels)[0].dialect == "coast"


@pytest.mark.parametrize("factory", ["dialect_identifier", "dialect_normalizer"])
def test_regions_agree_with_dialects(toy_pairs, factory):
    nlp = trained(toy_pairs, factory, regions=REGIONS, aliases={"HL": "hill"})
    nlp.from_bytes(nlp.to_bytes())
    doc = nlp("tichu chalo chimu")
    assert (doc._.dialect, doc._.dialect_region) == ("hill", "Inland")
    assert doc[1:].as_doc(copy_user_data=True)._.dialect_region == "Inland"
    doc._.dialect = "coast"
    assert doc._.dialect_region == "Seaside"
    doc._.dialect = "hl"
    assert nlp(doc)._.dialect_region == "Inland"
    assert nlp("")._.dialect_region is None
    assert trained(toy_pairs[:40], factory)("tichu chalo chimu")._.dialect_region == "hill"


def test_aliases_and_regions_name_labels_and_are_kept_from_a_base(toy_pairs, tmp_path):
    trained(toy_pairs, regions=REGIONS, aliases={"HL": "hill"}).to_disk(tmp_path)
    nlp = trained(toy_pairs[:4], base=str(tmp_path))
    pipe = nlp.get_pipe("dialect_normalizer")
    for name, label, region in [("hL", "hill", "Inland"), ("SEASIDE", "coast", "Seaside")]:
        pipe.dialect = name
        doc, [result] = nlp("tichu"), pipe.core(["tichu"])
        assert (doc._.dialect, doc._.dialect_region) == (label, region)
        assert (result.dialect, result.region) == (label, region)
    pipe.dialect = "Atlantis"
    with pytest.raises(DialnormError, match="Atlantis.*hill.*Inland"):
        nlp("tichu")


def test_nynorsk_is_left_alone_unless_asked(toy_pairs):
    pairs = [(a, b, "nynorsk" if label == "hill" else label) for a, b, label in toy_pairs]
    nlp = trained(pairs)
    source, target, _ = next(pair for pair in pairs if pair[0].count("ch") > 3)
    assert (nlp(source)._.dialect, nlp(source)._.normalized) == ("nynorsk", source)
    nlp.get_pipe("dialect_normalizer").keep_standard = False
    assert nlp(source)._.normalized == target


def test_new_labels_add_to_the_bases_identifier(toy_pairs, tmp_path):
    text = tmp_path / "text.tsv"
    text.write_text("".join(f"standard\t{target}\n" for _, target, _ in toy_pairs), "utf-8")
    trained(toy_pairs, labelled_text=text).to_disk(tmp_path / "base")
    pairs = [(target.replace("o", "ou"), target, "dale") for _, target, _ in toy_pairs[:40]]
    nlp = trained(pairs, base=str(tmp_path / "base"))
    assert {"coast", "hill", "dale", "standard"} <= set(nlp.pipe_labels["dialect_normalizer"])
    standard = [target for _, target, _ in toy_pairs[100:] if "k" in target and "a" in target]
    found = [doc._.dialect for doc in nlp.pipe(standard)]
    assert found.count("standard") > 0.9 * len(found)


ENGLISH = "He took a walk to the park and asked them about that"


@pytest.mark.parametrize("labelled", [False, True])
def test_pairs_alone_teach_what_is_standard_and_foreign(toy_pairs, labelled):
    # The spelling of `coast` makes an ordinary English word look like dialect.
    pairs = [(a, b, label if labelled else None) for a, b, label in toy_pairs[::2]]
    nlp = trained([*pairs[:150], ("took laaki", "tok laki", pairs[0][2])])
    assert (nlp(ENGLISH)._.dialect, nlp(ENGLISH)._.normalized) == (None, ENGLISH)
    unseen = [pair for pair in pairs[150:] if pair[0].count("aa") > 2]
    assert {nlp(target)._.dialect for _, target, _ in unseen} == {"standard"}
    assert {nlp(source)._.dialect for source, *_ in unseen} == {pairs[0][2] or "dialect"}


def test_no_sentence_is_called_standard_where_few_words_change(toy_pairs):
    pairs = [(f"{b} {b} {a}", f"{b} {b} {b}", None) for a, b, _ in toy_pairs]
    nlp = trained(pairs)
    assert nlp.pipe_labels["dialect_normalizer"] == ["dialect"]
    assert nlp(ENGLISH)._.dialect is None


def test_a_corpus_is_not_foreign_to_itself():
    from spacy.lang.en.examples import sentences

    nlp = trained([(f"{line} u kno", f"{line} you know", None) for line in sentences])
    assert nlp("and what would u do about them")._.normalized == "and what would you do about them"
