import pickle
import subprocess
import sys

import pytest
import spacy

from spacy_dialnorm import DialnormError
from spacy_dialnorm.components import storage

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


@pytest.mark.parametrize("lang, megabytes", [("ar", 10), ("de", 8), ("nb", 8), ("sv", 8)])
def test_bundled_models_are_small_and_have_cards(lang, megabytes):
    files = {path.name: path.stat().st_size for path in (storage.BUNDLED / lang).iterdir()}
    assert set(files) == {"engine.bin", "identifier.bin", "README.md"}
    assert sum(files.values()) <= megabytes * 10**6
