import os
import random
import re
import shlex
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path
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


@pytest.mark.parametrize("workflow", ["tagging", "arabic-tagger", "paper-arabic", "paper-swedish"])
def test_workflows_name_scripts_that_exist(workflow):
    project = srsly.read_yaml(ROOT / "project.yml")
    commands = {command["name"]: command["script"] for command in project["commands"]}
    for line in (line for step in project["workflows"][workflow] for line in commands[step]):
        for module in re.findall(r" (scripts\.[\w.]+)", line) or [line]:
            assert (ROOT / module.replace(".", "/")).with_suffix(".py").exists()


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


def test_no_workflow_writes_a_tracked_file():
    project = srsly.read_yaml(ROOT / "project.yml")
    steps = {step for workflow in project["workflows"].values() for step in workflow}
    scripts = {command["name"]: " ".join(command["script"]) for command in project["commands"]}
    assert [name for name, script in scripts.items() if "scripts.bundle" in script] == ["bundle"]
    assert "bundle" not in steps


def test_every_corpus_of_a_group_is_pinned(monkeypatch):
    from scripts import fetch

    monkeypatch.chdir(ROOT)
    project = srsly.read_yaml("project.yml")
    monkeypatch.setattr(srsly, "read_yaml", lambda _: project)
    for folder in {folder for group in fetch.FOLDERS.values() for folder in group}:
        urls = [asset.url for asset in fetch.declared(folder, "test")]
        assert urls and all(re.search("/[0-9a-f]{40}", url) for url in urls), folder


@pytest.mark.parametrize("posix", [True, False], ids=["posix", "windows"])
def test_fetch_takes_a_path_with_a_space_and_needs_no_extra(tmp_path, posix):
    commands = srsly.read_yaml(ROOT / "project.yml")["commands"]
    [line] = next(command["script"] for command in commands if command["name"] == "fetch")
    for name, value in {"lang": "ar", "split": "dev", "local_data": "my data"}.items():
        line = line.replace(f"${{vars.{name}}}", value)
    asset = {"dest": "assets/shami-coda/annotations.json", "url": ""}
    srsly.write_yaml(tmp_path / "project.yml", {"assets": [asset]})
    (tmp_path / "my data/shami-coda").mkdir(parents=True)
    (tmp_path / "my data/shami-coda/annotations.json").write_text("[1, 2, 3, 4]")
    (tmp_path / "wordfreq.py").write_text("raise ImportError")
    command = [sys.executable, *shlex.split(line, posix=posix)[1:]]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(ROOT)}, check=True)
    assert srsly.read_json(tmp_path / "assets/shami-coda/dev.json") == [1, 4]


def test_swissdial_stays_zipped(tmp_path, monkeypatch):
    from scripts.fetch import Asset, fetch_swissdial

    monkeypatch.chdir(tmp_path)
    archive = Asset(Path("assets/swissdial/data.zip"), "", None)
    archive.path.parent.mkdir(parents=True)
    names = [f"data/topics/swissdial_{part}.tsv" for part in ("dev_dial", "dev_deu", "test_deu")]
    with zipfile.ZipFile(archive.path, "w") as whole:
        for name in names:
            whole.writestr(name, "text")
    monkeypatch.delenv("SWISSDIAL_PASSWORD", raising=False)
    assert fetch_swissdial(archive, None) == []
    monkeypatch.setenv("SWISSDIAL_PASSWORD", "any")
    assert zipfile.ZipFile(*fetch_swissdial(archive, None)).namelist() == names[:2]


def test_an_own_corpus_is_split_in_three(toy_corpus, toy_pairs, tmp_path):
    from scripts.split import main
    from spacy_dialnorm.corpus.readers import read_corpus

    main(toy_corpus, tmp_path, "sl")
    parts = [read_corpus(tmp_path / f"{name}.spacy") for name in ("train", "dev", "test")]
    assert list(map(len, parts)) == [324, 36, 40]
    assert sorted(s.source for part in parts for s in part) == sorted(p[0] for p in toy_pairs)


def test_the_metadata_names_the_terms_of_every_source():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert all(list(ROOT.glob(pattern)) for pattern in project["license-files"])
    sources = (ROOT / "NOTICE.md").read_text("utf-8").split("\n## ")[1]
    terms = re.findall(r"CC\S*(?: BY\S*)? \d\.\d|MIT|Apache-2.0|LGPL-3.0|LicenseRef[\w-]+", sources)
    declared = project["license"].replace("-only", "").split(" AND ")
    assert {each.replace(" ", "-") for each in terms} == set(declared)
