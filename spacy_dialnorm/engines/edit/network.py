"""The Thinc network that labels each character of a word."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from thinc.api import Model, NumpyOps

from ...learning.arrays import rectify

_EPSILON = 1e-5
_EMBEDDING_SCALE = 0.5


class Characters(NamedTuple):
    """Words end to end, a row a character."""

    # The rows of the embedding table that are summed for each character.
    features: np.ndarray
    # How many characters of the same word stand before and after each.
    before: np.ndarray
    after: np.ndarray
    # A vector to add to each character's embedding. Backpropagation returns its gradient.
    context: np.ndarray | None = None


def build_char_tagger(width: int = 64, dilations: list[int] = [1, 1, 2, 4]) -> Model:  # noqa: B006
    """Residual gated convolutions over embeddings, and a logit for each label.

    The products go through NumPy, which is three times as fast here as Thinc's default BLIS.
    """
    return Model(
        "char_tagger",
        _forward,
        attrs={"width": width, "dilations": list(dilations), "dropout_rate": 0.0},
        params=dict.fromkeys(_shapes(width, len(dilations), 0, 0)),
        ops=NumpyOps(),
    )


def _shapes(width: int, depth: int, features: int, labels: int) -> dict[str, tuple[int, ...]]:
    shapes: dict[str, tuple[int, ...]] = {"E": (features, width)}
    for layer in range(depth):
        shapes |= {f"W{layer}": (2, 3 * width, width), f"b{layer}": (2, 1, width)}
    return shapes | {"W": (labels, width), "b": (labels,)}


def grow(model: Model, features: int, labels: int) -> None:
    """Give the network this many features and labels, keeping the weights that it has."""
    width, depth = model.attrs["width"], len(model.attrs["dilations"])
    for name, shape in _shapes(width, depth, features, labels).items():
        scale = {"E": _EMBEDDING_SCALE, "W": (9 * width) ** -0.5, "b": 0.0}[name[0]]
        param = np.random.normal(0, scale, shape).astype(np.float32)
        if model.has_param(name):
            known = model.get_param(name)
            param[: len(known)] = known
        model.set_param(name, param)  # type: ignore[arg-type]


def _rms_norm(X: np.ndarray, out: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    squares = X[:, None] @ X[:, :, None]
    scale = np.sqrt(X.shape[1] / (squares[:, 0] + X.shape[1] * _EPSILON))
    return np.multiply(X, scale, out=out), scale


def _backprop_rms_norm(dY: np.ndarray, Y: np.ndarray, scale: np.ndarray) -> np.ndarray:
    dY -= Y * (np.einsum("ij,ij->i", dY, Y) / np.float32(Y.shape[1]))[:, None]
    dY *= scale
    return dY


def _dropout_masks(count: int, shape: tuple[int, ...], rate: float) -> np.ndarray:
    """Overlapping windows on one random sequence: far cheaper than a draw for each layer."""
    size, stride = shape[0] * shape[1], 131
    rng = np.random.default_rng(np.random.randint(2**31))
    noise = (rng.random(size + count * stride, np.float32) >= rate) / np.float32(1 - rate)
    return np.lib.stride_tricks.sliding_window_view(noise, size)[::stride].reshape(-1, *shape)


def _forward(model: Model, X: Characters, is_train: bool) -> tuple[np.ndarray, Callable]:
    params: dict = {name: model.get_param(name) for name in model.param_names}
    dilations = model.attrs["dilations"]
    H = params["E"].take(X.features[:, 0], axis=0)
    for features in X.features.T[1:]:
        H += params["E"].take(features, axis=0)
    if X.context is not None:
        H += X.context
    rows, width = H.shape
    # A word must not see its neighbours in the batch: past its edges lies a row of zeros.
    padded, here = np.zeros((rows + 1, width), np.float32), np.arange(rows)
    windows = {
        step: np.array(
            [
                np.where(X.before < step, rows, here - step),
                here,
                np.where(X.after < step, rows, here + step),
            ]
        ).T.ravel()
        for step in set(dilations)
    }
    if is_train:
        masks = _dropout_masks(len(dilations) + 1, H.shape, model.attrs["dropout_rate"])
        H *= masks[-1]
    saved = []
    for layer, step in enumerate(dilations):
        Z, scale = _rms_norm(H, padded[:-1])
        flat = padded.take(windows[step], axis=0, mode="clip").reshape(rows, -1)
        halves = flat @ params[f"W{layer}"]
        halves += params[f"b{layer}"]
        value, gate = halves
        rectify(gate)
        if is_train:
            gate *= masks[layer]
            saved.append((Z.copy(), scale, flat, value.copy(), gate))
        value *= gate
        H += value
    top, top_scale = _rms_norm(H)
    logits = top @ params["W"].T
    logits += params["b"]

    def backprop(d_logits: np.ndarray) -> np.ndarray:
        grads = {"W": d_logits.T @ top, "b": d_logits.sum(0)}
        dH = _backprop_rms_norm(d_logits @ params["W"], top, top_scale)
        for layer, step in reversed(list(enumerate(dilations))):
            Z, scale, flat, value, gate = saved[layer]
            d_halves = np.stack([dH * gate, dH * value * masks[layer] * (gate > 0)])
            grads[f"W{layer}"] = flat.T @ d_halves
            grads[f"b{layer}"] = d_halves.sum(1, keepdims=True)
            W = params[f"W{layer}"]
            d_window = (d_halves[0] @ W[0].T + d_halves[1] @ W[1].T).reshape(rows, 3, width)
            d_window[X.before < step, 0] = d_window[X.after < step, 2] = 0
            dZ = d_window[:, 1].copy()
            dZ[:-step] += d_window[step:, 0]
            dZ[step:] += d_window[:-step, 2]
            dH += _backprop_rms_norm(dZ, Z, scale)
        used, columns = np.unique(X.features, return_inverse=True)
        one_hot = np.zeros((len(used), rows), np.float32)
        one_hot[columns.reshape(X.features.shape), np.arange(rows)[:, None]] = 1
        grads["E"] = np.zeros_like(params["E"])
        dH *= masks[-1]
        grads["E"][used] = one_hot @ dH
        for name, grad in grads.items():
            model.inc_grad(name, grad)
        return dH

    return logits, backprop
