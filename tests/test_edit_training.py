import pickle
import random

import pytest
import spacy
from spacy.cli.train import train as spacy_train

from spacy_dialnorm import make_example

from .conftest import ROOT

SMALL = {"@architectures": "spacy_dialnorm.CharTagger.v1", "width": 16, "dilations": [1, 2]}
EDIT = {"@misc": "spacy_dialnorm.EditEngine.v1", "networks": 2, "folds": 2, "model": SMALL}


def train(nlp, pairs, steps):
    spacy.util.fix_random_seed(0)
    examples = [make_example(nlp, *pair) for pair in pairs]
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.01
    for _ in range(steps):
        nlp.update(random.sample(examples, min(len(examples), 16)), sgd=optimizer)
    return nlp


def edit_pipeline(**settings):
    nlp = spacy.blank("xx")
    nlp.add_pipe("dialect_normalizer", config={"engine": EDIT | settings})
    return nlp


@pytest.fixture(scope="module")
def noisy_pairs():
    """Every `qa` word ends in o, but a third of them in something that no model could guess."""
    rng = random.Random(0)

    def pair():
        stem = "".join(rng.choices("bdfglmnprst", k=6))
        ending = "o" if rng.random() < 2 / 3 else rng.choice(["ei", "uu", "yx", "iw", "zj"])
        return f"{stem}qa mu {stem[::-1]}", f"{stem}q{ending} mi {stem[::-1]}"

    return [pair() for _ in range(1500)]


def test_scores_allow_for_what_cannot_be_known(noisy_pairs):
    nlp = train(edit_pipeline(candidates=1), noisy_pairs[:1200], 60)
    docs = list(nlp.pipe(source for source, _ in noisy_pairs[1200:]))
    right = [doc._.normalized == target for doc, (_, target) in zip(docs, noisy_pairs[1200:])]
    assert 0.6 < sum(right) / 300 < 0.75
    assert sum(doc[0]._.norm_score for doc in docs) == pytest.approx(sum(right), abs=30)
    assert min(doc[1]._.norm_score for doc in docs) > 0.9


def test_a_models_least_score_holds_back_unlikely_changes(noisy_pairs):
    nlp = train(edit_pipeline(least_score=0.85), noisy_pairs[:1200], 60)
    source = noisy_pairs[-1][0]
    doc = nlp(source)
    assert doc._.normalized == source.replace(" mu ", " mi ")
    assert doc[0]._.norm_score < 0.15


def test_training_a_base_on_its_own_corpus_keeps_it_as_good(noisy_pairs, tmp_path):
    base = train(edit_pipeline(), noisy_pairs[:600], 40)
    base.to_disk(tmp_path)
    again = edit_pipeline()
    again.config["initialize"]["components"]["dialect_normalizer"] = {"base": str(tmp_path)}
    train(again, noisy_pairs[:600], 25)
    decoders = [nlp.pipeline[0][1].engine.to_data()["decoder"] for nlp in (base, again)]
    assert (decoders[0][0][0] == decoders[1][0][0]).all()


def test_a_listening_engine_trains_the_shared_encoder(tmp_path):
    # The norm of `va` depends on the word before it, which only the encoder can see.
    cues = {"ja": "var", "vi": "var", "om": "vad", "se": "vad"}
    pairs = [
        (f"{cue} va {end}", f"{cue} {norm} {end}") for cue, norm in cues.items() for end in "xyz"
    ]
    nlp = spacy.blank("xx")
    encoder = {"width": 32, "depth": 1, "embed_size": 200}
    shared = nlp.add_pipe("tok2vec", config={"model": encoder})
    listener = {"@architectures": "spacy.Tok2VecListener.v1", "width": 32}
    engine = {"@misc": "spacy_dialnorm.ListeningEditEngine.v1", "model": SMALL, "tok2vec": listener}
    nlp.add_pipe("dialect_normalizer", config={"engine": engine, "alternatives": 2})
    untrained = train(nlp, pairs, 0).get_pipe("tok2vec").to_bytes(exclude=["vocab"])
    train(nlp, pairs, 80)
    assert shared.listening_components == ["dialect_normalizer"]
    assert shared.to_bytes(exclude=["vocab"]) != untrained
    nlp.to_disk(tmp_path)
    sources, targets = zip(*pairs, ("", ""), ("ja va x, #va", "ja var x, #va"))
    for pipeline in (nlp, spacy.load(tmp_path), pickle.loads(pickle.dumps(spacy.load(tmp_path)))):
        assert tuple(doc._.normalized for doc in pipeline.pipe(sources)) == targets
    assert [norm for norm, _ in nlp("om va x")[1]._.norm_alternatives] == ["vad", "var"]


@pytest.mark.extras
def test_both_components_train_one_transformer(dialnorm, toy_corpus, toy_pairs, tmp_path):
    pytest.importorskip("spacy_transformers")
    import transformers

    letters = sorted(set("".join(source for source, _, _ in toy_pairs)) - {" "})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *("##" + c for c in letters)]
    tokenizer = transformers.BertTokenizer({piece: number for number, piece in enumerate(pieces)})
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    spacy.util.fix_random_seed(0)
    bert = transformers.BertModel(
        transformers.BertConfig(vocab_size=len(pieces), num_hidden_layers=1, **sizes)
    )
    for part in (tokenizer, bert):
        part.save_pretrained(tmp_path / "bert")
    dialnorm("convert", toy_corpus, tmp_path / "toy.spacy")
    overrides = {
        **dict.fromkeys(["paths.train", "paths.dev"], str(tmp_path / "toy.spacy")),
        **dict.fromkeys(["training.max_steps", "training.eval_frequency"], 60),
        "paths.word_list": None,
        "components.transformer.model.name": str(tmp_path / "bert"),
        "training.optimizer.learn_rate.initial_rate": 0.02,
        "training.optimizer.learn_rate.warmup_steps": 1,
    }
    spacy_train(ROOT / "configs/transformer.cfg", tmp_path / "out", overrides=overrides)
    nlp = spacy.load(tmp_path / "out/model-last")
    shared = nlp.get_pipe("transformer")
    assert shared.listening_components == ["dialect_identifier", "dialect_normalizer"]
    trained = shared.model.transformer.get_input_embeddings().weight
    assert not trained.allclose(bert.get_input_embeddings().weight, atol=0.01)
    docs = nlp.pipe(["chuchuchumi chochochosi chichichiru.", "paapaapaami laalaalaati."])
    assert [(doc._.dialect, doc._.normalized) for doc in docs] == [
        ("hill", "kukukumi kokokosi kikikiru."),
        ("coast", "papapami lalalati."),
    ]
