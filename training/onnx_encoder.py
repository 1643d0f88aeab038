"""Moves the transaction encoder between PyTorch and the ONNX file that ships."""

from pathlib import Path

from ..extractors.encoder import COLUMNS
from .network import Network
from .onnx_graph import Graph, Shapes, load_weights, stored_shape


def save_encoder(network: Network, path: Path) -> None:
    graph = Graph(network)
    node = graph.node
    states = graph.bert(node("Add", graph.words(), graph.features()), network.bert)
    paired = node("Add", graph.linear("piece", states), graph.linear("anchor", node("Gather", states, "anchor")))
    scores = graph.exact_linear("output", node("FastGelu", paired, fused=True))
    inputs: Shapes = {"ids": ["pieces"], "features": ["pieces", "groups"], "anchor": [1]}
    graph.save(path, inputs, {scores: ["pieces", COLUMNS]}, network.shape)


def load_encoder(path: Path) -> Network:
    network = Network.untrained(stored_shape(path))
    load_weights(network, path)
    return network
