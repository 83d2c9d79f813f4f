"""Tagging with trained pipelines."""

import pickle

import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example

from .conftest import ROOT
from .test_docs import run_python
from .test_tagging import ATTRS, SWISS, annotations

pytestmark = pytest.mark.extras
STOCK = "de_core_news_sm"
TEXT = "De Hans isch geschter mit sinere Schwöschter uf Züri gfahre."
TAGS = "ART NE VAFIN ADV APPR PPOSAT NN APPR NE VVPP $.".split()


@pytest.fixture(scope="module")
def stock():
    return pytest.importorskip(STOCK).load()


@pytest.fixture(scope="module")
def wrapped(stock):
    nlp = spacy.blank("de")
    nlp.add_pipe("dialect_normalizer")
    nlp.add_pipe("dialect_tagger", config={"pipeline": STOCK})
    return nlp


def right(doc):
    return sum(token.tag_ == tag for token, tag in zip(doc, TAGS))


def test_the_stock_pipeline_reads_swiss_german(stock, wrapped):
    doc = wrapped(TEXT)
    assert right(doc) == len(TAGS) > right(stock(TEXT))
    assert (doc[6].lemma_, doc[1].head.text) == ("Schwester", "isch")
    assert ("Züri", "LOC") in [(span.text, span.label_) for span in doc.ents]
    for copy in (pickle.loads(pickle.dumps(wrapped)), wrapped.from_bytes(wrapped.to_bytes())):
        assert annotations(copy(TEXT)) == annotations(doc)


def test_the_example_of_the_manual(wrapped):
    page = (ROOT / "docs/tagging.md").read_text("utf-8")
    run_python(page.partition("```py\n")[2].partition("```")[0], {})


def test_standard_text_is_annotated_as_without_the_component(stock, wrapped):
    text = "Die Regierung in Berlin hat z.B. „daß“ geschrieben.\n\nDas wußte  niemand im Haus."
    assert wrapped(text).to_array(ATTRS).tolist() == stock(text).to_array(ATTRS).tolist()


def test_memory_zones_free_the_words_of_both_vocabularies(wrapped):
    found = []
    for _ in range(3):
        with wrapped.memory_zone():
            doc = wrapped("Si händ de Quaxelbärger iri zwei Chüe gseh.")
            found.append([(t.lemma_, t.morph.to_dict(), t.dep_, t.ent_type_) for t in doc])
            name = doc[3]._.norm
    assert found[0] == found[1] == found[2]
    assert name not in wrapped.get_pipe("dialect_tagger").tagger.vocab.strings


@pytest.mark.parametrize("first", [True, False])
def test_the_normalizer_in_a_loaded_pipeline(stock, wrapped, first):
    nlp = spacy.load(STOCK)
    nlp.add_pipe("dialect_normalizer", first=first or None)
    doc = nlp(TEXT)
    assert doc[2]._.norm == doc[2].norm_ == "ist"
    assert right(doc) > right(stock(TEXT)) if first else right(doc) == right(stock(TEXT))
    nlp.add_pipe("dialect_tagger", config={"pipeline": STOCK})
    assert annotations(nlp(TEXT)) == annotations(wrapped(TEXT))


def test_a_transformer_pipeline(tmp_path):
    pytest.importorskip("spacy_transformers")
    import transformers

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "hat", "es", "gestern"]
    tokenizer = transformers.BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)})
    tokenizer.save_pretrained(tmp_path / "bert")
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1}
    config = transformers.BertConfig(vocab_size=len(pieces), num_hidden_layers=1, **sizes)
    transformers.BertModel(config).save_pretrained(tmp_path / "bert")
    inner = spacy.blank("de")
    inner.add_pipe("transformer", config={"model": {"name": str(tmp_path / "bert")}})
    listener = {
        "@architectures": "spacy-transformers.TransformerListener.v1",
        "pooling": {"@layers": "reduce_mean.v1"},
    }
    model = {"@architectures": "spacy.Tagger.v2", "tok2vec": listener}
    inner.add_pipe("tagger", config={"model": model})
    gold = Doc(inner.vocab, ["hat", "es"], tags=["A", "B"])
    inner.initialize(lambda: [Example(inner.make_doc(gold.text), gold)])
    inner.to_disk(tmp_path / "inner")

    nlp = spacy.blank("de")
    nlp.add_pipe("dialect_normalizer")
    nlp.add_pipe("dialect_tagger", config={"pipeline": str(tmp_path / "inner")})
    doc, empty = nlp.pipe([SWISS, ""])
    assert doc.has_annotation("TAG", require_complete=True) and not len(empty)
    nlp.to_disk(tmp_path / "saved")
    from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for copy in (spacy.load(tmp_path / "saved"), from_bytes, pickle.loads(pickle.dumps(nlp))):
        assert annotations(copy(SWISS)) == annotations(doc)
