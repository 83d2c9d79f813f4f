"""Scores predicted sentences against gold ones, overall and by dialect."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import regex
from rapidfuzz.distance import Levenshtein

from ..corpus.aligned import Aligned
from ..errors import DialnormError
from .maxmatch import Edit, count_edits

# MaxMatch takes time and memory quadratic in the length of a sentence.
LONGEST_SENTENCE = 5000
_WORD = regex.compile(r"\w+")


def score_norms(
    gold: Sequence[Aligned],
    predicted: Sequence[Aligned],
    gold_edits: Sequence[Iterable[Sequence[Edit]]] | None = None,
) -> dict[str, Any]:
    """Shares from 0 to 1. `gold_edits` has each sentence's edits by each annotator; without it
    the edits come from the gold alignment."""
    overall: Counter[str] = Counter()
    by_dialect: dict[str, Counter[str]] = defaultdict(Counter)
    for index, (truth, guess) in enumerate(zip(gold, predicted, strict=True)):
        source = _words(truth.source)
        if len(source) > LONGEST_SENTENCE:
            raise DialnormError(
                f"Sentence {index + 1} has more than {LONGEST_SENTENCE} words, "
                "which is too long to score. Divide it."
            )
        right, found = _word_pieces(truth), _word_pieces(guess)
        reference, hypothesis = _words(truth.target), _words(guess.target)
        annotators = list(gold_edits[index]) if gold_edits else [_edits(source, right)]
        options = [_edit_counts(source, hypothesis, edits) for edits in annotators or [[]]]
        # As in the reference scorer, the annotator counts who gives the best score so far.
        counts = options[0]
        if len(options) > 1:
            counts = max(options, key=lambda option: _merit(overall + option))
        folded = [_WORD.findall(" ".join(side).lower()) for side in (reference, hypothesis)]
        counts.update(
            errors=Levenshtein.distance(reference, hypothesis),
            words=len(reference),
            folded_errors=Levenshtein.distance(*folded),
            folded_words=len(folded[0]),
            right=sum(map(str.__eq__, right, found)),
            source_words=len(source),
        )
        overall.update(counts)
        if truth.dialect:
            by_dialect[truth.dialect].update(counts)
    per_type = {dialect: _shares(by_dialect[dialect]) for dialect in sorted(by_dialect)}
    return {f"norm_{k}": v for k, v in _shares(overall).items()} | {"norm_per_type": per_type}


def _words(text: str) -> list[str]:
    return unicodedata.normalize("NFC", text).split()


def _word_pieces(sentence: Aligned) -> list[str]:
    """What each source word becomes. A piece with no final space runs into the next."""
    if not sentence.source.strip():
        return []
    pieces = sentence.by_word().pieces
    last = max((index for index, piece in enumerate(pieces) if piece.strip()), default=0)
    return [
        " ".join(words) + " " * (piece[-1].isspace() or index == last)
        if (words := _words(piece))
        else ""
        for index, piece in enumerate(pieces)
    ]


def _edits(source: Sequence[str], pieces: Sequence[str]) -> list[Edit]:
    edits = []
    start, text = 0, ""
    for end, piece in enumerate(pieces, 1):
        text += piece
        if not text or text.endswith(" "):
            if text.split() != source[start:end]:
                edits.append(Edit(start, end, (text.strip(),)))
            start, text = end, ""
    return edits


def _edit_counts(source: list[str], hypothesis: list[str], gold: Sequence[Edit]) -> Counter[str]:
    correct, proposed = count_edits(source, hypothesis, gold)
    return Counter(correct=correct, proposed=proposed, gold=len(gold))


def _f_score(counts: Counter[str], beta: float) -> float:
    weighed = counts["proposed"] + beta**2 * counts["gold"]
    return (1 + beta**2) * counts["correct"] / weighed if weighed else 1.0


def _merit(counts: Counter[str]) -> tuple[float, int, float]:
    return _f_score(counts, 0.5), counts["correct"], -counts["proposed"] - counts["gold"] / 4


def _shares(counts: Counter[str]) -> dict[str, float]:
    def share(part: str, whole: str, empty: float) -> float:
        return counts[part] / counts[whole] if counts[whole] else empty

    return {
        "p": share("correct", "proposed", 1.0),
        "r": share("correct", "gold", 1.0),
        "f1": _f_score(counts, 1.0),
        "f0_5": _f_score(counts, 0.5),
        "wer": share("errors", "words", 0.0),
        "wer_folded": share("folded_errors", "folded_words", 0.0),
        "acc": share("right", "source_words", 1.0),
    }


def score_dialects(pairs: Iterable[tuple[str | None, str | None]]) -> dict[str, Any]:
    """Accuracy over pairs of a gold and a predicted dialect. Those with no gold do not count."""
    counts = Counter(pair for pair in pairs if pair[0])
    totals: Counter[Any] = Counter()
    for (gold, _), count in counts.items():
        totals[gold] += count
    right = {dialect: counts[dialect, dialect] for dialect in sorted(totals)}
    return {
        "dialect_acc": sum(right.values()) / totals.total() if totals else None,
        "dialect_acc_per_type": {d: {"acc": count / totals[d]} for d, count in right.items()},
    }
