"""Torch modules to a model folder's ONNX files, and back again for fine-tuning."""

import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from knockon.extraction.training.int8 import SCALE, activation_ranges, encoder_graph
from knockon.extraction.training.network import Gate, Network

HALVED_ABOVE = 1000  # values; smaller tensors are not worth a cast


def save_network(network: Network, sample: list[Tensor], folder: Path) -> None:
    """Write the encoder and heads. `sample` holds batches of token ids that fix the int8 scales."""
    onnx.save(encoder_graph(network, activation_ranges(network, sample)), folder / "encoder.onnx")
    states, numbers = torch.zeros(1, 4, network.encoder.config.hidden_size), torch.tensor([[0, 1, 2, 0]])
    _export(network.spans, {"states": states, "offsets": numbers}, folder / "spans.onnx")
    _export(network.pairs, {"states": states, "marks": numbers}, folder / "pairs.onnx")


def save_gate(gate: Gate, folder: Path) -> None:
    _export(gate, {"ids": torch.zeros(1, 4, dtype=torch.long)}, folder / "gate.onnx")


def load_network(network: Network, folder: Path) -> None:
    heads = {
        f"{head}.{name}": weight
        for head in ("spans", "pairs")
        for name, weight in _read(folder / f"{head}.onnx").items()
    }
    _load(network, _read(folder / "encoder.onnx") | heads)


def load_gate(gate: Gate, folder: Path) -> None:
    _load(gate, _read(folder / "gate.onnx"))


def _load(module: nn.Module, weights: dict[str, Tensor]) -> None:
    module.load_state_dict({name: weights[name] for name in module.state_dict()})


def _read(path: Path) -> dict[str, Tensor]:
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in onnx.load(path).graph.initializer}
    scaled = {
        name: _dithered(values) * stored[name + SCALE][:, None]
        for name, values in stored.items()
        if name + SCALE in stored
    }
    return {name: torch.tensor(values).float() for name, values in (stored | scaled).items()}


def _dithered(rounded: np.ndarray) -> np.ndarray:
    """Spread each weight over the values that round to it; else the next rounding would undo every small update."""
    sets_scale = np.abs(rounded) == np.abs(rounded).max(1, keepdims=True)
    return rounded + np.where(sets_scale, 0, np.random.default_rng(0).uniform(-0.49, 0.49, rounded.shape))


def _export(module: nn.Module, inputs: dict[str, Tensor], path: Path) -> None:
    with warnings.catch_warnings(action="ignore"):
        # Unfolded, the weights keep their torch names. The newer exporter cannot trace an LSTM of any length.
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            path,
            input_names=list(inputs),
            dynamic_axes={name: {0: "batch", 1: "tokens"} for name in inputs},
            do_constant_folding=False,
            opset_version=18,
            dynamo=False,
        )
    onnx.save(_halved(onnx.load(path)), path)


def _halved(model: onnx.ModelProto) -> onnx.ModelProto:
    """Store the weights as float16. onnxruntime widens them once, as it loads the file."""
    large = [tensor for tensor in model.graph.initializer if np.prod(tensor.dims) > HALVED_ABOVE]
    widened = {tensor.name: f"{tensor.name}:float32" for tensor in large}
    for node in model.graph.node:
        node.input[:] = [widened.get(name, name) for name in node.input]
    for tensor in large:
        tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor).astype(np.float16), tensor.name))
        model.graph.node.insert(
            0, helper.make_node("Cast", [tensor.name], [widened[tensor.name]], to=TensorProto.FLOAT)
        )
    return model
