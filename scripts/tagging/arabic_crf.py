"""Fits the Arabic tagger's CRF. The split that leads to a word's lemma is a latent variable."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from spacy_dialnorm.tagging.arabic import crf
from spacy_dialnorm.tagging.arabic.analyzer import Analyzer

from .corpora import Sentence, Tagged

EPOCHS, LEARN_RATE, L2 = 6, 0.06, 0.01
# The least number of sentences that a feature must occur in.
LEAST_COUNT = 2
COUNT = len(crf.TAGS)


class _Word(NamedTuple):
    tags: Any
    lemmas: Any
    # The features of all analyses in a row, and the analysis that each belongs to.
    features: Any
    owners: Any
    context: list[list[int]]


class _Line(NamedTuple):
    """A sentence as arrays. Features are indices into `rows`, the rows of weights that it uses."""

    rows: Any
    features: Any
    owners: Any
    # For each analysis: its word, its tag, and whether it agrees with the labels.
    words: Any
    tags: Any
    is_gold: Any
    context: Any
    receivers: Any
    shapes: Any


class Trainer:
    """Collects tagged sentences as features, and fits weights to them."""

    def __init__(self) -> None:
        self._ids: dict[str, int] = {}
        self._lines: list[_Line] = []
        self._counts: Counter[int] = Counter()

    def _numbered(self, names: Iterable[str]) -> list[int]:
        return [self._ids.setdefault(name, len(self._ids)) for name in names]

    def _word(self, text: str, analyzer: Analyzer) -> _Word:
        analyses = crf.analyses_of(text, analyzer)
        return _Word(
            np.array([crf.TAG_IDS[analysis.tag] for analysis in analyses]),
            np.array([analysis.lemma for analysis in analyses]),
            np.array(self._numbered(name for each in analyses for name in each.features)),
            np.repeat(np.arange(len(analyses)), [len(each.features) for each in analyses]),
            list(map(self._numbered, crf.context_features(text, analyzer))),
        )

    def add(self, sentences: Sequence[Sentence], analyzer: Analyzer) -> None:
        """Add sentences. If `analyzer` had counted them, their labels would leak into features."""
        edge = Tagged(crf.EDGE, None)
        texts = sorted({word.text for sentence in [[edge], *sentences] for word in sentence})
        words = {text: self._word(text, analyzer) for text in texts}
        for sentence in sentences:
            padded = [edge, *sentence, edge]
            line = _as_arrays(padded, [words[word.text] for word in padded])
            self._lines.append(line)
            self._counts.update(line.rows.tolist())

    def fit(self) -> tuple[list[str], Any, Any]:
        """The features, weights and transitions of an `ArabicCRF`, by AdaGrad."""
        is_kept = np.array([self._counts[row] >= LEAST_COUNT for row in range(len(self._ids))])
        weights = _Parameter(len(self._ids), COUNT + 1)
        shared, by_shape = _Parameter(1, COUNT, COUNT), _Parameter(crf.SHAPES**2, COUNT, COUNT)
        rng = random.Random(0)
        for _ in range(EPOCHS):
            for line in rng.sample(self._lines, len(self._lines)):
                transitions = shared.values + by_shape.values[line.shapes]
                d_weights, d_transitions = _gradients(line, weights.values[line.rows], transitions)
                weights.step(line.rows, d_weights * is_kept[line.rows, None])
                shared.step([0], d_transitions.sum(0, keepdims=True))
                shapes, places = np.unique(line.shapes, return_inverse=True)
                by_shape.step(shapes, _sum_rows(d_transitions, places, len(shapes)))
        # Rounding makes the file much smaller.
        rounded = np.round(weights.values * 64) / 64
        is_kept &= rounded.any(1)
        features = [name for name, row in self._ids.items() if is_kept[row]]
        transitions = (shared.values + by_shape.values).reshape(crf.SHAPES, -1, COUNT, COUNT)
        return features, rounded[is_kept], transitions


class _Parameter:
    def __init__(self, *shape: int) -> None:
        self.values, self._squares = np.zeros(shape, "f"), np.full(shape, 0.01, "f")

    def step(self, rows: Any, gradient: Any) -> None:
        gradient = gradient + L2 * self.values[rows] * (gradient != 0)
        self._squares[rows] += gradient**2
        self.values[rows] -= LEARN_RATE * gradient / np.sqrt(self._squares[rows])


def _gold(labelled: Tagged, word: _Word) -> Any:
    """The analyses with the right tag and lemma, or else those with the right tag."""
    has_tag = word.tags == crf.TAG_IDS.get(labelled.tag or "")
    choices = has_tag & (word.lemmas == labelled.lemma), has_tag, np.ones_like(has_tag)
    return next(choice for choice in choices if choice.any())


def _as_arrays(sentence: Sentence, words: Sequence[_Word]) -> _Line:
    sizes = [len(word.tags) for word in words]
    given = [
        (feature, place + offset)
        for place, word in enumerate(words)
        for offset, features in zip(crf.OFFSETS, word.context)
        if 0 <= place + offset < len(words)
        for feature in features
    ]
    context, receivers = np.array(given, "i").T
    features = np.concatenate([*(word.features for word in words), context])
    rows, features = np.unique(features, return_inverse=True)
    owners = [word.owners + start for word, start in zip(words, np.cumsum([0, *sizes]))]
    shapes = np.array([crf.shape(word.text) for word in sentence])
    return _Line(
        rows,
        features[: -len(context)].astype("i"),
        np.concatenate(owners).astype("i"),
        np.repeat(np.arange(len(words)), sizes),
        np.concatenate([word.tags for word in words]),
        np.concatenate(list(map(_gold, sentence, words))),
        features[-len(context) :].astype("i"),
        receivers,
        shapes[:-1] * crf.SHAPES + shapes[1:],
    )


def _sum_rows(values: Any, groups: Any, count: int) -> Any:
    width = values[0].size
    cells = (groups[:, None] * width + np.arange(width)).ravel()
    return np.bincount(cells, values.ravel(), count * width).reshape(count, *values.shape[1:])


def _marginals(emissions: Any, transitions: Any) -> tuple[Any, Any]:
    """The probability of each word's tags, and of each pair of neighbours', by forward-backward."""
    forward, backward = emissions.copy(), np.ones_like(emissions)
    for place in range(1, len(emissions)):
        step = forward[place - 1] @ transitions[place - 1] * emissions[place]
        forward[place] = step / step.sum()
        step = transitions[-place] @ (backward[-place] * emissions[-place])
        backward[-place - 1] = step / step.sum()
    single = forward * backward
    pairs = forward[:-1, :, None] * transitions * (backward * emissions)[1:, None]
    return single / single.sum(1, keepdims=True), pairs / pairs.sum((1, 2), keepdims=True)


def _gradients(line: _Line, weights: Any, transitions: Any) -> tuple[Any, Any]:
    """Those of the negative log likelihood of a sentence's labels."""
    length, tags = len(line.shapes) + 1, line.tags[line.owners]
    context = _sum_rows(weights[line.context, :-1], line.receivers, length)
    scores = np.bincount(line.owners, weights[line.features, tags] + weights[line.features, -1])
    odds = np.exp(scores + context[line.words, line.tags])
    cells = line.words * COUNT + line.tags
    emissions = np.bincount(cells, odds, length * COUNT)
    d_emissions, d_transitions = _marginals(emissions.reshape(length, -1), np.exp(transitions))
    d_scores = d_emissions.ravel()[cells] * odds / emissions[cells]
    gold_odds = odds * line.is_gold
    d_scores -= gold_odds / np.bincount(line.words, gold_odds)[line.words]
    gold = np.empty(length, int)
    gold[line.words[line.is_gold]] = line.tags[line.is_gold]
    d_emissions[np.arange(length), gold] -= 1
    d_transitions[np.arange(length - 1), gold[:-1], gold[1:]] -= 1
    d_features = d_scores[line.owners]
    d_weights = np.bincount(line.features * (COUNT + 1) + tags, d_features, weights.size)
    d_weights = d_weights.reshape(weights.shape)
    d_weights[:, -1] = d_weights.sum(1)
    d_weights[:, :-1] += _sum_rows(d_emissions[line.receivers], line.context, len(weights))
    return d_weights, d_transitions
