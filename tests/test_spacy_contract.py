"""What spaCy's users expect of any component, and that other programs are not disturbed."""

import pickle
import subprocess
import sys
import tomllib
from ast import Import, ImportFrom, parse, walk

import numpy as np
import pytest
import spacy
import srsly
from spacy.cli.debug_config import debug_config
from spacy.matcher import PhraseMatcher
from spacy.tokens import Doc, DocBin
from thinc.api import Adam

from spacy_dialnorm import find_phrases, make_example

from .conftest import ROOT
from .test_backends import ENCODER, add_network, train
from .test_components import BEIRUT, BEIRUT_CODA, MSA, norms
from .test_controls import pipeline

pytestmark = pytest.mark.filterwarnings(r"ignore:\[W101\]")


def run(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert not done.returncode, done.stderr


def test_other_programs_are_not_disturbed():
    run(f"""
import csv, gc, sys, warnings, spacy
from spacy.tokens import Doc, Token
nlp = spacy.blank("ar")
assert sum(name.startswith("spacy_dialnorm") for name in sys.modules) <= 12
state = lambda: (csv.field_size_limit(), list(warnings.filters), gc.isenabled())
before = state()
from spacy_dialnorm import DialnormError, make_example, normalize
assert normalize({BEIRUT!a}, "ar") == {BEIRUT_CODA!a}
Doc.set_extension("normalized", default="mine")
try:
    nlp.add_pipe("dialect_normalizer")
    raise SystemExit("no error")
except DialnormError as error:
    assert "Doc._.normalized" in str(error)
assert nlp("a")._.normalized == "mine" and not Token.has_extension("norm")
Doc.remove_extension("normalized")
engine = nlp.add_pipe("dialect_normalizer").engine
run, seen = engine.normalize_run, []
engine.normalize_run = lambda *arguments: seen.append(state()) or run(*arguments)
assert next(nlp.pipe([{BEIRUT!a}]))._.normalized == {BEIRUT_CODA!a}
assert seen == [before] == [state()]
""")


def test_saved_docs_and_pickles_open_in_a_new_process(bundled, tmp_path):
    docs, pickled = tmp_path / "docs.spacy", tmp_path / "nlp.pickle"
    DocBin(store_user_data=True, docs=[bundled("ar")(BEIRUT)]).to_disk(docs)
    pickled.write_bytes(pickle.dumps(bundled("ar")))
    run(f"""
import pickle, spacy, spacy_dialnorm
from spacy.tokens import Doc, DocBin
spacy_dialnorm.register_extensions()
[doc] = DocBin().from_disk({str(docs)!a}).get_docs(spacy.blank("ar").vocab)
assert (doc._.normalized, doc[0]._.norm_parts) == ({BEIRUT_CODA!a}, ())
Doc.remove_extension("normalized")
assert pickle.load(open({str(pickled)!a}, "rb"))(doc.text)._.normalized == {BEIRUT_CODA!a}
""")


def test_norms_can_be_set_while_retokenizing(bundled):
    doc = bundled("ar")(BEIRUT)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2], attrs={"_": {"norm": "خذ"}})
        retokenizer.merge(doc[4:6], attrs={"_": {"norm_score": 0.5}})
        retokenizer.split(
            doc[2], ["ر", "قم"], [doc[3]] * 2, {"_": [{"norm": "أ"}, {"norm": "رقام"}]}
        )
    assert [token._.norm for token in doc] == ["خذ", "أ", "رقام", "تلفونه", "وعنوانه", "."]
    assert doc._.normalized == "خذ أرقام تلفونه وعنوانه."


def test_a_processed_and_a_fresh_doc_can_be_joined(bundled):
    nlp = bundled("ar")
    joined = Doc.from_docs([nlp(MSA), nlp.make_doc(BEIRUT)])
    assert joined._.normalized == f"{MSA} {BEIRUT}"
    assert nlp(joined)._.normalized == f"{MSA} {BEIRUT_CODA}"
    assert Doc.from_docs([nlp("ok"), nlp("ok")])._.normalized == "ok ok"


