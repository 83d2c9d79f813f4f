from functools import partial

import pytest
import spacy
from spacy.cli.train import train as spacy_train
from spacy.tokens import DocBin
from spacy.training import Example
from typer.testing import CliRunner

from spacy_dialnorm import DialnormError, make_example
from spacy_dialnorm.cli import app
from spacy_dialnorm.corpus.readers import read_corpus
from spacy_dialnorm.engines.simple import LookupEngine
from spacy_dialnorm.training import recipes
from spacy_dialnorm.training.run import OutputFolder

from .conftest import ROOT, notes_of, run_command

PAIRS = [
    ("ja eh vet int", "jag vet inte", "A"),
    ("dasch bra .", "das ist bra.", "B"),
    ("till baka nu", "tillbaka nu", "A"),
]


@pytest.mark.parametrize("engine", [{}, {"@misc": "spacy_dialnorm.LookupEngine.v1"}])
def test_own_weights_replace_the_bundled_ones_and_are_saved(tmp_path, engine):
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("sv")
    nlp.add_pipe("dialect_identifier")
    nlp.add_pipe("dialect_normalizer", config={"engine": engine})
    if not engine:
        nlp("int vet ja")
    examples = [make_example(nlp, *pair) for pair in PAIRS]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(30):
        nlp.update(examples, sgd=optimizer)
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    for source, target, dialect in PAIRS:
        docs = nlp(source), loaded(source)
        assert [(doc._.normalized, doc._.dialect) for doc in docs] == [(target, dialect)] * 2
        assert [t._.norm_score for t in docs[0]] == [t._.norm_score for t in docs[1]]
    assert loaded(PAIRS[0][0])[1]._.norm == ""


def test_examples_given_only_to_update_are_learned():
    nlp = spacy.blank("xx")
    nlp.add_pipe("dialect_normalizer")
    examples = [make_example(nlp, *pair) for pair in PAIRS]
    nlp.initialize(lambda: examples[:1])
    nlp.update(examples)
    assert (nlp("dasch bra .")._.normalized, nlp("dasch bra")._.dialect) == ("das ist bra.", "B")


def test_missing_gold_is_an_error_unless_another_component_trains():
    nlp = spacy.blank("ar")
    nlp.add_pipe("dialect_normalizer")
    examples = [Example.from_dict(nlp.make_doc("تغيرلي"), {"tags": ["V"]})]
    nlp.initialize(lambda: examples)
    with pytest.raises(DialnormError, match="store_user_data"):
        nlp.update(examples)
    nlp.add_pipe("tagger")
    nlp.initialize(lambda: examples)
    nlp.update(examples)
    assert nlp("فيك تغيرلي مقعدي؟")._.normalized == "فيك تغير لي مقعدي؟"


@pytest.mark.parametrize("lang", ["ar", "de", "nb", "sv"])
def test_plain_spacy_train(dialnorm, toy_corpus, toy_pairs, tmp_path, lang):
    corpus = tmp_path / "toy.spacy"
    dialnorm("convert", toy_corpus, corpus, "--lang", lang)
    overrides = {
        **dict.fromkeys(["paths.train", "paths.dev"], str(corpus)),
        **dict.fromkeys(["paths.word_list", "paths.labelled_text"]),
        "training.max_steps": 2,
    }
    spacy_train(ROOT / f"configs/{lang}.cfg", tmp_path, overrides=overrides)
    doc = spacy.load(tmp_path / "model-last")(toy_pairs[0][0])
    assert (doc._.normalized, doc._.dialect) == toy_pairs[0][1:]


def test_a_corpus_saved_without_extensions_is_refused(dialnorm, tmp_path):
    DocBin(docs=[make_example(spacy.blank("xx"), "a", "b").reference]).to_disk(tmp_path / "a.spacy")
    with pytest.raises(DialnormError, match="doc 1 has no `token._.norm`"):
        dialnorm("train", tmp_path / "a.spacy", "--output", tmp_path / "model")


