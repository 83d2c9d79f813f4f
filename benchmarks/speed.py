"""Times the bundled models through each interface, beside a BERT-base forward pass.

    python -m benchmarks.speed [--lang ar] [--text FILE] [--baseline PYTHON] [--only speed]

The default text is in the workflow's assets, so fetch them first. Memory needs Linux.
"""

import argparse
import csv
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from spacy_dialnorm import normalize
from spacy_dialnorm.core.storage import bundled_languages
from spacy_dialnorm.files.lines import read_lines, write_lines

from .texts import count_words, endless, first_words, real_text

TIMERS = Path(__file__).with_name("timers.py")
MEMORY_SIZES = 1_000_000, 2_000_000, 4_000_000
COMMAND_SIZES = 100, 100_000
# These follow `dialnorm`, in a folder that has the input files.
COMMANDS = {
    "normalize, text": "normalize text.txt",
    "normalize, CSV": "normalize table.csv --output out.csv",
    "normalize, to a workbook": "normalize table.csv --output book.xlsx",
    "normalize, a workbook": "normalize book.xlsx --column text --output out.xlsx",
    "normalize, to CoNLL-U": "normalize text.txt --output out.conllu",
    "identify": "identify text.txt",
    "show": "show text.txt --output view.html",
    "review": "review text.txt --output review.xlsx",
    "evaluate": "evaluate pairs.csv",
    "convert": "convert pairs.csv pairs.spacy",
}
Rows = Iterator[tuple[str, str]]


def measure(timer: str, lang: str, path: Path, python: str = sys.executable) -> float:
    """The result of one of the timers, in a new process."""
    return float(subprocess.check_output([python, TIMERS, timer, lang, path]))


def dialnorm(args: Sequence[str], folder: Path, python: str = sys.executable) -> float:
    """The seconds that a command takes, with its start-up."""
    start, command = time.perf_counter(), [python, "-m", "spacy_dialnorm", *args]
    subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


@dataclass
class Benchmark:
    """The measures of one language. Each method gives rows of a table.

    lines: its real text.
    folder: for temporary files.
    runs: how many timings a median is taken of.
    baseline: a Python that has another release installed, to take turns with.
    bert: the yardstick's words a second.
    """

    lang: str
    lines: Sequence[str]
    folder: Path
    runs: int
    baseline: str | None
    bert: float | None

    def _text(self, words: int) -> Path:
        write_lines(path := self.folder / "text.txt", first_words(endless(self.lines), words))
        return path

    def _medians(self, timer: Callable[[str], float]) -> list[float]:
        pythons = [sys.executable, *filter(None, [self.baseline])]
        runs = [list(map(timer, pythons)) for _ in range(self.runs)]
        return list(map(statistics.median, zip(*runs)))

    def _rates(self, name: str, words: int, timer: str | None = None) -> Rows:
        path = self._text(words)
        own, *other = self._medians(
            partial(measure, timer, self.lang, path)
            if timer
            else partial(dialnorm, ["normalize", "--lang", self.lang, path.name], self.folder)
        )
        yield f"{name} on {words:,} words, words/s", f"{words / own:,.0f}"
        if other:
            yield f"{name}, times the baseline", f"{other[0] / own:.2f}"
        if self.bert:
            yield f"{name}, times BERT-base at {self.bert:,.0f}", f"{words / own / self.bert:.0f}"

    def speed(self) -> Rows:
        yield "Words of real text", f"{count_words(self.lines):,}"
        yield from self._rates("`dialnorm normalize`", 1_000_000)
        yield from self._rates("`normalize()`", 100_000, "strings")
        yield from self._rates("`nlp.pipe`", 9_000, "pipe")
        path = self._text(20_000)
        for timer, name in (
            ("single", "`nlp()` on a new sentence"),
            ("start", "`add_pipe` to first result"),
        ):
            medians = self._medians(partial(measure, timer, self.lang, path))
            for whose, seconds in zip((name, f"{name}, baseline"), medians):
                yield f"{whose}, ms", f"{1000 * seconds:.3g}"

    def scale(self) -> Rows:
        for timer, shape in (("short_docs", "short docs"), ("long_doc", "one doc")):
            small, large = (measure(timer, self.lang, self._text(n)) for n in (10_000, 100_000))
            yield f"Time for 10 times the text, as {shape}", f"{large / small:.1f}"

    def memory(self) -> Rows:
        for words in MEMORY_SIZES:
            peak = measure("memory", self.lang, self._text(words))
            yield f"Peak memory of one process on {words:,} words, MB", f"{peak:.0f}"

    def commands(self) -> Rows:
        for words in COMMAND_SIZES:
            lines = read_lines(self._text(words))
            pairs = zip(lines, normalize(lines, self.lang))
            table: list[tuple[str, ...]] = [("text",), *zip(lines)]
            for name, rows in (("table", table), ("pairs", [("source", "target"), *pairs])):
                with (self.folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
                    csv.writer(file).writerows(rows)
            for name, command in COMMANDS.items():
                seconds = dialnorm([*command.split(), "--lang", self.lang], self.folder)
                yield f"{name}, {words:,} words, s", f"{seconds:.1f}"
            (self.folder / "review.xlsx").unlink()


def main() -> None:
    parts = ["speed", "scale", "memory", "commands"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lang", action="append", choices=bundled_languages())
    parser.add_argument("--text", type=Path, help="Your own text, with a sentence on each line.")
    parser.add_argument("--baseline", help="A Python that has another release installed.")
    parser.add_argument("--yardstick", help="A Python that has transformers, if this one has not.")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", action="append", choices=parts)
    args = parser.parse_args()
    languages, parts = args.lang or bundled_languages(), args.only or parts
    table: dict[str, list[str]] = defaultdict(list)
    table[""], table["---"], bert = languages, ["--:"] * len(languages), None
    if "speed" in parts and (args.yardstick or find_spec("transformers")):
        python = args.yardstick or sys.executable
        bert = statistics.median(measure("bert", "", TIMERS, python) for _ in range(args.runs))
    with tempfile.TemporaryDirectory() as scratch:
        for lang in languages:
            lines = read_lines(args.text) if args.text else real_text(lang)
            if not count_words(lines):
                parser.error(f"There is no text for {lang}. Fetch the assets, or give --text.")
            benchmark = Benchmark(lang, lines, Path(scratch), args.runs, args.baseline, bert)
            for name, value in (row for part in parts for row in getattr(benchmark, part)()):
                print(lang, name, value, file=sys.stderr)
                table[name].append(value)
    for name, values in table.items():
        print("|", " | ".join([name, *values]), "|")


if __name__ == "__main__":
    main()
