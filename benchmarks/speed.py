"""Times the bundled models through each interface, beside a BERT-base forward pass.

    python -m benchmarks.speed [--lang ar] [--text FILE]

The default text is held out by the workflow, so run its `convert` step first. Memory needs Linux.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

from spacy_dialnorm.core.storage import bundled_languages
from spacy_dialnorm.files.lines import read_lines, write_lines

from .texts import count_words, endless, first_words, held_out_text

SIZES = {"line": 1, "small": 10_000, "large": 100_000, "file": 500_000}
MEMORY_SIZES = 1_000_000, 2_000_000


def measure(timer: str, lang: str, path: Path, runs: int = 1) -> float:
    command = [sys.executable, "-m", "benchmarks.timers", timer, lang, str(path)]
    return statistics.median(float(subprocess.check_output(command)) for _ in range(runs))


def seconds_of(*args: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *args], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def speed(lang: str, text: Path, bert: float | None, runs: int) -> Iterator[tuple[str, str]]:
    words = count_words(read_lines(text))
    rate = words / measure("pipe", lang, text, runs)
    yield "Words of unseen text", f"{words:,}"
    yield "`nlp.pipe` on it, words/s", f"{rate:,.0f}"
    if bert:
        yield f"Times BERT-base, at {bert:.0f} words/s", f"{rate / bert:.0f}"
    for timer, kind in (("single", "new"), ("repeated", "known")):
        yield (
            f"`nlp()` on a {kind} short sentence, ms",
            f"{1000 * measure(timer, lang, text, runs):.2f}",
        )
    yield "`add_pipe` to first result, s", f"{measure('start', lang, text, runs):.2f}"


def scale(lang: str, lines: Sequence[str], folder: Path, runs: int) -> Iterator[tuple[str, str]]:
    paths = {name: folder / f"{name}.txt" for name in SIZES}
    for name, words in SIZES.items():
        write_lines(paths[name], first_words(endless(lines), words))

    def command(size: str) -> float:
        return seconds_of("-m", "spacy_dialnorm", "normalize", "--lang", lang, str(paths[size]))

    for timer, shape in (("short_docs", "short docs"), ("long_doc", "one doc")):
        ratio = measure(timer, lang, paths["large"]) / measure(timer, lang, paths["small"])
        yield f"Time for 10 times the text, as {shape}", f"{ratio:.1f}"
    delays = [command("line") - seconds_of("-c", "import spacy") for _ in range(runs)]
    yield "Command on one line, s more than `import spacy`", f"{statistics.median(delays):.2f}"
    piped = measure("pipe", lang, paths["file"])
    yield "`nlp.pipe` on 500,000 words, words/s", f"{SIZES['file'] / piped:,.0f}"
    yield "Command on them with start-up, % of that", f"{100 * piped / command('file'):.0f}"


def memory(lang: str, lines: Sequence[str], folder: Path) -> Iterator[tuple[str, str]]:
    for words in MEMORY_SIZES:
        write_lines(folder / "huge.txt", first_words(endless(lines), words))
        peak = measure("command", lang, folder / "huge.txt")
        yield f"Command's peak memory on {words:,} words, MB", f"{peak:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lang", action="append", choices=bundled_languages())
    parser.add_argument("--text", type=Path, help="Your own text, with a sentence on each line.")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--only", choices=["speed", "scale", "memory"])
    args = parser.parse_args()
    languages = args.lang or bundled_languages()
    table: dict[str, list[str]] = {"": languages, "---": ["---"] * len(languages)}
    bert = None
    with tempfile.TemporaryDirectory() as scratch:
        text = Path(scratch, "unseen.txt")
        for lang in languages:
            lines = read_lines(args.text) if args.text else held_out_text(lang)
            write_lines(text, lines)
            rows: list[tuple[str, str]] = []
            if args.only in (None, "speed"):
                bert = bert or (
                    measure("bert", lang, text, 3) if find_spec("transformers") else None
                )
                rows += speed(lang, text, bert, args.runs)
            if args.only in (None, "scale"):
                rows += scale(lang, lines, Path(scratch), args.runs)
            if args.only in (None, "memory"):
                rows += memory(lang, lines, Path(scratch))
            for name, value in rows:
                table.setdefault(name, []).append(value)
    for name, values in table.items():
        print("|", " | ".join([name, *values]), "|")


if __name__ == "__main__":
    main()
