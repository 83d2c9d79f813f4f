import random
import subprocess
import sys
from statistics import mode

import pytest
import srsly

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


@pytest.mark.parametrize("workflow", ["tagging", "paper-arabic", "paper-swedish"])
def test_workflows_name_scripts_that_exist(workflow):
    project = srsly.read_yaml(ROOT / "project.yml")
    commands = {command["name"]: command["script"] for command in project["commands"]}
    for line in (line for step in project["workflows"][workflow] for line in commands[step]):
        assert (ROOT / line.split()[2].replace(".", "/")).with_suffix(".py").exists()


def test_made_up_swiss_german_follows_the_sound_correspondences(monkeypatch):
    from scripts.swiss_spelling import NOUN, VERB, Speller

    monkeypatch.chdir(ROOT)
    speller = Speller({"hausordnung": NOUN, "gezeichnet": VERB}, random.Random(0))
    for norm, spelling in (("hausordnung", "huusordnig"), ("gezeichnet", "zeichnet")):
        assert mode(speller.respell(norm) for _ in range(50)) == spelling
    assert speller.respell("nicht mehr") in speller.listed["nicht mehr"]
    assert speller.respell("obama") == "obama"


def test_arabic_clitics_are_joined_and_the_stem_is_scored(corpora, monkeypatch):
    from scripts.tagging import corpora as tagged

    monkeypatch.setattr(tagged, "ASSETS", corpora)
    words = {word.text: word.tag for word in tagged.arabic_standard("dev")[0]}
    assert words["للحظر"] == "NOUN"
    assert {word.text: word.tag for word in next(tagged.tweets("egy"))}["بيحبك"] == "VERB"


def test_swedish_model_meets_its_target(bundled, corpora, monkeypatch):
    from scripts import prepare_sv
    from spacy_dialnorm.corpus.aligned import align_entries
    from spacy_dialnorm.evaluation.measures import score_norms
    from spacy_dialnorm.evaluation.predictions import predict

    if not (corpora / "swedia-finland").exists():
        pytest.skip("needs SweDia")
    monkeypatch.setattr(prepare_sv, "ASSETS", corpora)
    gold = list(align_entries(prepare_sv.swedia("yw")))
    assert score_norms(gold, predict(bundled("sv"), gold))["norm_wer_folded"] <= 0.28
