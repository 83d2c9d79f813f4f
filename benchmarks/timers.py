"""One measurement in a process of its own, which has not seen the text.

    python benchmarks/timers.py TIMER LANG FILE

As a script, it times whichever release that Python has installed.
"""

import os
import statistics
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Any

BERT_BATCH, BERT_PIECES, BERT_ROUNDS = 64, 11, 10
# In MADAR CODA, 11 word pieces make a sentence of this many words.
BERT_WORDS = 5.87
SHORT_SENTENCE = range(4, 9)
SINGLE_DOCS = 300


def bert(lang: str, lines: list[str]) -> float:
    """Words a second."""
    import torch
    from transformers import BertConfig, BertForTokenClassification

    model = BertForTokenClassification(BertConfig()).eval()
    pieces = torch.randint(1000, (BERT_BATCH, BERT_PIECES))
    with torch.inference_mode():
        model(pieces)
        seconds = _time(lambda: [model(pieces) for _ in range(BERT_ROUNDS)])
    return BERT_ROUNDS * BERT_BATCH * BERT_WORDS / seconds


def _time(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _blank(lang: str) -> Any:
    """Only some timers need spaCy, whose objects slow the garbage collector."""
    import spacy

    return spacy.blank(lang)


def _started(nlp: Any, line: str) -> Any:
    nlp.add_pipe("dialect_normalizer")
    nlp(line)
    return nlp


def _normalized(nlp: Any, line: str) -> str:
    return nlp(line)._.normalized


def start(lang: str, lines: list[str]) -> float:
    """Seconds from `add_pipe` to the first result."""
    nlp = _blank(lang)
    return _time(lambda: _started(nlp, lines[0]))


def strings(lang: str, lines: list[str]) -> float:
    """Seconds in `normalize` for all lines, once the model is loaded."""
    from spacy_dialnorm import normalize

    normalize(lines[0], lang)
    return _time(lambda: normalize(lines, lang))


def pipe(lang: str, lines: list[str]) -> float:
    """Seconds for all lines, with tokenizing and reading the result."""
    nlp = _started(_blank(lang), lines[0])
    return _time(lambda: [doc._.normalized for doc in nlp.pipe(lines)])


def single(lang: str, lines: list[str]) -> float:
    """The median seconds for a new short sentence, which is the start of a line."""
    nlp = _started(_blank(lang), lines[0])
    long = (words for words in map(str.split, lines[1:]) if len(words) >= max(SHORT_SENTENCE))
    short = {" ".join(words[:size]): None for words, size in zip(long, cycle(SHORT_SENTENCE))}
    seconds = [_time(partial(_normalized, nlp, line)) for line in list(short)[:SINGLE_DOCS]]
    return statistics.median(seconds)


def short_docs(lang: str, lines: list[str]) -> float:
    """Seconds in the component alone."""
    nlp = _started(_blank(lang), lines[0])
    docs = [nlp.make_doc(line) for line in lines]
    return _time(lambda: list(nlp.pipe(docs)))


def long_doc(lang: str, lines: list[str]) -> float:
    """Seconds in the component alone."""
    nlp = _started(_blank(lang), lines[0])
    doc = nlp.make_doc("\n".join(lines))
    return _time(lambda: nlp(doc))


def memory(lang: str, path: str) -> float:
    """The peak memory of `dialnorm normalize` with one process for all the text, in MB."""
    from spacy_dialnorm.cli import app

    with open(os.devnull, "w", encoding="utf-8") as nowhere, redirect_stdout(nowhere):
        app(["normalize", "--lang", lang, "--n-process", "1", path], standalone_mode=False)
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


TIMERS = {
    timer.__name__: timer for timer in (bert, start, pipe, strings, single, short_docs, long_doc)
}

if __name__ == "__main__":
    name, lang, path = sys.argv[1:]
    if name == "memory":
        print(memory(lang, path))
    else:
        print(TIMERS[name](lang, Path(path).read_text("utf-8").splitlines()))