def test_a_line_break_ends_a_sentence_after_a_sentencizer():
    nlp, english = pipeline("de"), "I do not know what he is doing in the garden"
    text = f"Das isch nöd so guet gsi\n{english}\nMir gönd jetzt hei"
    expected = nlp(text)._.normalized
    nlp.add_pipe("sentencizer", first=True)
    assert nlp(text)._.normalized == expected != text
    assert english in expected


def test_a_dialect_on_part_of_a_sentence_counts(bundled):
    doc = bundled("ar").make_doc(BEIRUT)
    doc._.dialect, doc[3:]._.dialect = "BEI", "MSA"
    assert bundled("ar")(doc)._.normalized == "انا باعطيك رقم تلفونو و عنوانو."


def test_a_second_normalizer_adds_to_the_first(toy_pairs):
    nlp = pipeline()
    config = {
        "engine": {"@misc": "spacy_dialnorm.LookupEngine.v1"},
        "replacements": {"رقم": "نمرة"},
    }
    second = nlp.add_pipe("dialect_normalizer", "second", config=config)
    second.initialize(lambda: [make_example(nlp, *pair) for pair in toy_pairs])
    source, target, dialect = next(pair for pair in toy_pairs if pair[0].count("ch") > 3)
    doc = nlp.make_doc(f"{BEIRUT}\n{source}")
    for _ in range(2):
        assert nlp(doc)._.normalized == f"{BEIRUT_CODA.replace('رقم', 'نمرة')}\n{target}"
        assert [doc[:2]._.dialect, doc[-2:]._.dialect] == ["BEI", dialect]


def test_assigned_settings_count_and_are_saved(tmp_path):
    nlp = pipeline()
    pipe = nlp.get_pipe("dialect_normalizer")
    pipe.keep, pipe.replacements, pipe.dialect = ["تلفونو"], {"رقم": "$"}, "BEI"
    expected = BEIRUT_CODA.replace("رقم تلفونه", "$ تلفونو")
    assert nlp(BEIRUT)._.normalized == expected
    for _ in range(2):
        nlp.to_disk(tmp_path)
        nlp = spacy.load(tmp_path)
        assert nlp(BEIRUT)._.normalized == expected
    overridden = spacy.load(tmp_path, config={"components.dialect_normalizer.dialect": "CAI"})
    assert overridden(BEIRUT)._.dialect == "CAI"
    with pytest.raises(ValueError, match="from 0 to 1"):
        pipe.min_score = 2


def test_other_params_count_only_while_they_are_used():
    nlp = pipeline("sv", use_dialect=False)

    def scores():
        return [token._.norm_score for token in nlp("ja va såmmararbeetare på teevlingar")]

    before, model = scores(), nlp.get_pipe("dialect_normalizer").model
    zeros = {(n.id, p): np.zeros_like(n.get_param(p)) for n in model.walk() for p in n.param_names}
    with nlp.use_params(zeros):
        assert scores() != pytest.approx(before, abs=1e-3)
    assert scores() == pytest.approx(before)


def test_phrases_are_found_in_any_spelling(bundled):
    nlp = bundled("de")
    matcher = PhraseMatcher(nlp.vocab, attr="NORM")
    matcher.add("street", [nlp("die Straße")])
    assert len(matcher(nlp("Die Strasse ist breit, und die Straße ist lang."))) == 2
    doc = bundled("ar")(f"{BEIRUT} فيك تغيرلي مقعدي؟")
    spans = find_phrases(doc, ["أنا باعطيك", "وعنوانه", "تغير لي", "لي مقعدي", "عنوانه"])
    assert [span.text for span in spans] == ["أنا بعطيك", "و عنوانو", "تغيرلي", "تغيرلي مقعدي"]


@pytest.mark.parametrize("text", [BEIRUT, MSA, "ok"])
def test_json_keeps_the_norms(bundled, text):
    doc = bundled("ar")(text)
    names = ["norm", "norm_whitespace", "norm_score", "dialect", "dialect_region"]
    copy = Doc(doc.vocab).from_json(srsly.json_loads(srsly.json_dumps(doc.to_json(names))))
    assert (norms(copy), copy._.dialect_region) == (norms(doc), doc._.dialect_region)


