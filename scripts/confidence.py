"""Measures how far `token._.norm_score` can be trusted, on some written text."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.language import Language

from spacy_dialnorm.corpus.aligned import Aligned
from spacy_dialnorm.evaluation.predictions import predict
from spacy_dialnorm.text.spelling import fold

THRESHOLDS = 0.0, 0.7, 0.9, 0.97


def letters(text: str) -> list[str]:
    return "".join(c for c in fold(text) if c.isalnum() or c.isspace()).split()


def confidence_scores(nlp: Language, pairs: Sequence[tuple[str, str]]) -> dict[str, Any]:
    """The calibration error, and the precision and recall of changes from some scores up."""
    gold = [Aligned.from_pair(*pair) for pair in pairs]
    predicted = predict(nlp, gold)
    words = []
    for truth, guess in zip(gold, predicted):
        truth, guess = truth.by_word(), guess.by_word()
        sides = (map(letters, side) for side in (truth.source_pieces(), truth.pieces, guess.pieces))
        words += [
            (right != source, found != source, found == right, score)
            for source, right, found, score, is_aligned in zip(*sides, guess.scores, truth.scores)
            if source and is_aligned
        ]
    needed, changed, right, scores = map(np.array, zip(*words))
    # Text that is left alone has the score 1 by rule.
    scored = scores < 1
    gaps = np.bincount((scores[scored] * 10).astype(int), (scores - right)[scored])
    by_threshold = {
        f"from_{threshold}": {
            "precision": float(right[made].mean()),
            "recall": float((made & right).sum() / needed.sum()),
        }
        for threshold in THRESHOLDS
        if (made := changed & (scores >= threshold)).any()
    }
    return {"calibration_error": float(np.abs(gaps).sum() / scored.sum()), **by_threshold}
