"""Writes the vocabulary and the predicates as OWL, with owlready2."""

import io
import re
import types
from dataclasses import asdict
from itertools import combinations
from typing import Any

import owlready2 as owl
from pyoxigraph import RdfFormat, parse, serialize
from rdflib import URIRef

from ..documents.claim import Kind
from . import vocabulary
from .lexicon import Arguments, Predicate
from .terms import prefixes

_NAMESPACES = prefixes() | vocabulary.MAPPED_NAMESPACES
_ENTITY_KINDS = {
    "class": owl.Thing,
    "object": owl.ObjectProperty,
    "data": owl.DataProperty,
    "annotation": owl.AnnotationProperty,
}
_HEADER = {
    "rdfs:label": "Ontology of Economic Events",
    "dcterms:description": "Who paid whom, how much and when: REA, a hierarchy of predicates, deals and their sources.",
    "dcterms:source": "Benetka, Balog and Nørvåg (2017), Towards Building a Knowledge Base of Monetary Transactions "
    "from a News Collection; WordNet 3.0, Princeton University; PropBank.",
}


def author(predicates: dict[str, Predicate], general: dict[Kind, str]) -> bytes:
    """The ontology as RDF/XML. `predicates` has each parent before its children."""
    draft = _Draft()
    with draft.ontology:
        draft.declare_vocabulary()
        for predicate in predicates.values():
            draft.declare_predicate(predicate)
        for kind, name in general.items():
            draft.link(kind.title(), "generalPredicate", predicates[name].term)
        for relation, mappings in vocabulary.MAPPINGS.items():
            for name, matches in mappings.items():
                for match in matches.split():
                    draft.link(name, relation, match)
    return draft.xml()


def _iri(name: str) -> str:
    prefix, _, local = name.rpartition(":")
    return _NAMESPACES[prefix or "oee"] + local


def _class_of(name: str) -> str:
    return name.title().replace("_", "") + "EventType"


def _in_portuguese(words: tuple[str, ...]) -> list[Any]:
    return [owl.locstr(word, "pt") for word in words]


