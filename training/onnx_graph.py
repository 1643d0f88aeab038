"""Writes a PyTorch encoder out as an int8 ONNX graph with ONNX Runtime's fused operators, and reads it back.

The weights keep their PyTorch names, so one file serves both to extract and as the start of further tuning.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import nn

from .pruning import sizes

_WORDS = "bert.embeddings.word_embeddings.weight"
_PROJECTIONS = ("query", "key", "value")
# Seven bits, as eight overflow on processors without VNNI.
_LARGEST_WEIGHT = 63

Shapes = dict[str, list[str | int]]


class Graph:
    def __init__(self, network: nn.Module) -> None:
        self.weights = {name: weight.detach().cpu().numpy() for name, weight in network.state_dict().items()}
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[str, TensorProto] = {}

    def constant(self, name: str, value: np.ndarray | None = None) -> str:
        self.constants[name] = numpy_helper.from_array(self.weights[name] if value is None else value, name)
        return name

    def node(self, operator: str, *inputs: str, fused: bool = False, **attributes: Any) -> str:
        output = f"v{len(self.nodes)}"
        domain = "com.microsoft" if fused else None
        self.nodes.append(helper.make_node(operator, inputs, [output], domain=domain, **attributes))
        return output

    def int8(self, name: str, largest: int) -> tuple[np.ndarray, np.ndarray]:
        scale = np.maximum(np.abs(self.weights[name]).max(axis=1), 1e-8) / largest
        return np.round(self.weights[name] / scale[:, None]).astype(np.int8), scale.astype(np.float32)

    def linear(self, name: str, value: str) -> str:
        weight, scale = self.int8(f"{name}.weight", _LARGEST_WEIGHT)
        inputs = self.constant(f"{name}.weight.int8", weight.T), self.constant(f"{name}.weight.scale", scale)
        return self.node("DynamicQuantizeMatMul", value, *inputs, "", self.constant(f"{name}.bias"), fused=True)

    def exact_linear(self, name: str, value: str) -> str:
        return self.node("Gemm", value, self.constant(f"{name}.weight"), self.constant(f"{name}.bias"), transB=1)

    def norm(self, name: str, value: str, skip: str) -> str:
        scale, shift = self.constant(f"{name}.LayerNorm.weight"), self.constant(f"{name}.LayerNorm.bias")
        return self.node("LayerNormalization", self.node("Add", value, skip), scale, shift, epsilon=1e-12)

    def layer(self, name: str, states: str, heads: int) -> str:
        projected = [self.linear(f"{name}.attention.self.{projection}", states) for projection in _PROJECTIONS]
        attended = self.node("MultiHeadAttention", *projected, fused=True, num_heads=heads)
        states = self.norm(f"{name}.attention.output", self.linear(f"{name}.attention.output.dense", attended), states)
        inner = self.node("FastGelu", self.linear(f"{name}.intermediate.dense", states), fused=True)
        return self.norm(f"{name}.output", self.linear(f"{name}.output.dense", inner), states)

    def axis(self, number: int) -> str:
        return self.constant(f"axis {number}", np.array([number]))

    def words(self) -> str:
        """The embeddings of the input `ids`."""
        table, scale = self.int8(_WORDS, 127)
        words = self.node(
            "Cast", self.node("Gather", self.constant(f"{_WORDS}.int8", table), "ids"), to=TensorProto.FLOAT
        )
        return self.node("Mul", words, self.node("Gather", self.constant(f"{_WORDS}.scale", scale[:, None]), "ids"))

    def features(self) -> str:
        """The sum of the rows that the input `features` names."""
        rows = self.node("Gather", self.constant("features.weight"), "features")
        return self.node("ReduceSum", rows, self.axis(-2), keepdims=0)

    def bert(self, words: str, bert: nn.Module) -> str:
        node, first = self.node, self.axis(0)
        positions = node(
            "Slice", self.constant("bert.embeddings.position_embeddings.weight"), first, node("Shape", "ids")
        )
        segment = node("Gather", self.constant("bert.embeddings.token_type_embeddings.weight"), first)
        parts = words, node("Add", positions, segment)
        states = self.norm("bert.embeddings", *(node("Unsqueeze", part, first) for part in parts))
        for number, (heads, _) in enumerate(sizes(bert)):
            states = self.layer(f"bert.encoder.layer.{number}", states, heads)
        return node("Squeeze", states, first)

    def save(self, path: Path, inputs: Shapes, outputs: Shapes, shape: dict[str, Any]) -> None:
        """An input is whole numbers, unless it is the `states` that another graph gave."""

        def declared(name: str, lengths: list[str | int]) -> onnx.ValueInfoProto:
            is_whole = name in inputs and name != "states"
            return helper.make_tensor_value_info(name, TensorProto.INT64 if is_whole else TensorProto.FLOAT, lengths)

        ends = ([declared(*item) for item in end.items()] for end in (inputs, outputs))
        model = helper.make_model(
            helper.make_graph(self.nodes, path.stem, next(ends), next(ends), list(self.constants.values())),
            ir_version=10,
            opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)],
        )
        helper.set_model_props(model, {"shape": json.dumps(shape)})
        onnx.save(model, path)


def stored_shape(path: Path) -> dict[str, Any]:
    return json.loads(onnx.load(path).metadata_props[0].value)


def load_weights(network: nn.Module, *paths: Path) -> None:
    constants = (constant for path in paths for constant in onnx.load(path).graph.initializer)
    stored = {constant.name: numpy_helper.to_array(constant) for constant in constants}
    weights = {}
    for name in network.state_dict():
        if name in stored:
            weight = stored[name]
        else:
            weight = stored[f"{name}.int8"] * stored[f"{name}.scale"]
            weight = weight if name == _WORDS else weight.T
        weights[name] = torch.tensor(weight)
    network.load_state_dict(weights)