def test_train_command_generalizes_to_new_words(dialnorm, toy_corpus, tmp_path):
    output = dialnorm("train", toy_corpus, "-l", "sl", "-o", tmp_path / "model", "--max-steps", 120)
    errors = {line[:13].strip(): float(line[13:].split()[4]) for line in output.splitlines()[1:]}
    assert errors["This model"] < errors["Most frequent"] / 5 < errors["Do nothing"]
    doc = spacy.load(tmp_path / "model")("Chichochulipo ruchichi.")
    assert (doc._.normalized, doc._.dialect) == ("Kikokulipo rukiki.", "hill")
    assert str(tmp_path.parent) not in (tmp_path / "model/config.cfg").read_text("utf-8")


def test_standard_text_is_recognized_without_labels(dialnorm, toy_pairs, tmp_path):
    (tmp_path / "a.tsv").write_text("".join(f"{s}\t{t}\n" for s, t, _ in toy_pairs[1::2]))
    (tmp_path / "text.txt").write_text("\n".join(t for _, t, _ in toy_pairs[::2]))
    options = "--standard-text", tmp_path / "text.txt", "--engine", "lookup"
    dialnorm("train", tmp_path / "a.tsv", "--output", tmp_path / "model", *options)
    docs = spacy.load(tmp_path / "model").pipe(["chichi lacho chuma", "kiki lako kuma"])
    assert [doc._.dialect for doc in docs] == ["dialect", "standard"]


def test_a_base_model_keeps_its_knowledge_and_yields_to_the_corpus(dialnorm, tmp_path):
    corpus = tmp_path / "a.csv"
    corpus.write_text("source,target\n" + "int kan ja,icke kan jag\n" * 10)
    dialnorm("train", corpus, "-l", "sv", "-o", tmp_path / "m", "--base-model", "sv")
    assert (
        spacy.load(tmp_path / "m")("ja vet int va di jör")._.normalized == "jag vet icke vad de gör"
    )


def test_an_interrupted_run_spares_the_earlier_model(dialnorm, toy_corpus, tmp_path, monkeypatch):
    model = tmp_path / "model"
    dialnorm("train", toy_corpus, "--output", model, "--engine", "lookup")
    (model / "notes.txt").write_text("mine")
    earlier = {path: path.read_bytes() for path in model.rglob("*") if path.is_file()}
    save = OutputFolder.save

    def save_and_interrupt(self, nlp):
        save(self, nlp)
        raise KeyboardInterrupt

    arguments = ["train", str(toy_corpus), "--output", str(model), "--max-steps", "3"]
    with monkeypatch.context() as patch:
        patch.setattr(OutputFolder, "save", save_and_interrupt)
        assert CliRunner().invoke(app, arguments).exit_code == 130
    assert {path: path.read_bytes() for path in earlier} == earlier
    assert spacy.load(tmp_path / "model-unfinished-1")("chichi lacho")._.dialect == "hill"

    dialnorm(*arguments)
    assert spacy.load(model).get_pipe("dialect_normalizer").engine.kind == "edit"
    assert (model / "notes.txt").read_text() == "mine"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model", "model-unfinished-1"]


def test_a_folder_that_is_no_pipeline_is_not_overwritten(dialnorm, toy_corpus):
    with pytest.raises(DialnormError, match="is no pipeline"):
        dialnorm("train", toy_corpus, "--output", toy_corpus.parent)


def write_review(path):
    row = "ja,jag,jo,⟦ja⟧ vet int"
    path.write_text(f"word,norm,correction,sentence\n{row}\n", "utf-8")
    return path


def test_a_review_file_changes_only_what_it_corrects(dialnorm, bundled, tmp_path):
    review = write_review(tmp_path / "review.csv")
    with pytest.raises(DialnormError, match="only corrections"):
        dialnorm("train", review, "-o", tmp_path / "m")
    assert dialnorm("train", review, "-l", "sv", "-o", tmp_path / "m", "--base-model", "sv") == ""
    nlp = spacy.load(tmp_path / "m")
    assert nlp("ja vet int")._.normalized == "jo vet inte"
    text = "vi hadd int na gardiner å däm kåm från nårje"
    assert nlp(text)._.normalized == bundled("sv")(text)._.normalized != text


