"""The papers' workflows, end to end on a few lines."""

import sys
from pathlib import Path

import pytest

pytest.importorskip("transformers")
pytestmark = pytest.mark.extras


def run(script, monkeypatch, *options):
    monkeypatch.setattr(sys, "argv", ["script", "--steps", "1", *options])
    script.main()
    (table,) = Path("metrics").iterdir()
    return [line.strip("| ").split(" | ") for line in table.read_text("utf-8").splitlines()[2:]]


def test_arabic(tmp_path, monkeypatch):
    from scripts.papers import arabic

    monkeypatch.chdir(tmp_path)
    arabic.MADAR.mkdir(parents=True)
    for split in ("train", "dev"):
        pairs = "dialect\traw\tCODA\nBEI\tتاني\tثاني\nCAI\tكده\tكده\n"
        (arabic.MADAR / f"{split}.tsv").write_text(pairs, "utf-8")
    edits = "S تاني\nA 0 1|||Replace|||ثاني|||REQUIRED|||-NONE-|||0\n\nS كده\n"
    (arabic.MADAR / "dev.m2").write_text(edits, "utf-8")
    rows = run(arabic, monkeypatch)
    assert [(row[0], row[6]) for row in rows[:2]] == [("Do nothing", "50.00"), ("Lookup", "0.00")]
    names = ["control token", "ensemble"]
    assert [row[:2] for row in rows[3:]] == [
        [f"Small, {name}", dialects] for name in names for dialects in ("predicted", "gold")
    ]


def test_a_pretrained_model_gets_each_control_text():
    from scripts.papers import arabic

    systems = dict(arabic.systems(arabic.CONFIGS / "papers/arat5.cfg", {}))
    engines = {name: c["components"]["dialect_normalizer"]["engine"] for name, c in systems.items()}
    assert engines.pop("ensemble")["member"] == engines["none"]
    controls = ["none", "city", "msa_phrase", "dialect_phrase", "digit"]
    assert {name: e["control"] for name, e in engines.items()} == dict(zip(controls, controls))


def test_swedish_takes_a_user_s_corpus(tmp_path, monkeypatch, capsys):
    from scripts.papers import swedish

    monkeypatch.chdir(tmp_path)
    Path("a.tsv").write_text("source\ttarget\n" + "Ja vet ...\tJag vet!\n" * 10)
    rows = run(swedish, monkeypatch, "--corpus", "a.tsv")
    assert rows[0] == ["Do nothing", "50.00", "50.00"]
    assert [row[0] for row in rows[2:]] == [f"Chunks of {size}" for size in range(1, 6)]
    assert "Train: 7 lines, 14 words" in capsys.readouterr().out
