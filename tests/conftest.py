import os
import random
from functools import cache
from pathlib import Path

import pytest
import spacy
from hypothesis import settings
from typer.testing import CliRunner

from spacy_dialnorm.cli import app

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def corpora():
    """The public corpora, laid out as in assets/."""
    for folder in (os.environ.get("DIALNORM_DATA"), ROOT.parent / "shared/data", ROOT / "assets"):
        if folder and Path(folder, "madar-coda").exists():
            return Path(folder).resolve()
    pytest.skip("set DIALNORM_DATA to a folder of the corpora")


@pytest.fixture(scope="session")
def bundled():
    @cache
    def load(lang):
        nlp = spacy.blank(lang)
        nlp.add_pipe("dialect_normalizer")
        return nlp

    return load


def run_command(*args):
    result = CliRunner().invoke(app, [str(arg) for arg in args], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def notes_of(*args):
    return run_command(*args).stderr


@pytest.fixture(scope="session")
def dialnorm():
    return lambda *args: run_command(*args).stdout


@pytest.fixture(scope="session")
def toy_pairs():
    """Sentences of an invented language: `hill` writes k as ch, `coast` doubles every a."""
    rng = random.Random(0)
    syllables = [c + v for c in "klmprst" for v in "aiou"]
    words = ["".join(rng.choices(syllables, k=rng.randint(2, 4))) for _ in range(1500)]
    pairs = []
    for index in range(400):
        target = " ".join(rng.choices(words, k=rng.randint(3, 8))) + "."
        dialect, old, new = ("hill", "k", "ch") if index % 2 else ("coast", "a", "aa")
        pairs.append((target.replace(old, new), target, dialect))
    return pairs


@pytest.fixture(scope="session")
def toy_corpus(toy_pairs, tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "pairs.tsv"
    rows = [("source", "target", "dialect"), *toy_pairs]
    path.write_text("".join("\t".join(row) + "\n" for row in rows), "utf-8")
    return path
