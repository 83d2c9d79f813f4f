import json
import subprocess
import sys

import pytest

from spacy_dialnorm import DialnormError

LINES = "فيك تغيرلي مقعدي؟\n\nHello  there\u2028friend\n"
NORMALIZED = "فيك تغير لي مقعدي؟\n\nHello  there\u2028friend\n"


def run_module(*args, stdin=b""):
    command = [sys.executable, "-m", "spacy_dialnorm", *args]
    return subprocess.run(command, input=stdin, capture_output=True)


@pytest.fixture
def text(tmp_path):
    path = tmp_path / "text.txt"
    path.write_bytes(LINES.replace("\n", "\r\n").encode("utf-8-sig"))
    return path


def test_normalize_writes_a_line_for_each_line(dialnorm, text):
    assert dialnorm("normalize", "--lang", "ar", text) == NORMALIZED
    assert dialnorm("normalize", "--lang", "ar", text, "--dialect", "MSA") == LINES


def test_long_input_spans_batches(dialnorm, tmp_path):
    path = tmp_path / "long.txt"
    path.write_text(LINES * 3000 + "😀" * 50_000, "utf-8")
    assert dialnorm("normalize", "--lang", "ar", path) == NORMALIZED * 3000 + "😀" * 50_000 + "\n"


def test_identify(dialnorm, text):
    assert dialnorm("identify", "--lang", "ar", text) == "BEI\n-\n-\n"
    first = json.loads(dialnorm("identify", "--lang", "ar", text, "--scores").splitlines()[0])
    assert first["scores"]["BEI"] > 0.5


def test_standard_input():
    result = run_module("normalize", "--lang", "ar", stdin=LINES.encode())
    assert result.stdout.decode().replace("\r\n", "\n") == NORMALIZED


def test_errors_are_one_line():
    result = run_module("normalize", "--lang", "ar", "missing.txt")
    assert result.returncode == 1
    assert result.stderr.decode().startswith("Error: missing.txt: No such file")


@pytest.mark.parametrize(
    "options, message",
    [([], "either --lang"), (["--lang", "fi"], "dialnorm train"), (["-m", "none"], "no pipeline")],
)
def test_a_model_is_needed(dialnorm, text, options, message):
    with pytest.raises(DialnormError, match=message):
        dialnorm("normalize", text, *options)


def test_an_overlong_line_is_refused(dialnorm, text):
    text.write_text("a\n" + "a " * 600_000)
    with pytest.raises(DialnormError, match="line 2: longer than"):
        dialnorm("normalize", "--lang", "ar", text)
