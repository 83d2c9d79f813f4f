import json
import os
import signal
import subprocess
import sys
import time
from subprocess import PIPE

import pytest
import spacy

from spacy_dialnorm import DialnormError
from spacy_dialnorm.cli import workers

LINES = "فيك تغيرلي مقعدي؟\n\nHello  there\u2028friend\n"
NORMALIZED = "فيك تغير لي مقعدي؟\n\nHello  there\u2028friend\n"


def start(*args, **options):
    command = [sys.executable, "-m", "spacy_dialnorm", "normalize", "--lang", "ar", *args]
    return subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, **options)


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
    path.write_text(LINES * 300 + "😀" * 50_000, "utf-8")
    assert dialnorm("normalize", "--lang", "ar", path) == NORMALIZED * 300 + "😀" * 50_000 + "\n"


def test_identify(dialnorm, text):
    assert dialnorm("identify", "--lang", "ar", text) == "BEI\n-\n-\n"
    first = json.loads(dialnorm("identify", "--lang", "ar", text, "--scores").splitlines()[0])
    assert first["scores"]["BEI"] > 0.5


@pytest.mark.parametrize("processes", ["1", "2"])
def test_a_pipe_is_answered_line_by_line_until_it_closes(processes):
    ascii_locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    with start("--n-process", processes, env=ascii_locale) as process:
        for count in (1, 100):
            process.stdin.write(LINES.encode() * count)
            process.stdin.flush()
            answer = b"".join(process.stdout.readline() for _ in range(3 * count))
            assert answer.decode().replace("\r\n", "\n") == NORMALIZED * count
        process.stdout.close()
        process.stdin.write(LINES.encode())
        process.stdin.flush()
        assert process.stderr.read() == b""


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
@pytest.mark.parametrize("number, processes", [(signal.SIGINT, "2"), (signal.SIGTERM, "1")])
def test_an_interruption_leaves_the_earlier_output(text, number, processes):
    before = text.read_bytes()
    with start("--output", text, "--n-process", processes, start_new_session=True) as process:
        while len(list(text.parent.iterdir())) == 1 and process.poll() is None:
            time.sleep(0.05)
        os.killpg(process.pid, number)
        assert (process.wait(), process.stderr.read()) == (130, b"")
    assert [path.read_bytes() for path in text.parent.iterdir()] == [before]


def test_workers_take_the_settings_and_report_errors(dialnorm, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.csv").write_text("text,city\nx,BEI\ny,Oslo\n")
    (tmp_path / "in/b.txt").write_text("".join(f"{n} {LINES}" for n in range(200)), "utf-8")
    options = ["--dialect-column", "city", "--keep", "تغيرلي", "--n-process", "2"]
    with pytest.raises(DialnormError, match="left out 1 file"):
        dialnorm("normalize", "-l", "ar", tmp_path / "in", "-o", tmp_path / "out", *options)
    assert (tmp_path / "out/b.txt").read_bytes() == (tmp_path / "in/b.txt").read_bytes()


def test_errors_are_one_line():
    with start("missing.txt") as process:
        assert process.communicate()[1].decode().startswith("Error: missing.txt: No such file")
    assert process.returncode == 1


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    nlp = spacy.blank("sv")
    nlp.add_pipe("dialect_normalizer", name="mine", config={"keep": ["mårgon"]})
    path = tmp_path_factory.mktemp("model")
    nlp.to_disk(path)
    return path


@pytest.mark.parametrize("own", [False, True])
def test_controls(dialnorm, saved, text, tmp_path, own):
    text.write_text("Int vet ja, däm sku no kåmma i mårgon.", "utf-8")
    (tmp_path / "keep.txt").write_text("däm\n\n", "utf-8")
    (tmp_path / "own.csv").write_text("word;replacement\nsku;US$\nno;ju nog\n", "utf-8")
    model = ["--model", saved] if own else ["--lang", "sv", "--keep", "mårgon"]
    command = ["normalize", text, *model, "--dialect", "nyland"]
    controls = [
        *("--keep", "int", "--keep-file", tmp_path / "keep.txt"),
        *("--keep-pattern", r"kå\w+|\${2}", "--replacements", tmp_path / "own.csv"),
    ]
    assert dialnorm(*command, *controls) == "Int vet jag, däm US$ ju nog kåmma i mårgon.\n"
    all_words, sure_words = (
        json.loads(dialnorm(*command, "--alternatives", "2", "--min-score", least))["words"]
        for least in ("0", "1")
    )
    place = min(
        (place for place, word in enumerate(all_words) if word["norm"] != word["text"]),
        key=lambda place: all_words[place]["score"],
    )
    best, second = all_words[place]["alternatives"]
    assert best["norm"] == all_words[place]["norm"]
    assert best["score"] > second["score"]
    assert sure_words[place]["norm"] == sure_words[place]["text"]


def test_all_dialect(dialnorm, text):
    text.write_text("أعلنت الحكومة أن الانتخابات ستجرى في أكتوبر.", "utf-8")
    assert dialnorm("normalize", "-l", "ar", text).startswith("أعلنت")
    assert dialnorm("normalize", "-l", "ar", text, "--all-dialect").startswith("اعلنت")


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


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("command", ["normalize", "show"])
def test_a_full_disk_is_one_line(text, command):
    arguments = [sys.executable, "-m", "spacy_dialnorm", command, "--lang", "ar", text]
    with open("/dev/full", "wb") as full:
        result = subprocess.run(arguments, stdout=full, stderr=PIPE, text=True)
    assert result.returncode == 1
    assert result.stderr == "Error: No space left on device. Free some space, or write elsewhere.\n"


def test_a_bundled_model_runs_without_spacy(text):
    program = "import sys; sys.modules['spacy'] = None; from spacy_dialnorm.cli import main; main()"
    for command in ("normalize", "identify"):
        arguments = [sys.executable, "-c", program, command, "--lang", "ar", text, "-f", "csv"]
        assert b",BEI" in subprocess.run(arguments, capture_output=True, check=True).stdout


def test_only_large_input_starts_processes(dialnorm, text, monkeypatch):
    start_pool, pools = workers._start_pool, []

    def start_and_wait(setup):
        pools.append(start_pool(setup))
        pools[-1][1].result()
        return pools[-1]

    monkeypatch.setattr(workers, "_start_pool", start_and_wait)
    monkeypatch.setattr(workers, "_cores", lambda: 2)
    monkeypatch.setattr(workers, "_PROCESS_WORTH", 20_000)
    for count, processes in ((10, 0), (2000, 1)):
        text.write_text("".join(f"{n}\n{LINES}" for n in range(count)), "utf-8")
        expected = "".join(f"{n}\n{NORMALIZED}" for n in range(count))
        assert (dialnorm("normalize", "-l", "ar", text), len(pools)) == (expected, processes)
