"""The engines that need no extra: copy, the two lookups, and the ensemble."""

import pickle
import zlib
from dataclasses import replace

import numpy as np
import pytest
import spacy
from spacy.cli.debug_config import debug_config
from spacy.cli.train import train as spacy_train
from spacy.training import Example

from spacy_dialnorm import DialnormError, make_example
from spacy_dialnorm.core import storage
from spacy_dialnorm.corpus.docs import to_doc
from spacy_dialnorm.corpus.m2 import edits_for
from spacy_dialnorm.corpus.readers import read_corpus
from spacy_dialnorm.engines.neural import neural_engine as neural
from spacy_dialnorm.evaluation.measures import score_norms
from spacy_dialnorm.evaluation.predictions import predict

from .conftest import ROOT

COPY = {"@misc": "spacy_dialnorm.CopyEngine.v1"}
MOST_FREQUENT = {"@misc": "spacy_dialnorm.LookupEngine.v1"}
BIGRAMS = {"@misc": "spacy_dialnorm.BigramLookupEngine.v1"}


def ensemble_of(member):
    return {"@misc": "spacy_dialnorm.EnsembleEngine.v1", "member": member}


def trained(engine, pairs, steps=2, learn_rate=0.001, **settings):
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("xx")
    nlp.add_pipe("dialect_normalizer", config={"engine": engine, **settings})
    examples = [make_example(nlp, *pair) for pair in pairs]
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = learn_rate
    for _ in range(steps):
        nlp.update(examples, sgd=optimizer)
    return nlp


def normalized(nlp, text, dialect=None):
    doc = nlp.make_doc(text)
    doc._.dialect = dialect
    return nlp(doc)._.normalized


@pytest.mark.parametrize(("lang", "dialect"), [("ar", "BEI"), ("sl", None)])
def test_copy_needs_no_training(lang, dialect, tmp_path):
    nlp = spacy.blank(lang)
    nlp.add_pipe("dialect_normalizer", config={"engine": COPY})
    nlp.to_disk(tmp_path)
    for doc in (nlp("فيك تغيرلي مقعدي؟"), spacy.load(tmp_path)("فيك تغيرلي مقعدي؟")):
        assert (doc._.normalized, doc._.dialect) == (doc.text, dialect)


def test_lookup_backs_off_from_the_bigram_to_the_word_to_a_copy():
    pairs = [("de va", "det var"), ("så va", "så var"), ("å va", "och vad"), ("nu va", "nu var")]
    nlp = trained(BIGRAMS, pairs, alternatives=3)
    assert normalized(nlp, "Å va okänd va") == "Och vad okänd var"
    token = nlp("okänd va")[1]
    assert token._.norm_score == 0.75
    assert token._.norm_alternatives == [("var", 0.75), ("vad", 0.25)]


def test_lookup_takes_words_as_the_paper_does():
    pairs = [("ja vet .", "jag vet."), ("int, dasch", "inte, das ist"), ("till baka", "tillbaka")]
    nlp = trained(BIGRAMS, pairs)
    assert normalized(nlp, "int, int dasch till baka .") == "inte, int das ist till baka"
    assert normalized(nlp, "ja😀 #ja 12 http://ja.se") == "jag😀 #ja 12 http://ja.se"


def test_lookup_matches_the_paper(corpora):
    train, dev = (read_corpus(corpora / f"madar-coda/{split}.tsv") for split in ("train", "dev"))
    nlp = spacy.blank("ar")
    nlp.add_pipe("dialect_normalizer", config={"engine": BIGRAMS})
    # Without the labels, no time goes to an identifier.
    docs = [to_doc(nlp, replace(sentence, dialect=None)) for sentence in train]
    nlp.initialize(lambda: (Example(doc, doc) for doc in docs))
    edits = edits_for(corpora / "madar-coda/dev.m2", [sentence.source for sentence in dev])
    assert score_norms(dev, predict(nlp, dev), edits)["norm_f0_5"] == pytest.approx(0.608, abs=0.01)


@pytest.mark.parametrize("member", [BIGRAMS, MOST_FREQUENT])
def test_the_ensemble_sends_each_sentence_to_its_dialect(member, tmp_path):
    pairs = [("ja kan", "jag kan", "A"), ("ja må", "jag må", "A"), ("ja bra", "jo bra", "B")]
    nlp = trained(ensemble_of(member), [*pairs, ("int", "inte", "dialect")])
    nlp.to_disk(tmp_path)
    for each in (nlp, spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        found = [normalized(each, "ja int", dialect) for dialect in ("A", "B", "dialect")]
        assert found == ["jag inte", "jo inte", "jag inte"]
        docs = each.pipe(source for source, _, _ in pairs[::-1])
        assert [doc._.normalized for doc in docs] == [target for _, target, _ in pairs[::-1]]


def test_the_ensemble_needs_labels():
    with pytest.raises(DialnormError, match="names no dialect"):
        trained(ensemble_of(BIGRAMS), [("ja", "jag")])


@pytest.mark.parametrize("name", ["copy", "lookup", "ensemble"])
def test_configs_are_valid_and_train(name, dialnorm, toy_corpus, toy_pairs, tmp_path):
    corpus, config = tmp_path / "toy.spacy", ROOT / f"configs/{name}.cfg"
    debug_config(config)
    dialnorm("convert", toy_corpus, corpus)
    overrides = {"paths.train": str(corpus), "paths.dev": str(corpus), "training.max_steps": 1}
    spacy_train(config, tmp_path, overrides=overrides)
    source, target, dialect = toy_pairs[0]
    doc = spacy.load(tmp_path / "model-last")(source)
    assert (doc._.normalized, doc._.dialect) == (source if name == "copy" else target, dialect)


def test_a_base_pipeline_brings_its_engine_and_settings(dialnorm, tmp_path):
    base = trained(ensemble_of(MOST_FREQUENT), [("ja", "jag", "A")], replacements={"å": "och"})
    base.to_disk(tmp_path / "base")
    (tmp_path / "a.csv").write_text("source,target,dialect\n" + "int,inte,A\n" * 4)
    arguments = "train", tmp_path / "a.csv", "-o", tmp_path / "m", "--base-model", tmp_path / "base"
    with pytest.raises(DialnormError, match="for the ensemble engine"):
        dialnorm(*arguments, "--engine", "edit")
    dialnorm(*arguments)
    assert normalized(spacy.load(tmp_path / "m"), "ja å int") == "jag och inte"


@pytest.mark.parametrize("engine", ["seq2seq", "char_nmt"])
def test_a_missing_extra_names_the_install_command(
    engine, dialnorm, toy_corpus, tmp_path, monkeypatch
):
    monkeypatch.setattr(neural, "find_spec", lambda name: None)
    with pytest.raises(DialnormError, match=r'pip install "\.\[transformers\]"'):
        dialnorm("train", toy_corpus, "--output", tmp_path / "model", "--engine", engine)


def test_large_weights_are_stored_uncompressed_and_still_checked(monkeypatch):
    monkeypatch.setattr(storage, "_MOST_COMPRESSED_BYTES", 1000)
    content = storage.pack(np.zeros(1000))
    assert len(content) > len(zlib.decompress(content))
    assert not storage.unpack(content, "a").data.any()
    with pytest.raises(DialnormError, match="damaged"):
        storage.unpack(content[:4000] + b"\1" + content[4001:], "a")
