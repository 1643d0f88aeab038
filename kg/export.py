"""The graph as a file."""

from typing import IO

from pyoxigraph import DefaultGraph, RdfFormat

from ..ontology.terms import prefixes
from .store import Snapshot

FORMATS = {
    "turtle": RdfFormat.TURTLE,
    "trig": RdfFormat.TRIG,
    "nquads": RdfFormat.N_QUADS,
    "ntriples": RdfFormat.N_TRIPLES,
    "jsonld": RdfFormat.JSON_LD,
    "rdfxml": RdfFormat.RDF_XML,
}


def export(snapshot: Snapshot, output: IO[bytes], rdf_format: RdfFormat) -> None:
    """The default graph, which holds every statement once. TriG and N-Quads add each document's named graph."""
    with_graphs = rdf_format in (RdfFormat.TRIG, RdfFormat.N_QUADS)
    snapshot.graph.dump(
        output, rdf_format, from_graph=None if with_graphs else DefaultGraph(), prefixes=prefixes(snapshot.base)
    )
