"""The Thinc network that labels each character of a word."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numkong
import numpy as np
from thinc.api import Model, NumpyOps

from ...learning.arrays import rectify

_EPSILON = 1e-5
_EMBEDDING_SCALE = 0.5
_INT8_MAX = 127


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


def _windows(X: Characters, step: int) -> np.ndarray:
    """For each character in turn: the rows of it and of its neighbours, a step away.

    A word must not see its neighbours in the batch, so past its edges lies a last row of zeros.
    """
    rows = len(X.before)
    here = np.arange(rows)
    left = np.where(X.before < step, rows, here - step)
    return np.array([left, here, np.where(X.after < step, rows, here + step)]).T.ravel()


def _encode(
    embeddings: np.ndarray,
    dilations: Sequence[int],
    convolve: Callable[[int, np.ndarray, np.ndarray, np.ndarray], Any],
    X: Characters,
    mask: np.ndarray | None = None,
) -> np.ndarray:
    """The residual stream after the last layer.

    convolve: gives a layer's values and rectified gates, from its number, its input with a last
        row of zeros, the scale by which that was normalized, and its windows.
    mask: the dropout of the embeddings.
    """
    H = embeddings.take(X.features[:, 0], axis=0)
    for features in X.features.T[1:]:
        H += embeddings.take(features, axis=0)
    if X.context is not None:
        H += X.context
    if mask is not None:
        H *= mask
    padded = np.zeros((len(H) + 1, H.shape[1]), np.float32)
    windows = {step: _windows(X, step) for step in set(dilations)}
    for layer, step in enumerate(dilations):
        scale = _rms_norm(H, padded[:-1])[1]
        H += np.multiply(*convolve(layer, padded, scale, windows[step]))
    return H


class QuantizedNetwork:
    """A copy of a network that only predicts. Its convolutions multiply 8-bit integers, which is
    two to three times as fast."""

    def __init__(self, model: Model) -> None:
        self._model, self._dilations = model, model.attrs["dilations"]
        params = self._params = _params(model)
        # No normalized input exceeds the root of the width.
        self._gain = np.float32(_INT8_MAX / model.attrs["width"] ** 0.5)
        self._layers = []
        for layer in range(len(self._dilations)):
            weights = params[f"W{layer}"].transpose(0, 2, 1)
            steps = np.abs(weights).max(2, keepdims=True) / _INT8_MAX + np.float32(1e-30)
            packed = [*map(numkong.dots_pack, (weights / steps).round().astype(np.int8, order="C"))]
            self._layers.append(
                (packed, steps.transpose(0, 2, 1) / self._gain, params[f"b{layer}"])
            )

    def __reduce__(self) -> tuple:
        return QuantizedNetwork, (self._model,)

    def predict(self, X: Characters) -> np.ndarray:
        """The logits of each character's labels."""
        H = _encode(self._params["E"], self._dilations, self._convolve, X)
        return _logits(self._params, _rms_norm(H, H)[0])

    def _convolve(self, layer: int, Z: np.ndarray, _: np.ndarray, windows: np.ndarray) -> Any:
        packed, steps, bias = self._layers[layer]
        rounded = np.rint(np.multiply(Z, self._gain, out=Z), out=Z).astype(np.int8)
        flat = rounded.take(windows, axis=0, mode="clip").reshape(len(Z) - 1, -1)
        halves = np.array([numkong.dots_packed(flat, half) for half in packed], np.float32)
        halves *= steps
        halves += bias
        return halves[0], rectify(halves[1])


Network = Model | QuantizedNetwork


def _params(model: Model) -> dict[str, Any]:
    return {name: model.get_param(name) for name in model.param_names}


def _logits(params: dict[str, Any], top: np.ndarray) -> np.ndarray:
    logits = top @ params["W"].T
    logits += params["b"]
    return logits


def _forward(model: Model, X: Characters, is_train: bool) -> tuple[np.ndarray, Callable]:
    params, dilations = _params(model), model.attrs["dilations"]
    rows, width, saved = len(X.before), model.attrs["width"], []
    if is_train:
        masks = _dropout_masks(len(dilations) + 1, (rows, width), model.attrs["dropout_rate"])

    def convolve(layer: int, Z: np.ndarray, scale: np.ndarray, windows: np.ndarray) -> Any:
        flat = Z.take(windows, axis=0, mode="clip").reshape(rows, -1)
        halves = flat @ params[f"W{layer}"]
        halves += params[f"b{layer}"]
        value, gate = halves[0], rectify(halves[1])
        if is_train:
            gate *= masks[layer]
            saved.append((Z[:-1].copy(), scale, flat, value, gate))
        return value, gate

    H = _encode(params["E"], dilations, convolve, X, masks[-1] if is_train else None)
    top, top_scale = _rms_norm(H)
    logits = _logits(params, top)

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