class _Draft:
    def __init__(self) -> None:
        self.world: Any = owl.World()
        self.ontology: Any = self.world.get_ontology(_NAMESPACES["oee"])
        self.graph: Any = self.world.as_rdflib_graph()
        self.entities: dict[str, Any] = {}

    def declare_vocabulary(self) -> None:
        for kind, names in vocabulary.BORROWED.items():
            for name in names.split():
                self._declare(name, _ENTITY_KINDS[kind])
        for name, definition in vocabulary.ANNOTATIONS.items():
            self._describe(self._declare(name, owl.AnnotationProperty), definition)
        for row in vocabulary.CLASSES:
            self._describe(
                self._declare(row.name, self.entities[row.parent] if row.parent else owl.Thing), row.definition
            )
        for row in vocabulary.PROPERTIES:
            self._declare_property(row)
        for name, inverse in vocabulary.INVERSES.items():
            self.link(name, "owl:inverseOf", inverse)
        for names in vocabulary.DISJOINT:
            # Pair by pair, since a longer list needs blank nodes.
            for pair in combinations(names.split(), 2):
                owl.AllDisjoint([self.entities[name] for name in pair])
        self.ontology.metadata.label = [owl.locstr(_HEADER["rdfs:label"], "en")]
        self.ontology.metadata.description = [owl.locstr(_HEADER["dcterms:description"], "en")]
        self.ontology.metadata.source = [owl.locstr(_HEADER["dcterms:source"], "en")]

    def declare_predicate(self, predicate: Predicate) -> None:
        direction = self.entities[_class_of(predicate.direction)]
        parent = self.entities[_class_of(predicate.parent)] if predicate.parent else direction
        own_class = self._declare(_class_of(predicate.name), parent)
        self._describe(own_class, f'The predicate "{predicate.label}" and those narrower than it.')
        individual = self.entities[predicate.term] = own_class(predicate.term)
        self._describe(individual, predicate.definition, predicate.label)
        # Said outright, so that a query needs no reasoner.
        self.link(predicate.term, "rdf:type", direction.name)
        self.link(predicate.term, "rdf:type", "EventType")
        if predicate.parent:
            individual.broader = [self.entities[f"to_{predicate.parent}"]]
        individual.synset = [predicate.synset]
        individual.roleset = [predicate.roleset] if predicate.roleset else []
        individual.verbForm = [*predicate.verb_forms, *_in_portuguese(predicate.portuguese.verb_forms)]
        individual.nounForm = [*predicate.noun_forms, *_in_portuguese(predicate.portuguese.noun_forms)]
        # A second rdfs:label would double the rows of every query that asks for a predicate's name.
        individual.altLabel = _in_portuguese(predicate.portuguese.labels)
        self._set_arguments(individual, predicate.arguments)
        for kind, frame in predicate.frames.items():
            node = self.entities["Frame"](f"frame_{predicate.name}_{kind}")
            node.label = [owl.locstr(f"{predicate.label} ({kind})", "en")]
            node.dealKind = [self.entities[kind.title()]]
            node.subjectRole = [self.entities[frame.subject]]
            node.objectRole = [self.entities[frame.object]]
            self._set_arguments(node, frame.arguments)
            individual.frame.append(node)

    def link(self, subject: str, relation: str, value: str) -> None:
        """For values that must stay plain IRIs: datatypes, and terms of the mapped vocabularies."""
        self.graph.add((URIRef(self.entities[subject].iri), URIRef(_iri(relation)), URIRef(_iri(value))))

    def xml(self) -> bytes:
        saved = io.BytesIO()
        self.ontology.save(saved, format="ntriples")
        self.world.close()
        triples = sorted({quad.triple for quad in parse(saved.getvalue(), RdfFormat.N_TRIPLES)}, key=_order)
        used = {name: _NAMESPACES[name] for name in ("oee", "owl", "rdfs", "skos", "dcterms")}
        return (serialize(triples, format=RdfFormat.RDF_XML, prefixes=used) or b"") + b"\n"

    def _declare(self, name: str, *parents: Any) -> Any:
        local = name.rpartition(":")[2]
        with self.ontology.get_namespace(_iri(name).removesuffix(local)):
            self.entities[name] = types.new_class(local, parents)
        return self.entities[name]

    def _declare_property(self, row: vocabulary.Property) -> None:
        kind = owl.DataProperty if (row.range or "").startswith("xsd:") else owl.ObjectProperty
        parents = [self.entities[row.parent] if row.parent else kind]
        parents += [owl.FunctionalProperty] if row.single else []
        parents += [owl.SymmetricProperty] if row.name in vocabulary.SYMMETRIC else []
        entity = self._declare(row.name, *parents)
        self._describe(entity, row.definition)
        if row.domain:
            entity.domain = [self.entities[row.domain]]
        if row.range:
            self.link(row.name, "rdfs:range", row.range)

    def _describe(self, entity: Any, definition: str, label: str | None = None) -> None:
        entity.label = [owl.locstr(label or re.sub(r"(?<=.)(?=[A-Z])", " ", entity.name).lower(), "en")]
        entity.definition = [owl.locstr(definition, "en")]

    def _set_arguments(self, entity: Any, arguments: Arguments) -> None:
        for part, argument in asdict(arguments).items():
            if argument:
                setattr(entity, f"{part}Argument", [argument])


def _order(triple: Any) -> tuple[str, bool, bool, str]:
    """The bytes then depend on the content alone. A term's OWL type comes first, and names its XML element."""
    kinds = ("Class", "NamedIndividual", "ObjectProperty", "DatatypeProperty")
    is_kind = triple.object.value.removeprefix(_NAMESPACES["owl"]) in kinds
    return triple.subject.value, triple.predicate.value != _iri("rdf:type"), not is_kind, str(triple)
