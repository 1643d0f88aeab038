"""Moves the relation model between PyTorch and the two ONNX files that ship."""

from ...extractors.relations.columns import EDGES, TAGS, VERDICT
from ...extractors.relations.model import RelationFolder
from ..onnx_graph import Graph, Shapes, load_weights, stored_shape
from .network import PAIR_HEADS, PAIR_WIDTH, Network


def save_network(network: Network, folder: RelationFolder) -> None:
    graph = Graph(network)
    states = graph.bert(graph.words(), network.bert)
    earlier, later = (graph.linear(side, states) for side in ("earlier", "later"))
    outputs: Shapes = {
        graph.exact_linear("tags", states): ["pieces", len(TAGS)],
        graph.linear("narrow", states): ["pieces", PAIR_WIDTH],
        graph.node("Gemm", earlier, later, transB=1): ["pieces", "pieces"],
    }
    graph.save(folder.encoder, {"ids": ["pieces"]}, outputs, network.shape)

    graph = Graph(network)
    node = graph.node
    names = graph.linear("both", node("Flatten", node("Gather", "states", "names")))
    paired = graph.norm("entry", node("Add", graph.features(), node("Unsqueeze", names, graph.axis(1))), "states")
    for number in range(len(network.layers)):
        paired = graph.layer(f"layers.{number}", paired, PAIR_HEADS)
    edges = node("MatMul", paired, node("Transpose", graph.constant("edges.weight")))
    edges = node("Add", edges, graph.constant("edges.bias"))
    parts = (
        node("Gather", paired, graph.axis(0), axis=1),
        node("GatherND", paired, node("Unsqueeze", "names", graph.axis(2)), batch_dims=1),
        node("MatMul", node("Softmax", node("Transpose", edges, perm=[0, 2, 1])), paired),
    )
    summary = node("FastGelu", graph.linear("summary", node("Flatten", node("Concat", *parts, axis=1))), fused=True)
    inputs: Shapes = {
        "states": ["pieces", PAIR_WIDTH],
        "features": ["pairs", "pieces", "groups"],
        "names": ["pairs", 2],
    }
    outputs = {graph.exact_linear("verdicts", summary): ["pairs", VERDICT], edges: ["pairs", "pieces", EDGES]}
    graph.save(folder.pairs, inputs, outputs, network.shape)


def load_network(folder: RelationFolder) -> Network:
    network = Network(stored_shape(folder.encoder))
    load_weights(network, folder.encoder, folder.pairs)
    return network