def test_a_review_file_can_stand_beside_a_corpus(dialnorm, tmp_path):
    (tmp_path / "a.csv").write_text("source,target\n" + "int så,inte så\n" * 3, "cp1252")
    review = tmp_path / "review.csv"
    review.write_text("word,norm,correction,sentence\nja,jag,jo,ja vet int\n", "cp1252")
    options = "-o", tmp_path / "m", "--engine", "lookup", "--encoding", "cp1252"
    dialnorm("train", tmp_path / "a.csv", review, *options)
    assert spacy.load(tmp_path / "m")("ja vet int så")._.normalized == "jo vet inte så"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_only_what_the_command_made_is_replaced(dialnorm, toy_corpus, tmp_path):
    made, changed, foreign = tmp_path / "made", tmp_path / "changed", tmp_path / "foreign"
    train = "train", toy_corpus, "--engine", "lookup", "--output"
    dialnorm(*train, made)
    nlp = spacy.load(made)
    nlp.add_pipe("sentencizer")
    nlp.to_disk(changed)
    spacy.blank("en").to_disk(foreign)
    before = contents(tmp_path)
    for folder in (changed, foreign):
        with pytest.raises(DialnormError, match="did not make this pipeline"):
            dialnorm(*train, folder)
    with pytest.raises(DialnormError, match="into the input"):
        dialnorm(*train, made, "--base-model", made)
    assert contents(tmp_path) == before


def test_the_output_of_an_earlier_release_is_replaced(dialnorm, toy_corpus, tmp_path):
    nlp = spacy.blank("sv")
    nlp.add_pipe("dialect_normalizer")
    nlp.config["paths"].update(word_list=None, labelled_text=None)
    nlp.to_disk(tmp_path / "m")
    dialnorm("train", toy_corpus, "--engine", "lookup", "--output", tmp_path / "m")
    assert spacy.load(tmp_path / "m")("chichi lacho")._.dialect == "hill"


class OwnEngine(LookupEngine):
    kind = "own"


spacy.registry.misc.register("tests.OwnEngine.v1", func=lambda: OwnEngine())
LISTENING = {
    "@misc": "spacy_dialnorm.ListeningEditEngine.v1",
    "model": {"@architectures": "spacy_dialnorm.CharTagger.v1"},
    "tok2vec": {"@architectures": "spacy.Tok2VecListener.v1", "width": 96},
}


@pytest.mark.parametrize("engine", [{"@misc": "tests.OwnEngine.v1"}, LISTENING])
def test_a_base_keeps_its_engine_and_its_other_components(dialnorm, tmp_path, engine):
    nlp = spacy.blank("sv")
    nlp.tokenizer.add_special_case("xy", [{"ORTH": "x"}, {"ORTH": "y"}])
    nlp.add_pipe("tok2vec")
    nlp.add_pipe("dialect_normalizer", name="mine", config={"engine": engine, "keep": ["ja"]})
    examples = [make_example(nlp, "dasch bra", "das ist bra")]
    nlp.initialize(lambda: examples)
    nlp.update(examples)
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "LOC", "pattern": "Vasa"}])
    nlp.meta["performance"] = {"ents_f": 0.9, "norm_wer": 0.5}
    nlp.to_disk(tmp_path / "base")
    corpus = tmp_path / "a.csv"
    corpus.write_text("source,target\n" + "int ja,inte jag\n" * 10)
    options = "--base-model", tmp_path / "base", "--max-steps", 30
    dialnorm("train", corpus, "-o", tmp_path / "new", *options)
    new = spacy.load(tmp_path / "new")
    assert (new.lang, new.pipe_names) == ("sv", nlp.pipe_names)
    assert new.get_pipe("tok2vec").model.to_bytes() == nlp.get_pipe("tok2vec").model.to_bytes()
    assert new("int ja")._.normalized == "inte ja"
    assert (len(new("xy")), new("Vasa").ents[0].label_) == (2, "LOC")
    assert new.meta["performance"]["ents_f"] == 0.9


