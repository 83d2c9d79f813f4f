import math
import random
import sys
from collections import Counter

import numpy as np
import pytest
import spacy
import srsly
from spacy.training import Example
from thinc.api import Adam, fix_random_seed, noop

from spacy_dialnorm.engines.base import Sentence
from spacy_dialnorm.errors import DialnormError, FileError
from spacy_dialnorm.identification import camel
from spacy_dialnorm.identification.token_vectors import NetworkBackend
from spacy_dialnorm.text.segments import WORD

from .conftest import ROOT

NETWORK = "spacy_dialnorm.NetworkBackend.v1"
CAMEL = "spacy_dialnorm.CamelBackend.v1"
ENCODER = {
    "@architectures": "spacy.HashEmbedCNN.v2",
    "pretrained_vectors": None,
    "width": 32,
    "depth": 1,
    "embed_size": 500,
    "window_size": 1,
    "maxout_pieces": 2,
    "subword_features": True,
}
WORDS = {"hill": "cha chi cho ma mi".split(), "coast": "kaa laa paa ma mi".split()}


def examples_of(nlp, count, seed=0):
    rng, examples = random.Random(seed), []
    for label in list(WORDS) * count:
        text = " ".join([WORDS[label][0], *rng.choices(WORDS[label], k=4)]) + "."
        reference = nlp.make_doc(text)
        reference._.dialect = label
        examples.append(Example(nlp.make_doc(text), reference))
    return examples


def add_network(nlp, tok2vec):
    config = {"backend": {"@misc": NETWORK, "tok2vec": tok2vec}}
    return nlp.add_pipe("dialect_identifier", config=config)


def train(nlp):
    fix_random_seed(0)
    examples, optimizer = examples_of(nlp, 8), Adam(0.003)
    nlp.initialize(lambda: examples)
    for _ in range(25):
        nlp.update(examples, sgd=optimizer)
    return nlp


def check_trained(nlp, folder):
    assert nlp.evaluate(examples_of(nlp, 10, seed=1))["dialect_acc"] == 1
    texts = ["cha chi cho cha. kaa laa paa kaa.", "", "123 привет"]
    mixed, *wordless = nlp.pipe(texts)
    assert [doc._.dialect for doc in wordless] == [None, None]
    nlp.to_disk(folder)
    loaded = spacy.load(folder)
    assert loaded.get_pipe("dialect_identifier").labels == ("coast", "hill")
    assert loaded(texts[0])._.dialect_scores == pytest.approx(mixed._.dialect_scores, abs=1e-4)


def test_network_with_its_own_encoder(tmp_path):
    nlp = spacy.blank("xx")
    add_network(nlp, ENCODER)
    check_trained(train(nlp), tmp_path)
    mixed = nlp("cha chi cho cha. kaa laa paa kaa.")
    assert [mixed[:5]._.dialect, mixed[5:]._.dialect] == ["hill", "coast"]
    examples = examples_of(nlp, 1)
    examples[0].reference._.dialect = "lake"
    with pytest.raises(DialnormError, match="no label 'lake'"):
        nlp.update(examples)


def test_network_listens_to_tok2vec(tmp_path):
    nlp = spacy.blank("xx")
    nlp.add_pipe("tok2vec", config={"model": ENCODER})
    add_network(nlp, {"@architectures": "spacy.Tok2VecListener.v1", "width": 32})
    check_trained(train(nlp), tmp_path)


def test_untrained_network_takes_no_other_weights(tmp_path):
    pipe = add_network(nlp := spacy.blank("ar"), ENCODER)
    with pytest.raises(DialnormError, match="untrained network"):
        nlp("شو بدك")
    spacy.blank("ar").add_pipe("dialect_identifier").to_disk(tmp_path)
    with pytest.raises(FileError, match="not for the network back end"):
        pipe.from_disk(tmp_path)


def test_network_looks_past_what_all_vectors_share():
    rng = np.random.default_rng(0)
    shared, own = rng.normal(0, 20, 32), {label: rng.normal(0, 0.2, 32) for label in WORDS}

    def sentence(label):
        vectors = (shared + own[label] + rng.normal(0, 0.05, (1, 32))).astype("f")
        return Sentence(["word"], [WORD], [False], label, vectors)

    backend, optimizer = NetworkBackend(noop()), Adam(0.002)
    backend.initialize([(["word"], label) for label in WORDS])
    for _ in range(40):
        batch = [sentence(label) for label in rng.choice(list(WORDS), 8)]
        backend.update(batch)
        backend.model.finish_update(optimizer)
    # A gradient that pulls all sentences one way makes a deep encoder collapse.
    assert np.allclose(sum(each.gradient for each in batch), 0, atol=1e-6)
    found = backend.predict([sentence(label) for label in backend.labels])
    assert found.diagonal().min() > 0.8


