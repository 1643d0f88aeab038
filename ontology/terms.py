"""The ontology's terms, file and shapes, under any store's base. The OWL file is the only source of names."""

from functools import cache
from pathlib import Path

from pyoxigraph import NamedNode, RdfFormat, Triple, parse

DEFAULT_BASE = "http://localhost:7171/"
OWL_FILE = Path(__file__).with_name("oee.owl")
SHAPES_FILE = Path(__file__).with_name("shapes.ttl")

_PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "dcterms": "http://purl.org/dc/terms/",
    "prov": "http://www.w3.org/ns/prov#",
    "oa": "http://www.w3.org/ns/oa#",
    "schema": "https://schema.org/",
    "void": "http://rdfs.org/ns/void#",
    "sd": "http://www.w3.org/ns/sparql-service-description#",
    "sh": "http://www.w3.org/ns/shacl#",
}


class Terms:
    """`oee.Deal` or `oee["Deal"]` is that term's IRI under `base`; a name that the ontology lacks raises."""

    def __init__(self, base: str = DEFAULT_BASE) -> None:
        namespace = prefixes(base)["oee"]
        self._nodes = {name: NamedNode(namespace + name) for name in declared_names()}
        # As plain attributes they cost nothing in the loops that write triples.
        vars(self).update(self._nodes)

    def __getattr__(self, name: str) -> NamedNode:
        raise AttributeError(f"the ontology declares no term {name!r}")

    def __getitem__(self, name: str) -> NamedNode:
        if name not in self._nodes:
            raise KeyError(f"the ontology declares no term {name!r}")
        return self._nodes[name]


def ontology_iri(base: str = DEFAULT_BASE) -> str:
    if not base.endswith("/") or "#" in base or "?" in base:
        raise ValueError(f"the base {base!r} must end in / and have no ? or #")
    try:
        return NamedNode(base + "ontology").value
    except ValueError as error:
        raise ValueError(f"the base {base!r} is not a URL: {error}") from error


def prefixes(base: str = DEFAULT_BASE) -> dict[str, str]:
    return {"oee": ontology_iri(base) + "#", **_PREFIXES}


def ontology_xml(base: str = DEFAULT_BASE) -> bytes:
    """The OWL file, as RDF/XML."""
    # No other character of an IRI is special inside XML's double quotes.
    moved = ontology_iri(base).replace("&", "&amp;")
    return OWL_FILE.read_bytes().replace(ontology_iri().encode(), moved.encode())


def ontology_triples(base: str = DEFAULT_BASE) -> tuple[Triple, ...]:
    """The OWL file's triples. None has a blank node, so loading them twice changes nothing."""
    return _parsed(base)


def shapes_turtle(base: str = DEFAULT_BASE) -> str:
    """The SHACL shapes of a store's data."""
    return SHAPES_FILE.read_text(encoding="utf-8").replace(ontology_iri(), ontology_iri(base))


@cache
def declared_names() -> frozenset[str]:
    """The local names of the ontology's classes, properties and individuals."""
    namespace = prefixes()["oee"]
    subjects = {triple.subject for triple in ontology_triples()}
    iris = (subject.value for subject in subjects if isinstance(subject, NamedNode))
    return frozenset(iri.removeprefix(namespace) for iri in iris if iri.startswith(namespace))


@cache
def _parsed(base: str) -> tuple[Triple, ...]:
    return tuple(quad.triple for quad in parse(ontology_xml(base), RdfFormat.RDF_XML))
