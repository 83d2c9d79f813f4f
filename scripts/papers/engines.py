"""Scores and times every engine on MADAR CODA dev, and rewrites the table in docs/engines.md.

A model that is not in training/engines/ yet is first made by `dialnorm train`.
"""

import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import spacy
from spacy.language import Language

from spacy_dialnorm.corpus.aligned import Aligned
from spacy_dialnorm.corpus.docs import from_doc
from spacy_dialnorm.evaluation.measures import score_norms
from spacy_dialnorm.files.lines import read_lines, write_lines

from . import runs
from .runs import MADAR

MODELS = Path("training/engines")
PAGE = Path("docs/engines.md")
HEADER = ["Engine", "Source of the row", "P", "R", "F0.5", "WER", "Words/s"]
# A title, what was run, and the options of `dialnorm train`, or None for no training.
ROWS = {
    "copy": ("`copy`", "Run here", None),
    "bigram_lookup": ("`bigram_lookup`", "Run here, in full", "--engine bigram_lookup"),
    "seq2seq": ("`seq2seq`", "Run here: 0.4M weights, from nothing", "--engine seq2seq"),
    "char_nmt": ("`char_nmt`", "Run here: 0.5M weights, chunks of one word", "--engine char_nmt"),
    "ensemble": (
        "`ensemble` of `edit`",
        "Run here, no word list",
        "--engine ensemble --no-wordfreq",
    ),
    "edit": ("`edit`", "Run here, no word list", "--engine edit --no-wordfreq"),
}
QUOTED = [
    ["AraT5 with the city", "Quoted: the authors' output, scored here"]
    + ["87.58", "79.34", "85.80", "5.66", "not run"]
]
# Fast engines are timed several times.
TIMINGS, ENOUGH_SECONDS = 5, 3


def train(name: str, options: str) -> None:
    if not (MODELS / name).exists():
        # An interrupted run must not pass for a finished one.
        draft = MODELS / f"{name}-draft"
        corpus = [str(MADAR / "train.tsv"), "--dev", str(MADAR / "dev.tsv"), "--lang", "ar"]
        command = [sys.executable, "-m", "spacy_dialnorm", "train", "--output", str(draft)]
        subprocess.run([*command, *corpus, *options.split()], check=True)
        draft.rename(MODELS / name)


def load(name: str) -> Language:
    """A pipeline that is ready to run, and has seen none of the text."""
    if ROWS[name][2]:
        nlp = spacy.load(MODELS / name)
    else:
        nlp = spacy.blank("ar")
        engine = {"@misc": "spacy_dialnorm.CopyEngine.v1"}
        nlp.add_pipe("dialect_normalizer", config={"engine": engine})
    nlp("شو")
    return nlp


def run(name: str, texts: Sequence[str]) -> tuple[list[Aligned], float]:
    """The output, and the words for each second of processor time."""
    seconds: list[float] = []
    while len(seconds) < TIMINGS and sum(seconds) < ENOUGH_SECONDS:
        nlp = load(name)
        start = time.process_time()
        docs = list(nlp.pipe(texts))
        seconds.append(time.process_time() - start)
    words = sum(len(text.split()) for text in texts)
    return [from_doc(doc) for doc in docs], words / statistics.median(seconds)


def main() -> None:
    gold, edits = runs.read_madar("dev")
    rows = []
    for name, (title, source, options) in ROWS.items():
        if options:
            train(name, options)
        predicted, speed = run(name, [sentence.source for sentence in gold])
        scores = runs.percents(score_norms(gold, predicted, edits), "p", "r", "f0_5", "wer")
        rows.append([title, source, *scores, f"{float(f'{speed:.2g}'):,.0f}"])
    table = runs.report("engines", HEADER, [*rows, *QUOTED])
    lines = read_lines(PAGE)
    first = lines.index(table[0])
    lines[first : lines.index("", first)] = table
    write_lines(PAGE, lines)


if __name__ == "__main__":
    main()