@pytest.mark.extras
def test_network_trains_a_shared_transformer(tmp_path):
    pytest.importorskip("spacy_transformers")
    import transformers

    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *WORDS["hill"][:3]]
    numbered = {word: number for number, word in enumerate(vocabulary + WORDS["coast"])}
    transformers.BertTokenizer(numbered).save_pretrained(tmp_path / "bert")
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = transformers.BertConfig(vocab_size=len(numbered), num_hidden_layers=1, **sizes)
    fix_random_seed(0)
    bert = transformers.BertModel(config)
    bert.save_pretrained(tmp_path / "bert")

    nlp = spacy.blank("xx")
    shared = nlp.add_pipe("transformer", config={"model": {"name": str(tmp_path / "bert")}})
    listener = {
        "@architectures": "spacy-transformers.TransformerListener.v1",
        "pooling": {"@layers": "reduce_mean.v1"},
    }
    add_network(nlp, listener)
    check_trained(train(nlp), tmp_path / "pipeline")
    assert shared.listening_components == ["dialect_identifier"]
    trained = shared.model.transformer.get_input_embeddings().weight
    assert not trained.allclose(bert.get_input_embeddings().weight, atol=0.01)


def test_camel_set_up_errors(monkeypatch):
    with pytest.raises(DialnormError, match="DIDModel6 or DIDModel26"):
        camel.CamelBackend("DIDModel7")
    monkeypatch.setattr(camel, "find_spec", lambda name: None)
    with pytest.raises(DialnormError, match=r'pip install "\.\[camel\]"'):
        spacy.blank("ar").add_pipe("dialect_identifier", config={"backend": {"@misc": CAMEL}})


def made_up_sentence(label):
    """Arabic letters that stand for the label."""
    word = "".join("ابتثجحخدذرزسشصضطظعغفقكلمنه"[ord(letter) - ord("A")] for letter in label)
    return f"{word} {word}و {word}ي؟"


def write_arpa(path, tokens):
    counts = Counter([*tokens, "<s>", "</s>", "<unk>"])
    unigrams = [f"{math.log10(n / counts.total()):.3f}\t{word}\t0" for word, n in counts.items()]
    unigrams[-1] = "-4\t<unk>\t0"
    lines = ["\\data\\", f"ngram 1={len(counts)}", "ngram 2=1", "", "\\1-grams:", *unigrams]
    lines += ["", "\\2-grams:", "-2\t<s> </s>", "", "\\end\\", ""]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines), "utf-8")


@pytest.fixture(scope="module")
def camel_data(tmp_path_factory):
    """A data folder with a catalogue, without which importing CAMeL Tools downloads one."""
    pytest.importorskip("camel_tools")
    assert "camel_tools.data" not in sys.modules
    folder = tmp_path_factory.mktemp("camel")
    datasets = {name: {"path": name} for name in ("model6", "model26")}
    components = {"DialectID": {"default": "model26", "datasets": datasets}}
    catalogue = {"version": "1", "packages": {}, "components": components}
    srsly.write_json(folder / "catalogue.json", catalogue)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CAMELTOOLS_DATA", str(folder))
        patch.setenv("HOME", str(folder))
        yield folder / "data"


@pytest.mark.extras
@pytest.mark.filterwarnings("ignore:The parameter '")
@pytest.mark.parametrize("size", [6, 26])
def test_camel(size, camel_data, tmp_path):
    name, folder = f"DIDModel{size}", camel_data / f"model{size}"
    nlp = spacy.blank("ar")
    pipe = nlp.add_pipe("dialect_identifier", config={"backend": {"@misc": CAMEL, "model": name}})
    nlp.add_pipe("dialect_normalizer")
    with pytest.raises(DialnormError, match=f"camel_data -i dialectid-model{size}"):
        nlp("شو بدك")

    from camel_tools import dialectid

    module = getattr(dialectid, f"model{size}")
    labels = sorted(dict(module.label_city_pairs()))
    assert list(pipe.labels) == labels
    texts = list(map(made_up_sentence, labels))
    for label, text in zip(labels, texts):
        write_arpa(folder / f"lm/word/{label}.arpa", text.split())
        write_arpa(folder / f"lm/char/{label}.arpa", [*text.replace(" ", ""), "<SPACE>"])
    for count in (6, 26):
        rows = [f"{made_up_sentence(x)}\t{x}\n" for x in camel.LABELS[f"DIDModel{count}"]] * 20
        (folder / f"corpus_{count}_train.tsv").write_text("ar\tdialect\n" + "".join(rows), "utf-8")
    module.train_default_model()

    nlp.to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    expected = getattr(dialectid, name).pretrained().predict(texts)
    for doc, label, theirs in zip(nlp.pipe(texts), labels, expected):
        assert doc._.dialect == theirs.top == label
        assert doc._.dialect_scores == pytest.approx(theirs.scores)
    assert [doc._.dialect for doc in nlp.pipe(["", "Hello there"])] == [None, None]
    # The first label of DIDModel26 is a city that the normalizer does not know.
    doc = nlp(texts[0].replace("؟", " تغيرلي؟"))
    assert doc._.dialect == labels[0]
    assert doc._.normalized.endswith("تغير لي؟")


def test_camel_is_imported_only_on_use(monkeypatch, tmp_path):
    monkeypatch.setattr(camel, "find_spec", lambda name: True)
    monkeypatch.setitem(sys.modules, "camel_tools", None)
    camel._load.cache_clear()
    config = spacy.util.load_config(ROOT / "configs/camel.cfg")
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    nlp.initialize()
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert "BEI" in loaded.pipe_labels["dialect_identifier"]
    with pytest.raises(ImportError):
        loaded("شو بدك")
