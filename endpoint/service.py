"""The SPARQL service description, and the VoID description of the dataset."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from flask import request
from pyoxigraph import Literal, NamedNode, Triple
from werkzeug.urls import iri_to_uri

from ..ontology.terms import ontology_iri, prefixes
from .address import is_loopback
from .context import snapshot
from .formats import GRAPH_FORMATS, TABLE_FORMATS

_COUNTS = {
    "Deal": "SELECT count(*) FROM deals WHERE shown",
    "Claim": "SELECT count(*) FROM claims",
    "EconomicAgent": "SELECT count(*) FROM entity_ranks WHERE is_agent",
    "Document": "SELECT (SELECT count(*) FROM documents) + count(*) FROM documents WHERE summary IS NOT NULL",
}


def service_description() -> Iterator[Triple]:
    base, catalog, declared = snapshot().base, snapshot().catalog, prefixes(snapshot().base)

    def term(name: str) -> NamedNode:
        prefix, _, local = name.partition(":")
        return NamedNode(declared[prefix] + local)

    def about(subject: NamedNode, *facts: tuple[str, NamedNode | Literal]) -> Iterator[Triple]:
        return (Triple(subject, term(predicate), value) for predicate, value in facts)

    # A published store is reached at its base, whatever a proxy makes of the request.
    root = iri_to_uri(request.root_url) if is_loopback(urlsplit(base).hostname or "") else base
    endpoint, service, dataset = (NamedNode(root + path) for path in ("sparql", "sparql#service", "sparql#dataset"))
    default_graph = NamedNode(root + "sparql#default-graph")
    formats = [
        NamedNode(iri) for iri in sorted({one.iri for one in (*TABLE_FORMATS.values(), *GRAPH_FORMATS.values())})
    ]
    yield from about(
        service,
        ("rdf:type", term("sd:Service")),
        ("sd:endpoint", endpoint),
        ("sd:supportedLanguage", term("sd:SPARQL11Query")),
        *(("sd:resultFormat", one) for one in formats),
        ("sd:defaultDataset", dataset),
    )
    yield from about(dataset, ("rdf:type", term("sd:Dataset")), ("sd:defaultGraph", default_graph))
    examples = catalog.column("SELECT key FROM deals WHERE shown = 1 ORDER BY dollars DESC LIMIT 1")
    partitions = {name: NamedNode(f"{root}sparql#class-{name}") for name in _COUNTS}
    yield from about(
        default_graph,
        ("rdf:type", term("sd:Graph")),
        ("rdf:type", term("void:Dataset")),
        ("dcterms:title", Literal("Dealgraph")),
        ("dcterms:description", Literal("Who paid whom, how much and when, each fact with the words it came from.")),
        ("void:sparqlEndpoint", endpoint),
        ("void:uriSpace", Literal(base)),
        ("void:vocabulary", NamedNode(ontology_iri(base))),
        *(("void:vocabulary", NamedNode(declared[prefix])) for prefix in ("prov", "oa", "skos", "dcterms")),
        *(("void:exampleResource", snapshot().uris.deal(key)) for key in examples),
        *(("void:classPartition", partition) for partition in partitions.values()),
    )
    for name, partition in partitions.items():
        count = catalog.value(_COUNTS[name])
        yield from about(partition, ("void:class", term(f"oee:{name}")), ("void:entities", Literal(count)))
