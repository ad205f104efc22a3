"""The encoder as an int8 ONNX graph.

The graph is written out, not traced, for three reasons. Activation scales are fixed from sample text, whereas
onnxruntime's dynamic int8 takes them from the batch. Attention and the matrix products use fused operators. And every
weight keeps its torch name, so that the shipped model can be read back for fine-tuning.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from torch import nn

from knockon.extraction.training.network import Network

FUSED = "com.microsoft"
# Seven bits: with eight, processors without VNNI overflow their 16-bit sums.
WEIGHT_LIMIT = 63
SCALE = ":scale"


def activation_ranges(network: Network, batches: Iterable[torch.Tensor]) -> dict[str, NDArray[np.float32]]:
    """For each linear layer of the encoder, the least and greatest input to each channel in a typical batch."""
    seen = defaultdict(list)

    def watch(name: str, layer: nn.Module) -> Any:
        return layer.register_forward_pre_hook(
            lambda _, inputs: seen[name].append(torch.stack(list(inputs[0].flatten(0, 1).aminmax(dim=0))))
        )

    hooks = [watch(name, layer) for name, layer in network.named_modules() if isinstance(layer, nn.Linear)]
    with torch.no_grad():
        for ids in batches:
            network.encoder(ids)
    for hook in hooks:
        hook.remove()
    return {name: torch.stack(extremes).mean(0).numpy() for name, extremes in seen.items()}


class _Graph:
    def __init__(self, network: Network, ranges: dict[str, NDArray[np.float32]]) -> None:
        self.weights = {name: weight.numpy() for name, weight in network.state_dict().items()}
        self.ranges = ranges
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[str, TensorProto] = {}

    def constant(self, name: str, value: Any) -> str:
        self.constants[name] = numpy_helper.from_array(np.asarray(value), name)
        return name

    def weight(self, name: str) -> str:
        return self.constant(name, self.weights[name])

    def node(self, operator: str, *inputs: str, name: str = "", **attributes: Any) -> str:
        output = name or f"{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, list(inputs), [output], **attributes))
        return output

    def rounded(self, name: str, matrix: NDArray[np.float32], limit: int) -> tuple[str, NDArray[np.float32]]:
        """Store `matrix` as int8 with one scale a row."""
        scale = np.maximum(np.abs(matrix).max(1), 1e-8) / limit
        self.constant(name + SCALE, scale)
        return self.constant(name, np.round(matrix / scale[:, None]).astype(np.int8)), scale

    def quantised(self, values: str, layer: str) -> tuple[str, str, str]:
        """The input of `layer` as bytes, with their scale and zero point."""
        low, high = self.ranges[layer][0].min(), self.ranges[layer][1].max()
        step = np.float32((high - low) / 255)
        scale = self.constant(f"{layer}:step", step)
        zero = self.constant(f"{layer}:zero", np.uint8(np.clip(np.round(-low / step), 0, 255)))
        return self.node("QuantizeLinear", values, scale, zero), scale, zero

    def linear(self, quantised: tuple[str, str, str], layer: str) -> str:
        values, scale, zero = quantised
        name, _ = self.rounded(f"{layer}.weight", self.weights[f"{layer}.weight"], WEIGHT_LIMIT)
        operands = values, self.node("Transpose", name), scale, name + SCALE, zero, "", self.weight(f"{layer}.bias")
        return self.node("MatMulIntegerToFloat", *operands, domain=FUSED)

    def norm(self, values: str, skip: str, layer: str, epsilon: float, name: str = "") -> str:
        gain, bias = self.weight(f"{layer}.LayerNorm.weight"), self.weight(f"{layer}.LayerNorm.bias")
        return self.node("LayerNormalization", self.node("Add", values, skip), gain, bias, epsilon=epsilon, name=name)


def encoder_graph(network: Network, ranges: dict[str, NDArray[np.float32]]) -> onnx.ModelProto:
    """`ids` in; each token's `states` and `cues` logits out."""
    graph, config = _Graph(network, ranges), network.encoder.config
    states = _embeddings(graph, config.layer_norm_eps)
    for number in range(config.num_hidden_layers):
        layer = f"encoder.encoder.layer.{number}"
        quantised = graph.quantised(states, f"{layer}.attention.self.query")
        projections = [graph.linear(quantised, f"{layer}.attention.self.{part}") for part in ("query", "key", "value")]
        values = graph.node("MultiHeadAttention", *projections, num_heads=config.num_attention_heads, domain=FUSED)
        values = _dense(graph, values, f"{layer}.attention.output")
        states = graph.norm(values, states, f"{layer}.attention.output", config.layer_norm_eps)
        values = graph.node("Gelu", _dense(graph, states, f"{layer}.intermediate"), domain=FUSED)
        name = "states" if number == config.num_hidden_layers - 1 else ""
        states = graph.norm(
            _dense(graph, values, f"{layer}.output"), states, f"{layer}.output", config.layer_norm_eps, name
        )
    logits = graph.node("MatMul", states, graph.node("Transpose", graph.weight("cues.weight")))
    graph.node("Add", logits, graph.weight("cues.bias"), name="cues")
    inputs = [helper.make_tensor_value_info("ids", TensorProto.INT64, ["batch", "tokens"])]
    outputs = [
        helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", "tokens", width])
        for name, width in (("states", config.hidden_size), ("cues", 3))
    ]
    body = helper.make_graph(graph.nodes, "encoder", inputs, outputs, list(graph.constants.values()))
    return helper.make_model(
        body, opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid(FUSED, 1)], ir_version=9
    )


def _dense(graph: _Graph, values: str, block: str) -> str:
    return graph.linear(graph.quantised(values, f"{block}.dense"), f"{block}.dense")


def _embeddings(graph: _Graph, epsilon: float) -> str:
    block = "encoder.embeddings"
    table, _ = graph.rounded(f"{block}.word_embeddings.weight", graph.weights[f"{block}.word_embeddings.weight"], 127)
    scales = graph.node("Unsqueeze", graph.node("Gather", table + SCALE, "ids"), graph.constant("last_axis", [-1]))
    words = graph.node("Mul", graph.node("Cast", graph.node("Gather", table, "ids"), to=TensorProto.FLOAT), scales)
    first = graph.constant("first", [0])
    positions = graph.weight(f"{block}.position_embeddings.weight")
    positions = graph.node("Slice", positions, first, graph.node("Shape", "ids", start=1))
    segment = graph.node("Gather", graph.weight(f"{block}.token_type_embeddings.weight"), first)
    return graph.norm(words, graph.node("Add", positions, segment), block, epsilon)