def test_excluded_parts_are_neither_saved_nor_loaded(bundled, tmp_path):
    pipe = bundled("ar").get_pipe("dialect_normalizer")
    assert list(srsly.msgpack_loads(pipe.to_bytes(exclude=["engine"]))) == ["identifier"]
    pipe.to_disk(tmp_path, exclude=["engine"])
    assert [path.name for path in tmp_path.iterdir()] == ["identifier.bin"]
    nlp = pipeline()
    nlp.get_pipe("dialect_normalizer").from_disk(tmp_path, exclude=["engine"])
    assert nlp(BEIRUT)._.normalized == BEIRUT_CODA


LISTENER = {"@architectures": "spacy.Tok2VecListener.v1", "width": 32}


def test_an_identifier_loads_after_replace_listeners(tmp_path):
    nlp = spacy.blank("xx")
    nlp.add_pipe("tok2vec", config={"model": ENCODER})
    add_network(nlp, LISTENER)
    expected = train(nlp)("cha chi")._.dialect_scores
    nlp.replace_listeners("tok2vec", "dialect_identifier", ["backend.tok2vec"])
    nlp.remove_pipe("tok2vec")
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path)("cha chi")._.dialect_scores == pytest.approx(expected)


def test_a_normalizer_loads_after_replace_listeners(toy_pairs, tmp_path):
    nlp = spacy.blank("xx")
    nlp.add_pipe("tok2vec", config={"model": ENCODER})
    engine = {
        "@misc": "spacy_dialnorm.ListeningEditEngine.v1",
        "model": {"@architectures": "spacy_dialnorm.CharTagger.v1"},
        "tok2vec": LISTENER,
    }
    nlp.add_pipe("dialect_normalizer", config={"engine": engine, "use_dialect": False})
    examples = [make_example(nlp, *pair) for pair in toy_pairs[:20]]
    nlp.initialize(lambda: examples)
    nlp.update(examples, sgd=Adam())
    nlp.replace_listeners("tok2vec", "dialect_normalizer", ["engine.tok2vec"])
    nlp.remove_pipe("tok2vec")
    nlp.to_disk(tmp_path)
    source, target, _ = toy_pairs[0]
    assert spacy.load(tmp_path)(source)._.normalized == target


def test_training_resumes_though_the_schedule_had_a_variable(toy_pairs, tmp_path):
    config = spacy.util.load_config(ROOT / "configs/lookup.cfg")
    config["training"]["optimizer"]["learn_rate"] = "${training.dropout}"
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    nlp.initialize(lambda: [make_example(nlp, *toy_pairs[0])])
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path).resume_training().learn_rate == config["training"]["dropout"]


NEEDS = {
    "Seq2Seq": "transformers",
    "CharNMT": "torch",
    "Camel": "camel_tools",
    "spacy-transformers": "spacy_transformers",
}


def config_case(path):
    packages = [package for word, package in NEEDS.items() if word in path.read_text("utf-8")]
    return pytest.param(path, packages, id=path.stem, marks=[pytest.mark.extras] * bool(packages))


@pytest.mark.parametrize(
    "path, packages", list(map(config_case, sorted(ROOT.glob("configs/**/*.cfg"))))
)
def test_the_configs_are_complete(path, packages, capsys):
    for package in packages:
        pytest.importorskip(package)
    debug_config(path, overrides={"paths.train": "train.spacy", "paths.dev": "dev.spacy"})
    assert "Config is valid" in capsys.readouterr().out


def test_every_imported_package_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    required = sum(project["optional-dependencies"].values(), project["dependencies"])
    declared = {each.split(">")[0].replace("-", "_").lower() for each in required}
    imported = set()
    for path in ROOT.glob("spacy_dialnorm/**/*.py"):
        for node in walk(parse(path.read_text("utf-8"))):
            if isinstance(node, Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    assert imported - sys.stdlib_module_names <= declared
