"""Times a bundled model through each interface, beside a BERT-base forward pass.

    python benchmarks/speed.py TEXT --lang ar

TEXT has a sentence on each line. Every timing runs in a new process, which has not seen the text.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

BERT_BATCH, BERT_PIECES, BERT_ROUNDS = 64, 11, 10
# In MADAR CODA, 11 word pieces make a sentence of this many words.
BERT_WORDS = 5.87
SINGLE_DOCS = 500
Figures = dict[str, float]


def time_bert(lang: str, lines: list[str]) -> Figures:
    import torch
    from transformers import BertConfig, BertForTokenClassification

    model = BertForTokenClassification(BertConfig()).eval()
    pieces = torch.randint(1000, (BERT_BATCH, BERT_PIECES))
    with torch.inference_mode():
        model(pieces)
        start = time.perf_counter()
        for _ in range(BERT_ROUNDS):
            model(pieces)
    seconds = time.perf_counter() - start
    return {"BERT-base, words/s": BERT_ROUNDS * BERT_BATCH * BERT_WORDS / seconds}


def time_pipe(lang: str, lines: list[str]) -> Figures:
    import spacy

    nlp = spacy.blank(lang)
    start = time.perf_counter()
    nlp.add_pipe("dialect_normalizer")
    _ = nlp(lines[0])._.normalized
    ready = time.perf_counter()
    for doc in nlp.pipe(lines[1:]):
        _ = doc._.normalized
    figures = {
        "nlp.pipe, words/s": count_words(lines[1:]) / (time.perf_counter() - ready),
        "add_pipe to first result, ms": 1000 * (ready - start),
    }
    if (status := Path("/proc/self/status")).exists():
        figures["Peak memory, MB"] = int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024
    return figures


def time_single(lang: str, lines: list[str]) -> Figures:
    import spacy

    nlp = spacy.blank(lang)
    nlp.add_pipe("dialect_normalizer")
    nlp(lines[0])
    lines = lines[1 :: 1 + len(lines) // SINGLE_DOCS]
    start = time.perf_counter()
    for line in lines:
        _ = nlp(line)._.normalized
    return {"nlp(), words/s": count_words(lines) / (time.perf_counter() - start)}


def time_command(lang: str, lines: list[str]) -> Figures:
    command = [sys.executable, "-m", "spacy_dialnorm", "normalize", "--lang", lang]
    start = time.perf_counter()
    subprocess.run(command, input="\n".join(lines).encode(), capture_output=True, check=True)
    return {"Command with start-up, words/s": count_words(lines) / (time.perf_counter() - start)}


def count_words(lines: list[str]) -> int:
    return sum(len(line.split()) for line in lines)


TIMERS: dict[str, Callable[[str, list[str]], Figures]] = {
    "bert": time_bert,
    "pipe": time_pipe,
    "single": time_single,
    "command": time_command,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--lang", default="ar")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--no-bert", action="store_true", help="For an install without torch.")
    parser.add_argument("--timer", choices=TIMERS, help=argparse.SUPPRESS)
    args = parser.parse_args()
    lines = args.text.read_text("utf-8").splitlines()
    if args.timer:
        print(json.dumps(TIMERS[args.timer](args.lang, lines)))
        return
    figures: Figures = {}
    for timer in list(TIMERS)[args.no_bert :]:
        command = [sys.executable, *sys.argv, "--timer", timer]
        runs = [json.loads(subprocess.check_output(command)) for _ in range(args.runs)]
        figures |= {name: statistics.median(run[name] for run in runs) for name in runs[0]}
    print(f"{count_words(lines):,} words; medians of {args.runs} runs")
    for name, value in figures.items():
        bert = figures.get("BERT-base, words/s") if name.endswith("words/s") else None
        print(f"{name:32}{value:9,.0f}", f"{value / bert:6.1f} x BERT" if bert else "")


if __name__ == "__main__":
    main()
