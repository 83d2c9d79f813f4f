"""A small network that shares out probability among the rows of each group."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from thinc.api import Adam

from .arrays import ranges, rectify, starts_of

_HIDDEN = 48
_BATCH = 128
_LEARN_RATE = 0.01
_EPOCHS = 15
_MOST_STEPS = 15_000
_FEWEST_GROUPS = 100


@dataclass
class Groups:
    """Rows of features, of which each `sizes[i]` in turn compete. Column 0 is a prior logit."""

    features: np.ndarray
    sizes: np.ndarray

    def __post_init__(self) -> None:
        self.starts = starts_of(self.sizes)

    def rows_of(self, groups: np.ndarray) -> np.ndarray:
        return ranges(self.starts[groups], self.sizes[groups])

    def select(self, groups: np.ndarray) -> "Groups":
        return Groups(self.features[self.rows_of(groups)], self.sizes[groups])

    @classmethod
    def concatenate(cls, parts: Sequence["Groups"]) -> "Groups":
        features, sizes = zip(*((part.features, part.sizes) for part in parts))
        return cls(np.concatenate(features), np.concatenate(sizes))


def softmax(logits: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    starts = starts_of(sizes)
    odds = np.exp(logits - np.maximum.reduceat(logits, starts).repeat(sizes))
    return odds / np.add.reduceat(odds, starts).repeat(sizes)


class Ranker:
    """Adds a learned correction to the prior logit. Before `fit` the prior stands alone."""

    def __init__(self, weights: list[np.ndarray] | None = None) -> None:
        self.weights = weights or []

    def logits(self, features: np.ndarray) -> np.ndarray:
        if not self.weights:
            return features[:, 0].copy()
        hidden_weights, bias, output, direct = self.weights
        hidden = features.dot(hidden_weights)
        hidden += bias
        rectify(hidden)
        return features[:, 0] + hidden.dot(output) + features.dot(direct)

    def widened(self, count: int) -> "Ranker":
        """The same ranker, ignoring so many further columns."""
        if not self.weights:
            return self
        hidden_weights, bias, output, direct = self.weights
        hidden_weights = np.pad(hidden_weights, ((0, count), (0, 0)))
        return Ranker([hidden_weights, bias, output, np.pad(direct, (0, count))])

    def probabilities(self, groups: Groups) -> np.ndarray:
        return softmax(self.logits(groups.features), groups.sizes)

    def fit(
        self, groups: Groups, gold: np.ndarray, weights: np.ndarray, decay: float = 0.2
    ) -> "Ranker":
        """A new ranker, trained from this one. `gold` is each group's right row, within it."""
        if len(gold) < _FEWEST_GROUPS:
            return self
        rng = np.random.default_rng(0)
        mean, spread = groups.features.mean(0), groups.features.std(0) + np.float32(0.1)
        width = len(mean)
        if self.weights:
            hidden_weights, bias, output, direct = self.weights
            scaled = hidden_weights * spread[:, None]
            start = [scaled, bias + mean @ hidden_weights, output, direct * spread]
        else:
            noise = rng.normal(0, width**-0.5, (width, _HIDDEN))
            start = [noise, np.zeros(_HIDDEN), np.zeros(_HIDDEN), np.zeros(width)]
        params = [param.astype(np.float32) for param in start]
        steps = min(_MOST_STEPS, _EPOCHS * len(gold) // _BATCH)
        rates = [_LEARN_RATE * (1 - step / steps) for step in range(steps + 1)]
        optimizer = Adam(rates, L2=decay, use_averages=False)
        for batch in rng.choice(len(gold), (steps, _BATCH), p=weights / weights.sum()):
            raw, sizes = groups.features[groups.rows_of(batch)], groups.sizes[batch]
            features = (raw - mean) / spread
            hidden = np.maximum(features @ params[0] + params[1], 0)
            d_logits = softmax(raw[:, 0] + hidden @ params[2] + features @ params[3], sizes)
            d_logits[starts_of(sizes) + gold[batch]] -= 1
            d_logits /= _BATCH
            d_hidden = d_logits[:, None] * params[2] * (hidden > 0)
            grads = features.T @ d_hidden, d_hidden.sum(0), d_logits @ hidden, d_logits @ features
            for index, grad in enumerate(grads):
                params[index] = optimizer((index, "ranker"), params[index], grad)[0]
            optimizer.step_schedules()
        # Fold the scaling of the features into the weights.
        hidden_weights = params[0] / spread[:, None]
        return Ranker(
            [hidden_weights, params[1] - mean @ hidden_weights, params[2], params[3] / spread]
        )
