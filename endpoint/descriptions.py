"""What the graph says about one resource."""

from pyoxigraph import DefaultGraph, NamedNode, Triple

from ..kg.store import Snapshot


def describe(snapshot: Snapshot, uri: NamedNode) -> list[Triple]:
    return [quad.triple for quad in snapshot.graph.quads_for_pattern(uri, None, None, DefaultGraph())]
