"""The media types on offer. Among those that a client likes equally, the first wins."""

from collections.abc import Iterable

from pyoxigraph import QueryResultsFormat, RdfFormat

HTML = "text/html"
CSV = "text/csv"
RDF_TYPES = {
    "ttl": "text/turtle",
    "jsonld": "application/ld+json",
    "rdf": "application/rdf+xml",
    "nt": "application/n-triples",
}
GRAPH_FORMATS = {
    RDF_TYPES["ttl"]: RdfFormat.TURTLE,
    RDF_TYPES["jsonld"]: RdfFormat.JSON_LD,
    RDF_TYPES["rdf"]: RdfFormat.RDF_XML,
    RDF_TYPES["nt"]: RdfFormat.N_TRIPLES,
    "application/json": RdfFormat.JSON_LD,
    "application/xml": RdfFormat.RDF_XML,
}
TABLE_FORMATS = {
    "application/sparql-results+json": QueryResultsFormat.JSON,
    "application/sparql-results+xml": QueryResultsFormat.XML,
    CSV: QueryResultsFormat.CSV,
    "text/tab-separated-values": QueryResultsFormat.TSV,
    "application/json": QueryResultsFormat.JSON,
    "application/xml": QueryResultsFormat.XML,
}


def extension_of(media_type: str) -> str:
    return next(extension for extension, own in RDF_TYPES.items() if GRAPH_FORMATS[own] == GRAPH_FORMATS[media_type])


def none_of(offers: Iterable[str]) -> str:
    return f"The Accept header allows none of this answer's formats: {', '.join(offers)}."
