import pickle
import shutil
import subprocess
import sys
import zlib

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_dialnorm import DialnormError, make_example
from spacy_dialnorm.core import storage
from spacy_dialnorm.engines.edit.engine import EditEngine

from .conftest import ROOT

TEXTS = ["أنا بعطيك رقم تلفونو و عنوانو.", "أنا مش عايز أروح النهارده.", ""]


def results(nlp):
    return [
        (doc._.dialect_scores, doc._.normalized, [token._.norm_score for token in doc])
        for doc in nlp.pipe(TEXTS)
    ]


@pytest.fixture
def unused():
    nlp = spacy.blank("ar")
    nlp.add_pipe("dialect_identifier")
    nlp.add_pipe("dialect_normalizer")
    return nlp


def test_saving_before_first_use_saves_the_weights(unused, tmp_path, monkeypatch):
    unused.to_disk(tmp_path)
    expected = results(unused)
    monkeypatch.setattr(storage, "BUNDLED", tmp_path / "nowhere")
    assert results(spacy.load(tmp_path)) == expected


def test_bytes_and_pickles(unused):
    before_use = pickle.dumps(unused)
    expected = results(unused)
    assert results(pickle.loads(before_use)) == expected
    assert results(pickle.loads(pickle.dumps(unused))) == expected
    assert results(unused.from_bytes(unused.to_bytes())) == expected


def test_a_bare_initialize_keeps_the_weights(unused):
    expected = results(unused)
    unused.initialize()
    assert results(unused) == expected


@pytest.mark.parametrize("method", ["spawn", "fork"][: 1 + (sys.platform == "linux")])
def test_worker_processes(unused, tmp_path, method):
    script = tmp_path / "workers.py"
    script.write_text(
        f"""
import multiprocessing, spacy
if __name__ == "__main__":
    multiprocessing.set_start_method({method!r})
    nlp = spacy.blank("ar")
    nlp.add_pipe("dialect_normalizer")
    docs = nlp.pipe({TEXTS!a}, n_process=2, batch_size=1)
    print(ascii([(doc._.dialect, doc._.normalized) for doc in docs]))
"""
    )
    output = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    expected = [(doc._.dialect, doc._.normalized) for doc in unused.pipe(TEXTS)]
    assert output.stdout.strip() == ascii(expected)


def test_damaged_and_newer_models_are_refused(unused, tmp_path, monkeypatch):
    unused.to_disk(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(storage, "FORMAT_VERSION", 0)
        with pytest.raises(DialnormError, match="newer release"):
            spacy.load(tmp_path)
    path = tmp_path / "dialect_normalizer" / "engine.bin"
    path.write_bytes(path.read_bytes()[:1000])
    with pytest.raises(DialnormError, match="engine.bin: the model is damaged"):
        spacy.load(tmp_path)


@pytest.mark.parametrize("lang", ["ar", "de", "nb", "sv"])
def test_bundled_models_are_small_and_have_cards(lang):
    files = {path.name: path.stat().st_size for path in (storage.BUNDLED / lang).iterdir()}
    kinds = sorted(name.partition("-")[0] for name in files)
    assert kinds == ["README.md", "engine.bin", "identifier.bin", "shortlists"]
    assert sum(files.values()) <= 12 * 10**6


@pytest.mark.parametrize("name", ["format_1", "format_2"], ids=["0.1.0", "0.2.0"])
def test_an_earlier_pipeline_gives_its_saved_output_and_trains_on(toy_pairs, name):
    folder = ROOT / "tests/data" / name
    nlp = spacy.load(folder, exclude=["vocab", "tokenizer"])
    saved = list(DocBin().from_disk(folder / "output.spacy").get_docs(nlp.vocab))
    assert any(doc._.normalized != doc.text for doc in saved)
    for pipeline in (nlp, nlp.from_bytes(nlp.to_bytes())):
        for old, new in zip(saved, pipeline.pipe(doc.text for doc in saved), strict=True):
            assert (new._.dialect, new._.normalized) == (old._.dialect, old._.normalized)
            scores = [[token._.norm_score for token in doc] for doc in (old, new)]
            assert scores[1] == pytest.approx(scores[0], abs=1e-3)
    source, target, dialect = toy_pairs[-1]
    optimizer = nlp.resume_training()
    for _ in range(21):
        nlp.update([make_example(nlp, source, target, dialect)], sgd=optimizer)
    assert nlp(source)._.normalized == target


def test_what_an_earlier_train_command_saved_resumes_training(toy_pairs, tmp_path):
    folder = shutil.copytree(ROOT / "tests/data/format_2", tmp_path / "model")
    config = spacy.util.load_config(folder / "config.cfg")
    config["training"]["optimizer"]["learn_rate"] = {
        "@schedules": "warmup_linear.v1",
        "initial_rate": 0.008,
        "warmup_steps": 3,
        "total_steps": "${training.max_steps}",
    }
    config.to_disk(folder / "config.cfg")
    examples = [make_example(spacy.blank("xx"), *toy_pairs[0])]
    for start in ("resume_training", "initialize", None):
        nlp = spacy.load(folder, exclude=["vocab", "tokenizer"])
        losses = nlp.update(examples, sgd=start and getattr(nlp, start)())
        assert "dialect_normalizer" in losses


@pytest.mark.parametrize(
    "source, message",
    [
        ("ar/identifier.bin", "damaged, or is for another component"),
        ("sv/engine.bin", "identifier beside it is for BEI"),
        (None, "lacks this file"),
    ],
)
def test_mismatched_and_missing_files_are_refused(unused, tmp_path, source, message):
    unused.to_disk(tmp_path)
    path = tmp_path / "dialect_normalizer" / "engine.bin"
    path.unlink()
    if source:
        path.write_bytes((storage.BUNDLED / source).read_bytes())
    with pytest.raises(DialnormError, match=f"engine.bin: .*{message}"):
        spacy.load(tmp_path)


def test_loading_never_unpickles(unused, tmp_path):
    unused.to_disk(tmp_path)
    objects = {b"nd": True, b"type": "|O", b"kind": b"", b"shape": [1], b"data": pickle.dumps([1])}
    for content in (zlib.compress(pickle.dumps({"format": 1, "data": {}})), storage.pack(objects)):
        (tmp_path / "dialect_normalizer" / "engine.bin").write_bytes(content)
        with pytest.raises(DialnormError, match="damaged"):
            spacy.load(tmp_path)


def test_a_migration_is_told_the_files_version(monkeypatch):
    versions, migrate = [], EditEngine.migrate

    def spy(self, data, version):
        versions.append(version)
        return migrate(self, data, version)

    monkeypatch.setattr(EditEngine, "migrate", spy)
    for name in ("format_1", "format_2"):
        nlp = spacy.load(ROOT / "tests/data" / name, exclude=["vocab", "tokenizer"])
    nlp.from_bytes(nlp.to_bytes())
    assert versions == [1, 2, storage.FORMAT_VERSION]
