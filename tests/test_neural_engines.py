"""seq2seq and char_nmt, with tiny networks that are made here."""

import io
import json
import pickle
import shutil

import pytest
import spacy
from spacy.cli.debug_config import debug_config
from spacy.cli.train import train as spacy_train

from spacy_dialnorm import DialnormError, make_example
from spacy_dialnorm.engines.neural.arabic_controls import control_texts

from .conftest import ROOT
from .test_simple_engines import ensemble_of, normalized, trained

transformers = pytest.importorskip("transformers")
pytestmark = pytest.mark.extras

PAIRS = [
    ("ja eh vet", "jag vet", "A"),
    ("ja eh vet", "jo eh vet", "B"),
    ("dasch bra .", "das ist bra.", "A"),
    ("på baka", "påbaka", "A"),
]
CHAR_NMT = {"@misc": "spacy_dialnorm.CharNMTEngine.v1", "width": 32}
BART_SIZES = {"d_model": 32, "dropout": 0.0, "init_std": 0.1, "max_position_embeddings": 72} | {
    f"{side}_{key}": size
    for side in ("encoder", "decoder")
    for key, size in {"layers": 1, "attention_heads": 2, "ffn_dim": 64}.items()
}


def seq2seq(name, **settings):
    name = name and str(name)
    return {"@misc": "spacy_dialnorm.Seq2SeqEngine.v1", "name": name, "beams": 2, **settings}


def make_t5():
    """With word pieces, and no ø."""
    pieces = ["<pad>", "</s>", "<unk>", "▁", "▁ja", "▁vet", "▁das", "▁ist", "▁bra"]
    pieces += [*"abcdeghijkoprstvå.1AB"]
    tokenizer = transformers.T5Tokenizer([(piece, -1.0) for piece in pieces], extra_ids=0)
    sizes = {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 2}
    config = transformers.T5Config(
        vocab_size=len(tokenizer), decoder_start_token_id=0, dropout_rate=0.0, **sizes
    )
    return transformers.T5ForConditionalGeneration(config), tokenizer


def make_bart():
    """With byte pairs, few positions, and a summarizer's settings."""
    from tokenizers.pre_tokenizers import ByteLevel

    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *sorted(ByteLevel.alphabet()), "Ġv"]
    vocab = {piece: index for index, piece in enumerate(pieces)}
    tokenizer = transformers.BartTokenizer(vocab=vocab, merges=[("Ġ", "v")])
    config = transformers.BartConfig(vocab_size=len(tokenizer), **BART_SIZES)
    model = transformers.BartForConditionalGeneration(config)
    model.generation_config.update(min_length=56, no_repeat_ngram_size=1, forced_bos_token_id=0)
    return model, tokenizer


