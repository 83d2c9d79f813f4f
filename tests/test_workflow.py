import subprocess
import sys

import pytest

from .conftest import ROOT

pytest.importorskip("wordfreq")


def test_fetch_copies_good_files_and_refuses_bad_ones(tmp_path, monkeypatch):
    from scripts.fetch import Asset, fetch, md5

    monkeypatch.chdir(tmp_path)
    source = tmp_path / "local/corpus/a.txt"
    source.parent.mkdir(parents=True)
    source.write_text("text")
    destination = (tmp_path / "assets/corpus/a.txt").relative_to(tmp_path)
    with pytest.raises(SystemExit, match="does not have the checksum"):
        fetch(Asset(destination, "", "0" * 32), tmp_path / "local")
    assert not list(destination.parent.iterdir())
    fetch(Asset(destination, "", md5(source)), tmp_path / "local")
    assert destination.read_text() == "text"


def test_the_workflow_is_valid():
    command = [sys.executable, "-m", "spacy", "project", "run", "all", ROOT, "--dry", "--force"]
    result = subprocess.run([*command, "--vars.lang", "sv"], capture_output=True, check=True)
    assert b"configs/sv.cfg" in result.stdout


def test_swedish_model_meets_its_target(bundled, corpora, monkeypatch):
    from scripts import prepare_sv
    from spacy_dialnorm.corpus.aligned import align_entries
    from spacy_dialnorm.evaluation.measures import score_norms
    from spacy_dialnorm.evaluation.pipelines import predict

    if not (corpora / "swedia-finland").exists():
        pytest.skip("needs SweDia")
    monkeypatch.setattr(prepare_sv, "ASSETS", corpora)
    gold = list(align_entries(prepare_sv.swedia("yw")))
    assert score_norms(gold, predict(bundled("sv"), gold))["norm_wer_folded"] <= 0.28
