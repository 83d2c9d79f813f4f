"""Tells which of the training corpus's domains a sentence is like, by naive Bayes on its words."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from ...learning.arrays import apply
from ...learning.hashing import HashTable, hash_strings
from ...text.runs import Run
from ..base import Sentence
from ..memory import DOMAIN_SHIFT, Memory

# Log probabilities are kept in these steps, above that of the word's least likely domain.
_STEP = 1 / 16
# Log odds for the first domain, which is the one that users' text is expected to be of.
_PRIOR = 1.0
# This counts as a word of each sentence that starts with a capital, as few transcripts do.
_CAPITAL = "\x06"


def count_domains(memory: Memory, varieties: Iterable[tuple[Sentence, int]]) -> HashTable:
    """For each form, its evidence for each domain. Empty unless there are several.

    varieties: the training sentences, each with its variety.
    """
    if len(memory.domains) < 2:
        return HashTable()
    counts = np.zeros((len(memory.counts) + 1, len(memory.domains) + 1))
    for row, targets in zip(counts, memory.counts.values()):
        for variety, count in chain.from_iterable(by.items() for by in targets.values()):
            row[variety >> DOMAIN_SHIFT] += count
    for sentence, variety in varieties:
        counts[-1, variety >> DOMAIN_SHIFT] += any(map(str.istitle, sentence.typed[:1]))
    keys, first = np.unique(hash_strings([*memory.counts, _CAPITAL]), return_index=True)
    counts = counts[first, 1:]
    keys, counts = keys[counts.any(1)], counts[counts.any(1)]
    sizes = counts.sum(0) + 1
    # Shrink each rate to the word's mean one, so that absence from a small domain says little.
    logs = np.log((counts + 1) / (sizes + 1 / (counts / sizes).mean(1, keepdims=True)))
    steps = (logs - logs.min(1, keepdims=True)) / _STEP
    return HashTable(keys, steps.round().clip(0, 255).astype(np.uint8))


def guess_domains(run: Run, forms: Sequence[str], evidence: HashTable) -> np.ndarray:
    """The number of each sentence's likeliest domain, from 1. `forms` are those of the whole."""
    if not len(evidence.keys):
        return np.ones(len(run.starts), np.int64)
    steps = evidence.get(hash_strings([*forms, _CAPITAL])).astype(np.float32)
    logs = np.add.reduceat(steps[:-1], run.starts)
    has_capital = apply(str.istitle, [*map(run.whole.typed.__getitem__, run.starts)], bool)
    logs += has_capital[:, None] * steps[-1]
    logs *= _STEP
    logs[:, 0] += _PRIOR
    return logs.argmax(1) + 1