def test_an_installed_package_is_a_base(dialnorm, tmp_path, monkeypatch):
    package, record = tmp_path / "sv_mine", tmp_path / "sv_mine-1.dist-info"
    for folder in package, record:
        folder.mkdir()
    (record / "METADATA").write_text("Name: sv_mine")
    (package / "__init__.py").write_text(
        "import spacy\ndef load(**overrides): return spacy.load(__path__[0] + '/1', **overrides)"
    )
    dialnorm("train", write_review(tmp_path / "a.csv"), "-o", package / "1", "--base-model", "sv")
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "b.csv").write_text("word,correction,sentence\nint,icke,\n")
    dialnorm("train", tmp_path / "b.csv", "-o", tmp_path / "m", "--base-model", "sv_mine")
    assert " icke " in spacy.load(tmp_path / "m")("ja vet int va di jör")._.normalized


def test_a_dialects_own_code_gives_the_tokenizer_of_its_language(dialnorm, toy_corpus, tmp_path):
    dialnorm("train", toy_corpus, "-o", tmp_path / "m", "--engine", "lookup", "--lang", "gsw")
    assert spacy.load(tmp_path / "m").lang == "de"


def test_a_review_file_gives_no_scores(dialnorm, tmp_path):
    review = write_review(tmp_path / "review.csv")
    dialnorm("train", review, "-o", tmp_path / "m", "--base-model", "sv")
    meta = spacy.util.load_meta(tmp_path / "m/meta.json")
    assert (meta["lang"], meta["performance"]) == ("sv", {})
    for command in (["evaluate", "-l", "sv"], ["train", review, "-o", tmp_path / "n", "--dev"]):
        with pytest.raises(DialnormError, match="gives no scores"):
            dialnorm(*command, review)


def test_fine_tuning_says_when_it_did_harm(tmp_path):
    corpus, dev = tmp_path / "a.csv", tmp_path / "dev.csv"
    loose = "hunden sprang bort igår kväll,vi fick aldrig mera syn\n"
    corpus.write_text("source,target\n" + "int kan ja,icke kan jag\n" * 5 + loose, "utf-8")
    dev.write_text("source,target\nja vet int va di jör,jag vet inte vad de gör\n", "utf-8")
    result = run_command("train", corpus, "--dev", dev, "-o", tmp_path / "m", "--base-model", "sv")
    names = [line[:13].strip() for line in result.stdout.splitlines()[1:]]
    assert names == ["Do nothing", "Most frequent", "Base model", "This model"]
    assert "worse than 'Base model'" in result.stderr
    assert "Much of this corpus is paraphrase" in result.stderr


def test_wordfreq_is_the_default_word_list(tmp_path):
    pytest.importorskip("wordfreq")
    train = "train", ROOT / "docs/examples/pairs.csv", "--max-steps", 1, "-l", "is", "-o"
    assert "words of wordfreq" in notes_of(*train, tmp_path / "with")
    assert "words of wordfreq" not in notes_of(*train, tmp_path / "without", "--no-wordfreq")
    sizes = [sum(map(len, contents(tmp_path / name).values())) for name in ("with", "without")]
    assert sizes[0] > sizes[1] + 50_000


def test_a_trained_pipeline_can_be_trained_further(dialnorm, toy_corpus, tmp_path):
    dialnorm("train", toy_corpus, "--engine", "lookup", "--output", tmp_path)
    nlp = spacy.load(tmp_path)
    assert nlp.resume_training().learn_rate > 0


def test_a_large_corpus_is_replayed_only_by_an_engine_that_gets_the_setting(
    toy_corpus, monkeypatch
):
    monkeypatch.setattr(recipes, "_LARGE", 10)
    make = partial(recipes.make_recipe, read_corpus(toy_corpus), member="edit", checkpoint=None)
    new, saved, own = make("edit"), make("edit", is_new=False), make("own")
    assert new.engine["replay"] > new.batch_words
    assert saved.batch_words == own.batch_words > new.engine["replay"]
