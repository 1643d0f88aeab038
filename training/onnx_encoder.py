"""Moves the encoder between PyTorch and the int8 ONNX file that ships.

The graph is written out with ONNX Runtime's fused operators, and its weights keep their PyTorch names,
so the one file serves both to extract and as the start of further tuning.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from ..extractors.encoder import COLUMNS
from .network import Network

_SHAPE = ("vocab_size", "hidden_size", "num_hidden_layers", "num_attention_heads", "intermediate_size")
_WORDS = "bert.embeddings.word_embeddings.weight"
_PROJECTIONS = ("query", "key", "value")
# Seven bits, as eight overflow on processors without VNNI.
_LARGEST_WEIGHT = 63


class _Graph:
    def __init__(self, weights: dict[str, np.ndarray]) -> None:
        self.weights = weights
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, name: str, value: np.ndarray | None = None) -> str:
        self.constants.append(numpy_helper.from_array(self.weights[name] if value is None else value, name))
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


def save_encoder(network: Network, path: Path) -> None:
    graph = _Graph({name: weight.detach().cpu().numpy() for name, weight in network.state_dict().items()})
    node, constant, config = graph.node, graph.constant, network.bert.config
    first, second = constant("first", np.array([0])), constant("second", np.array([1]))

    table, scale = graph.int8(_WORDS, 127)
    words = node("Cast", node("Gather", constant(f"{_WORDS}.int8", table), "ids"), to=TensorProto.FLOAT)
    words = node("Mul", words, node("Gather", constant(f"{_WORDS}.scale", scale[:, None]), "ids"))
    features = node("ReduceSum", node("Gather", constant("features.weight"), "features"), second, keepdims=0)
    positions = node("Slice", constant("bert.embeddings.position_embeddings.weight"), first, node("Shape", "ids"))
    segment = node("Gather", constant("bert.embeddings.token_type_embeddings.weight"), first)
    parts = node("Add", words, features), node("Add", positions, segment)
    states = graph.norm("bert.embeddings", *(node("Unsqueeze", part, first) for part in parts))
    for number in range(config.num_hidden_layers):
        states = graph.layer(f"bert.encoder.layer.{number}", states, config.num_attention_heads)
    states = node("Squeeze", states, first)
    paired = node("Add", graph.linear("piece", states), graph.linear("anchor", node("Gather", states, "anchor")))
    scores = graph.exact_linear("output", node("FastGelu", paired, fused=True))

    inputs = {"ids": ["pieces"], "features": ["pieces", "groups"], "anchor": [1]}
    model = helper.make_model(
        helper.make_graph(
            graph.nodes,
            "transactions",
            [helper.make_tensor_value_info(name, TensorProto.INT64, shape) for name, shape in inputs.items()],
            [helper.make_tensor_value_info(scores, TensorProto.FLOAT, ["pieces", COLUMNS])],
            graph.constants,
        ),
        ir_version=10,
        opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)],
    )
    helper.set_model_props(model, {"shape": json.dumps({key: getattr(config, key) for key in _SHAPE})})
    onnx.save(model, path)


def load_encoder(path: Path) -> Network:
    model = onnx.load(path)
    network = Network.untrained(json.loads(model.metadata_props[0].value))
    stored = {constant.name: numpy_helper.to_array(constant) for constant in model.graph.initializer}
    weights = {}
    for name in network.state_dict():
        if name in stored:
            weight = stored[name]
        else:
            weight = stored[f"{name}.int8"] * stored[f"{name}.scale"]
            weight = weight if name == _WORDS else weight.T
        weights[name] = torch.tensor(weight)
    network.load_state_dict(weights)
    return network
