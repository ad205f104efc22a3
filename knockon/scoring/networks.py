"""The scorer's small trained networks: dense layers with ReLU between, stored in `models/`."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float32]
MODELS = Path(__file__).parent / "models"
NEGLIGIBLE = 1e-20  # weight decay leaves numbers so small that a processor multiplies them many times slower


@cache
def _layers(name: str) -> list[tuple[Floats, Floats]]:
    with np.load(MODELS / f"{name}.npz") as stored:
        arrays = [stored[f"arr_{number}"].astype(np.float32) for number in range(len(stored))]
    for array in arrays:
        array[abs(array) < NEGLIGIBLE] = 0
    return list(zip(arrays[::2], arrays[1::2], strict=True))


def forward(name: str, inputs: Floats) -> Floats:
    *hidden, (weights, bias) = _layers(name)
    for layer_weights, layer_bias in hidden:
        inputs = np.maximum(inputs @ layer_weights + layer_bias, 0)
    return inputs @ weights + bias


def save(name: str, layers: list[tuple[ArrayLike, ArrayLike]], precision: type = np.float32) -> None:
    """Each layer is its weights, inputs by outputs, and its bias."""
    np.savez(MODELS / f"{name}.npz", *(np.asarray(array, precision) for layer in layers for array in layer))
    _layers.cache_clear()


def sigmoid(logits: ArrayLike) -> NDArray[np.float64]:
    return 0.5 + 0.5 * np.tanh(np.asarray(logits, np.float64) / 2)