def save_mbart(folder, tokenizer_class, rows, **settings):
    """An mBART whose tokenizer is a sentencepiece file alone."""
    from sentencepiece import SentencePieceTrainer

    texts, pieces = [" ".join(pair) + " : 1" for pair in PAIRS], io.BytesIO()
    barthez_ids = {"bos_id": 0, "pad_id": 1, "eos_id": 2, "unk_id": 3}
    SentencePieceTrainer.train(
        sentence_iterator=iter(texts),
        model_writer=pieces,
        vocab_size=32,
        hard_vocab_limit=False,
        minloglevel=2,
        **(barthez_ids if tokenizer_class == "BarthezTokenizer" else {}),
    )
    config = transformers.MBartConfig(vocab_size=rows, **BART_SIZES, **settings)
    transformers.MBartForConditionalGeneration(config).save_pretrained(folder)
    (folder / "sentencepiece.bpe.model").write_bytes(pieces.getvalue())
    (folder / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": tokenizer_class}))


@pytest.fixture(scope="module")
def checkpoints(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkpoints")
    spacy.util.fix_random_seed(0)
    for name, make in (("t5", make_t5), ("bart", make_bart)):
        for part in make():
            part.save_pretrained(folder / name)
    save_mbart(folder / "barthez", "BarthezTokenizer", 40, decoder_start_token_id=2)
    save_mbart(folder / "cc25", "MBartTokenizer", 64)
    save_mbart(folder / "mbart50", "MBart50Tokenizer", 96, decoder_start_token_id=2)
    return folder


def results(nlp):
    docs = []
    for source, _, dialect in PAIRS:
        docs.append(nlp.make_doc(source))
        docs[-1]._.dialect = dialect
    return [(doc._.normalized, [t._.norm_score for t in doc]) for doc in nlp.pipe(docs)]


def check_round_trips(nlp, folder, delete=None):
    expected = results(nlp)
    nlp.to_disk(folder)
    if delete:
        shutil.rmtree(delete)
    from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for copy in (spacy.load(folder), from_bytes, pickle.loads(pickle.dumps(nlp))):
        for (text, scores), (expected_text, expected_scores) in zip(results(copy), expected):
            assert (text, scores) == (expected_text, pytest.approx(expected_scores, abs=1e-5))


@pytest.mark.parametrize("architecture", ["t5", "bart", "barthez", "cc25"])
def test_seq2seq_learns_and_is_saved_whole(architecture, checkpoints, tmp_path):
    name = shutil.copytree(checkpoints / architecture, tmp_path / "checkpoint")
    engine = seq2seq(name, control={"A": "A", "B": "B"} if architecture == "t5" else "label")
    nlp = trained(engine, PAIRS, 120, learn_rate=0.01, alternatives=2)
    assert [text for text, _ in results(nlp)] == [target for _, target, _ in PAIRS]
    assert all(0.5 < score < 1 for _, scores in results(nlp) for score in scores)
    assert normalized(nlp, "Ja eh vet 😀 http://a.se", "A") == "Jag vet 😀 http://a.se"
    check_round_trips(nlp, tmp_path / "pipeline", delete=name)


@pytest.mark.parametrize(
    ("architecture", "source", "target"),
    [
        ("barthez", "<s> X </s>", "</s> <s> X"),
        ("cc25", "X </s> en_XX", "en_XX X"),
        ("mbart50", "en_XX X </s>", "</s> en_XX X"),
        ("t5", "X </s>", "<pad> X"),
    ],
)
def test_special_tokens_are_those_of_pretraining(architecture, source, target, checkpoints):
    nlp = trained(seq2seq(checkpoints / architecture), [("ja", "ja")], 0)
    network, calls = nlp.get_pipe("dialect_normalizer").engine.network, []
    network.module.register_forward_pre_hook(
        lambda module, args, kwargs: calls.append(kwargs), with_kwargs=True
    )

    def tokens(call, name):
        text = " ".join(network.tokenizer.convert_ids_to_tokens(calls[call][name][0].tolist()))
        return text.replace(" ".join(network.tokenizer.tokenize("ja")), "X")

    nlp.update([make_example(nlp, "ja", "ja")])
    assert (tokens(0, "input_ids"), tokens(0, "decoder_input_ids")) == (source, target)
    nlp("ja")
    assert tokens(1, "decoder_input_ids") == target.split()[0]


def test_a_control_text_is_one_token_for_a_model_from_nothing(tmp_path):
    pairs = [("شو", "شو", "BEI"), ("شو", "ايه", "CAI")]
    nlp = trained(seq2seq(None, control="dialect_phrase", max_distance=None), pairs, 40, 0.003)
    nlp.to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    lengths = []
    nlp.get_pipe("dialect_normalizer").engine.network.module.get_encoder().register_forward_hook(
        lambda module, args, output: lengths.append(output[0].shape[1])
    )
    assert [normalized(nlp, "شو", dialect) for dialect in ("BEI", "CAI")] == ["شو", "ايه"]
    # The same words in a user's text are bytes like any others.
    normalized(nlp, "في بيروت منقول", "BEI")
    assert lengths == [1 + len(text.encode()) + 1 for text in ("شو", "شو", "في بيروت منقول")]


def test_the_labels_of_the_corpus_get_tokens():
    nlp = trained(seq2seq(None, control="label"), PAIRS[:1], 1)
    engine = nlp.get_pipe("dialect_normalizer").engine
    network = engine.network
    assert len(network.tokenizer.tokenize(network.prefix("A:"))) == 1
    # As in a pipeline of release 0.2.0, a text that has no token is spelled out.
    assert network.prefix("B:") == "B: "


def test_word_scores_multiply_to_the_model_s_probability(checkpoints):
    nlp = trained(seq2seq(checkpoints / "t5"), PAIRS[2:3], 40, learn_rate=0.01)
    network = nlp.get_pipe("dialect_normalizer").engine.network
    best = network.generate(["dasch bra ."], 2)[0][0]
    batch = network.tokenizer("dasch bra .", text_target="das ist bra.", return_tensors="pt")
    expected = -network.module(**batch).loss.item() * batch["labels"].shape[1]
    assert (best.words, sum(best.log_probs)) == (
        ["das", "ist", "bra."],
        pytest.approx(expected, 1e-3),
    )


CITIES = ["بيروت", "القاهرة", "الدوحة", "الرباط", "تونس"]
VERBS = ["منقول", "بنقول", "نقول", "كنقولو", "نقولو"]


@pytest.mark.parametrize(
    ("control", "texts"),
    [
        ("none", [""] * 5),
        ("city", [f"{city} " for city in CITIES]),
        ("msa_phrase", [f"في {city} نقول " for city in CITIES]),
        ("dialect_phrase", [f"في {city} {verb} " for city, verb in zip(CITIES, VERBS)]),
        ("digit", ["1 ", "2 ", "3 ", "4 ", "5 "]),
    ],
)
def test_control_texts_precede_the_input(control, texts, checkpoints):
    pairs = [("شو", "شو", dialect) for dialect in ("BEI", "CAI", "DOH", "RAB", "TUN")]
    nlp = trained(seq2seq(checkpoints / "bart", control=control), pairs, 0)
    inputs = record_inputs(nlp)
    for pair, text in zip(pairs, texts, strict=True):
        nlp.update([make_example(nlp, *pair)])
        normalized(nlp, "شو", pair[2])
        assert inputs == [text + "شو"] * 2
        inputs.clear()


def record_inputs(nlp):
    network, inputs = nlp.get_pipe("dialect_normalizer").engine.network, []

    def record(module, args, kwargs):
        inputs.extend(network.tokenizer.batch_decode(kwargs["input_ids"], skip_special_tokens=True))

    network.module.get_encoder().register_forward_pre_hook(record, with_kwargs=True)
    return inputs


def test_a_checkpoint_just_runs_with_the_bundled_identifier(checkpoints):
    nlp = spacy.blank("ar")
    engine = seq2seq(checkpoints / "bart", control="city")
    normalizer = nlp.add_pipe("dialect_normalizer", config={"engine": engine})
    inputs = record_inputs(nlp)
    assert nlp("فيك تغيرلي مقعدي؟")._.dialect == "BEI"
    assert nlp("لن أذهب إلى المدرسة")._.dialect == "MSA"
    assert inputs == ["بيروت فيك تغيرلي مقعدي؟"]
    normalizer.keep_standard = False
    city = control_texts("city", None)[nlp("لن أذهب إلى المدرسة")._.dialect]
    assert inputs[1] == f"{city} لن أذهب إلى المدرسة"
    # The untrained network writes nonsense, and has too few positions for this.
    text = "فيك تغيرلي مقعدي " * 30
    assert nlp(text)._.normalized == text


def test_the_published_checkpoint_gets_its_control_text():
    assert control_texts(None, "CAMeL-Lab/arat5-coda-did") == control_texts("dialect_phrase", None)


def test_characters_that_the_tokenizer_lacks_are_kept(checkpoints):
    with pytest.warns(UserWarning, match="cannot write 25.0%"):
        nlp = trained(seq2seq(checkpoints / "t5"), [("ja vet ja øl", "jag vet jag öl")], 0)
    inputs = record_inputs(nlp)
    assert "øl" in normalized(nlp, "ja øl vet")
    assert inputs == ["ja", "vet"]
    with pytest.raises(DialnormError, match="byt5"):
        trained(seq2seq(checkpoints / "t5"), [("شو بدك", "شو بدك")])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"control": "town"}, "no control text 'town'"),
        ({"control": "city"}, "but none for A, B"),
        ({"name": str(ROOT / "docs")}, "Cannot load"),
        ({"beams": 0}, "`beams`"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(DialnormError, match=message):
        trained(seq2seq(None) | settings, PAIRS)


@pytest.mark.parametrize("chunk_size", [1, 3])
def test_char_nmt_learns_and_lists_alternatives(chunk_size, tmp_path):
    pairs = [*[PAIRS[0]] * 3, *PAIRS[1:]]
    engine = CHAR_NMT | {"chunk_size": chunk_size}
    nlp = trained(engine, pairs, 100, learn_rate=0.02, alternatives=2)
    assert [text for text, _ in results(nlp)] == ["jag vet", "jag vet", "das ist bra.", "påbaka"]
    doc = nlp.make_doc("ja eh vet")
    doc._.dialect = "A"
    (best, p), (second, q) = nlp(doc)[0]._.norm_alternatives
    assert (best, second, p, q) == (
        "jag",
        "jo",
        pytest.approx(0.75, abs=0.1),
        pytest.approx(0.25, abs=0.1),
    )
    assert normalized(nlp, "Ja eh vet øl!", "A") == "Jag vet øl!"
    check_round_trips(nlp, tmp_path)


def test_members_of_a_neural_ensemble_learn_apart(tmp_path):
    nlp = trained(ensemble_of(CHAR_NMT), PAIRS[:2], 50, learn_rate=0.02)
    assert [text for text, _ in results(nlp)[:2]] == ["jag vet", "jo eh vet"]
    check_round_trips(nlp, tmp_path)


@pytest.fixture
def small_corpus(tmp_path):
    rows = [("source", "target", "dialect"), *PAIRS * 2]
    (tmp_path / "pairs.tsv").write_text("\n".join(map("\t".join, rows)), "utf-8")
    return tmp_path / "pairs.tsv"


@pytest.mark.parametrize(
    ("engine", "base"), [("char_nmt", None), ("seq2seq", None), ("seq2seq", "bart")]
)
def test_the_command_trains_and_trains_further(
    engine, base, dialnorm, small_corpus, checkpoints, tmp_path
):
    options = ["--engine", engine, *(["--base-model", checkpoints / base] if base else [])]
    dialnorm("train", small_corpus, "-o", tmp_path / "a", "--max-steps", 2, *options)
    (tmp_path / "more.csv").write_text("source,target\n" + "øl,öl\n" * 3, "utf-8")
    options = ["--base-model", tmp_path / "a", "--max-steps", 1]
    dialnorm("train", tmp_path / "more.csv", "-o", tmp_path / "b", *options)
    further = spacy.load(tmp_path / "b").get_pipe("dialect_normalizer").engine
    assert (further.kind, bool(further.network.size("påøl"))) == (engine, True)


@pytest.mark.parametrize(
    "name", ["seq2seq", "char_nmt", "papers/arat5", "papers/arabart", "papers/char_nmt"]
)
def test_configs_are_valid_and_train(name, dialnorm, checkpoints, tmp_path):
    corpus, config = tmp_path / "a.spacy", ROOT / f"configs/{name}.cfg"
    debug_config(config)
    (tmp_path / "a.csv").write_text("source,target,dialect\nتاني,ثاني,BEI\nكده,كدا,CAI\n", "utf-8")
    dialnorm("convert", tmp_path / "a.csv", corpus)
    overrides = {"paths.train": str(corpus), "paths.dev": str(corpus), "training.max_steps": 1}
    engine = "components.dialect_normalizer.engine"
    if name.startswith("papers/ara"):
        overrides[f"{engine}.name"] = str(checkpoints / "bart")
    elif "char_nmt" in name:
        overrides[f"{engine}.width"] = 16
    spacy_train(config, tmp_path, overrides=overrides)
    assert spacy.load(tmp_path / "model-last").meta["performance"]["dialect_normalizer_loss"] > 0
