"""Runs the examples of each page in order: `python` blocks, and `console` blocks."""

import contextlib
import io
import re
import shlex
import shutil

import pytest

from .conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def run_python(code, names):
    """What a line prints must be the comment at its end."""
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(code, names)
    assert output.getvalue().splitlines() == re.findall(r"print\(.*\)  +# (.*)", code)


def run_console(session, dialnorm):
    """Where a command's output is shown, it must be just that."""
    for exchange in session.removeprefix("$ ").split("\n$ "):
        command, *shown = exchange.splitlines()
        program, *args = shlex.split(command)
        assert program == "dialnorm"
        output = dialnorm(*args).splitlines()
        assert output == (shown or output)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples(page, dialnorm, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs/examples", tmp_path / "docs/examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            run_python(code, names)
        else:
            run_console(code, dialnorm)


def test_links_lead_somewhere():
    for page in [*PAGES, *ROOT.glob("spacy_dialnorm/models/*/README.md")]:
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / link).exists(), f"{page.name}: {link}"
