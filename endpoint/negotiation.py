"""Content negotiation: the formats on offer, and which of them a request's Accept header prefers."""

from collections.abc import Iterable

from flask import request
from pyoxigraph import QueryResultsFormat, RdfFormat
from werkzeug.datastructures import MIMEAccept
from werkzeug.exceptions import NotAcceptable

HTML = "text/html"
RDF_TYPES = {
    "ttl": "text/turtle",
    "jsonld": "application/ld+json",
    "rdf": "application/rdf+xml",
    "nt": "application/n-triples",
}
# Among equals the first wins. The general types come last, for clients that know no better name.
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
    "text/csv": QueryResultsFormat.CSV,
    "text/tab-separated-values": QueryResultsFormat.TSV,
    "application/json": QueryResultsFormat.JSON,
    "application/xml": QueryResultsFormat.XML,
}


def preferred(offers: Iterable[str]) -> str | None:
    # Werkzeug would match "text/csv; charset=utf-8" only with an offer that has the same parameters.
    asked = [(value.partition(";")[0], quality) for value, quality in request.accept_mimetypes]
    return MIMEAccept(asked or [("*/*", 1)]).best_match(list(offers))


def not_acceptable(offers: Iterable[str]) -> NotAcceptable:
    return NotAcceptable(f"The Accept header allows none of this answer's formats: {', '.join(offers)}.")


def graph_type_or_html() -> str:
    """A client that takes anything gets Turtle; browsers ask for HTML by name."""
    offers = [*GRAPH_FORMATS, HTML]
    if chosen := preferred(offers):
        return chosen
    raise not_acceptable(offers)


def extension_of(media_type: str) -> str:
    return next(extension for extension, own in RDF_TYPES.items() if GRAPH_FORMATS[own] == GRAPH_FORMATS[media_type])
