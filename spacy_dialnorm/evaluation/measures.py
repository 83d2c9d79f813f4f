"""Scores predicted sentences against gold ones, overall, by dialect and against a rival's.

Every measure is a function of counts that add up over sentences.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import regex
from rapidfuzz.distance import Levenshtein

from ..corpus.aligned import Aligned, label_key, split_words, word_groups, word_pieces
from ..corpus.m2 import Edit
from ..errors import DialnormError
from ..labels import FOREIGN, STANDARD, STANDARD_LABELS, split_domain
from .maxmatch import count_edits

# MaxMatch takes time and memory quadratic in the length of a sentence.
LONGEST_SENTENCE = 5000
_WORD = regex.compile(r"\w+")

Counts = dict[str, int]
# For each sentence, the edits of each annotator.
GoldEdits = Sequence[Iterable[Sequence[Edit]]]
# From summed counts to shares. A count may be an array, with a place for each of many corpora.
Measures = Callable[[Mapping[str, Any]], dict[str, Any]]
TRIALS = 10_000
_DRAWS_AT_ONCE = 1_000_000
# Rounding must not break a tie with the real difference.
_TIE = 1e-12


def score_norms(
    gold: Sequence[Aligned], predicted: Sequence[Aligned], gold_edits: GoldEdits | None = None
) -> dict[str, Any]:
    """Shares from 0 to 1. `gold_edits` has each sentence's edits by each annotator; without it
    the edits come from the gold alignment."""
    counts = count_norms(gold, predicted, gold_edits)
    return summarize(counts, [sentence.dialect for sentence in gold], norm_measures, "norm_")


def count_norms(
    gold: Sequence[Aligned],
    predicted: Sequence[Aligned],
    gold_edits: GoldEdits | None = None,
    other_references: Sequence[Sequence[Aligned]] = (),
) -> list[Counts]:
    """The counts of each sentence. Each of `other_references` is a whole corpus, like `gold`."""
    sentences = []
    so_far = 0, 0, 0
    for index, (guess, *truths) in enumerate(zip(predicted, gold, *other_references, strict=True)):
        source = split_words(truths[0].source)
        check_length(index, source)
        hypothesis = split_words(guess.target)
        references = [split_words(truth.target) for truth in truths]
        rights = [word_pieces(truth) for truth in truths]
        # The right text is right, however it was aligned.
        same = hypothesis in references
        found = rights[references.index(hypothesis)] if same else word_pieces(guess)

        annotators = [_edits(source, right) for right in rights]
        if gold_edits:
            annotators[:1] = [list(edits) for edits in gold_edits[index]] or [[]]
        options = [(*count_edits(source, hypothesis, edits), len(edits)) for edits in annotators]
        # As in the reference scorer, the annotator counts who gives the best score so far.
        best = options[0]
        if len(options) > 1:
            best = max(options, key=lambda option: _merit(*_add(so_far, option)))
        so_far = _add(so_far, best)

        allowed = list(zip(*rights))
        sentences.append(
            count_errors(references, hypothesis)
            | dict(zip(("correct", "proposed", "gold"), best))
            | {
                "source_words": len(source),
                "right": sum(piece in pieces for piece, pieces in zip(found, allowed)),
                "right_before": sum(f"{word} " in pieces for word, pieces in zip(source, allowed)),
            }
        )
    return sentences


def check_length(index: int, words: Sequence[str]) -> None:
    """Raise if the sentence at an index is too long to score."""
    if len(words) > LONGEST_SENTENCE:
        raise DialnormError(
            f"Sentence {index + 1} has more than {LONGEST_SENTENCE} words, "
            "which is too long to score. Divide it."
        )


def count_errors(references: Sequence[Sequence[str]], hypothesis: Sequence[str]) -> Counts:
    """Edits and reference lengths in each unit, against the reference nearest in that unit."""
    counts = {}
    for unit, (found, *options) in _in_units([hypothesis, *references]).items():
        # Of two references that are as near, the longer gives the lower rate.
        errors, length = min((Levenshtein.distance(each, found), -len(each)) for each in options)
        counts[f"{unit}_errors"], counts[unit] = errors, -length
    return counts


def _in_units(sentences: Sequence[Sequence[str]]) -> dict[str, Sequence[Sequence[str]]]:
    texts = [" ".join(words) for words in sentences]
    folded = [_WORD.findall(text.lower()) for text in texts]
    return {
        "words": sentences,
        "characters": texts,
        "folded_words": folded,
        "folded_characters": [" ".join(words) for words in folded],
    }


def _edits(source: Sequence[str], pieces: Sequence[str]) -> list[Edit]:
    targets = ((group, "".join(pieces[group])) for group in word_groups(pieces))
    return [
        Edit(group.start, group.stop, (target.strip(),))
        for group, target in targets
        if target.split() != source[group]
    ]


def _add(one: tuple[int, int, int], other: tuple[int, int, int]) -> tuple[int, int, int]:
    return one[0] + other[0], one[1] + other[1], one[2] + other[2]


def _merit(correct: int, proposed: int, gold: int) -> tuple[float, int, float]:
    return float(_f_score(correct, proposed, gold, 0.5)), correct, -proposed - gold / 4


def _share(part: Any, whole: Any, empty: float) -> np.ndarray:
    return np.divide(part, whole, out=np.full(np.shape(whole), empty), where=whole != 0)


def _f_score(correct: Any, proposed: Any, gold: Any, beta: float) -> np.ndarray:
    return _share((1 + beta**2) * correct, proposed + beta**2 * gold, 1.0)


def error_rates(counts: Mapping[str, Any]) -> dict[str, Any]:
    """WER and CER, plain and folded, from the summed counts of `count_errors`."""
    units = {
        "wer": "words",
        "wer_folded": "folded_words",
        "cer": "characters",
        "cer_folded": "folded_characters",
    }
    return {key: _share(counts[f"{unit}_errors"], counts[unit], 0.0) for key, unit in units.items()}


def norm_measures(counts: Mapping[str, Any]) -> dict[str, Any]:
    """All measures, from the summed counts of `count_norms`."""
    correct, proposed, gold = counts["correct"], counts["proposed"], counts["gold"]
    words, right, before = counts["source_words"], counts["right"], counts["right_before"]
    rates = error_rates(counts)
    return {
        "p": _share(correct, proposed, 1.0),
        "r": _share(correct, gold, 1.0),
        "f1": _f_score(correct, proposed, gold, 1.0),
        "f0_5": _f_score(correct, proposed, gold, 0.5),
        "wer": rates["wer"],
        "wer_folded": rates["wer_folded"],
        "acc": _share(right, words, 1.0),
        "cer": rates["cer"],
        "err": _share(right - before, words - before, np.nan),
    }


def summarize(
    counts: Sequence[Counts], dialects: Sequence[str | None], measures: Measures, prefix: str = ""
) -> dict[str, Any]:
    """The measures of all sentences, and under `per_type` those of each dialect."""

    def score(sentences: Sequence[Counts]) -> dict[str, Any]:
        totals = Counter({key: sum(each[key] for each in sentences) for key in keys})
        shares = measures(totals).items()
        return {key: None if np.isnan(share) else float(share) for key, share in shares}

    keys = counts[0] if counts else {}
    per_type = {name: score(some) for name, some in by_dialect(counts, dialects).items()}
    return {prefix + key: value for key, value in (score(counts) | {"per_type": per_type}).items()}


def by_dialect(items: Iterable[Any], dialects: Iterable[str | None]) -> dict[str, list[Any]]:
    """The items of each dialect, in the order of the labels. Those with none are left out."""
    groups = defaultdict(list)
    for item, dialect in zip(items, dialects, strict=True):
        if dialect:
            groups[dialect].append(item)
    return dict(sorted(groups.items()))


def as_in_gold(pairs: Iterable[tuple[str | None, str | None]]) -> list[tuple[str, str | None]]:
    """Pairs of a gold and a predicted label, with the latter spelled as the gold spells it.

    Those with no gold are left out.
    """

    def meaning(label: str | None) -> str:
        key = label_key(split_domain(label or FOREIGN)[0])
        return STANDARD if key in map(label_key, STANDARD_LABELS) else key

    labelled = [(gold, guess) for gold, guess in pairs if gold]
    keys = {label: meaning(label) for label in {label for pair in labelled for label in pair}}
    spellings = {keys[gold]: gold for gold, _ in labelled}
    return [
        (gold, gold if keys[gold] == keys[guess] else spellings.get(keys[guess], guess))
        for gold, guess in labelled
    ]


def score_dialects(pairs: Iterable[tuple[str | None, str | None]]) -> dict[str, Any]:
    """Accuracy over pairs of a gold and a predicted dialect. Those with no gold do not count."""
    counts = Counter(as_in_gold(pairs))
    totals: Counter[Any] = Counter()
    for (gold, _), count in counts.items():
        totals[gold] += count
    right = {dialect: counts[dialect, dialect] for dialect in sorted(totals)}
    return {
        "dialect_acc": sum(right.values()) / totals.total() if totals else None,
        "dialect_acc_per_type": {d: {"acc": count / totals[d]} for d, count in right.items()},
    }


def paired_test(
    first: Sequence[Counts],
    second: Sequence[Counts],
    measures: Measures,
    trials: int = TRIALS,
    seed: int = 0,
) -> dict[str, float | None]:
    """For each measure, the two-sided p-value of the difference between two systems.

    This is approximate randomization (Noreen 1989). A trial swaps the systems' outputs for each
    sentence with probability 1/2, and scores both whole corpora anew: F0.5 and WER are ratios of
    sums, not means over sentences.
    """
    keys = list(first[0])
    ours, theirs = (np.array([[each[key] for key in keys] for each in s]) for s in (first, second))
    # Swapping equal counts changes nothing.
    swaps = (theirs - ours)[(theirs != ours).any(1)].astype(float)
    rng = np.random.default_rng(seed)
    step = 1 + _DRAWS_AT_ONCE // (1 + len(swaps))
    # The first row swaps nothing, and so gives the real difference.
    shifts = np.zeros((1 + trials, len(keys)))
    for start in range(1, len(shifts), step):
        rows = shifts[start : start + step]
        rows[:] = rng.integers(2, size=(len(rows), len(swaps)), dtype=bool) @ swaps
    one = measures(dict(zip(keys, (ours.sum(0) + shifts).T)))
    other = measures(dict(zip(keys, (theirs.sum(0) - shifts).T)))
    gaps = {name: np.abs(one[name] - other[name]) for name in one}
    return {
        name: None if np.isnan(gap[0]) else float(np.mean(gap >= gap[0] - _TIE))
        for name, gap in gaps.items()
    }
