"""Turns a choice's probability among its rivals into the chance that it is right."""

import numpy as np

_SUREST = 0.9995
_FEWEST_CHOICES = 500
_NEWTON_STEPS = 12


class Calibration:
    """Logistic regression on the log odds and further features. Unfitted, it changes nothing."""

    def __init__(self, weights: np.ndarray | None = None) -> None:
        self.weights = weights

    def __call__(self, shares: np.ndarray, features: np.ndarray) -> np.ndarray:
        return (
            shares if self.weights is None else _sigmoid(_inputs(shares, features) @ self.weights)
        )

    def fit(
        self, shares: np.ndarray, features: np.ndarray, right: np.ndarray, importance: np.ndarray
    ) -> "Calibration":
        if len(right) < _FEWEST_CHOICES:
            return self
        inputs = _inputs(shares, features).astype(np.float64)
        weights = np.zeros(inputs.shape[1])
        for _ in range(_NEWTON_STEPS):
            chances = _sigmoid(inputs @ weights)
            gradient = inputs.T @ (importance * (chances - right)) + weights
            curvature = inputs.T * (importance * chances * (1 - chances)) @ inputs
            weights -= np.linalg.solve(curvature + np.eye(len(weights)), gradient)
        return Calibration(weights.astype(np.float32))


def _inputs(shares: np.ndarray, features: np.ndarray) -> np.ndarray:
    """Each feature moves both the intercept and the slope."""
    shares = np.minimum(shares, _SUREST)[:, None]
    odds = np.log(shares / (1 - shares)) / 4
    return np.concatenate([np.ones_like(odds), odds, features, odds * features], axis=1)


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(logits / 2)) / 2
