"""Brings a draft of the Oxigraph store in line with the catalog."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import pyoxigraph
from pyoxigraph import NamedNode, Quad

from ..ontology.terms import Terms, ontology_triples
from .catalog import Catalog, unpack
from .derive import Changes
from .rdf import TYPE, Describer, Statement
from .records import Deal, Entity

# The bulk loader writes whole files, which pays only for many quads.
_BULK = 50_000
_AT_ONCE = 250_000


class GraphEditor:
    """A document's statements go in its named graph and in the default graph; all else in the default graph alone."""

    def __init__(self, graph: pyoxigraph.Store, catalog: Catalog) -> None:
        self._graph, self._catalog = graph, catalog
        self._base = catalog.meta("base")
        self._describe = Describer(self._base)

    def write(self, changes: Changes | None) -> None:
        """Without `changes`, writes everything into an empty graph."""
        quads = chain(self._everything() if changes is None else self._after(changes), self._decisions())
        while batch := list(islice(quads, _AT_ONCE)):
            (self._graph.bulk_extend if len(batch) >= _BULK else self._graph.extend)(batch)

    def _everything(self) -> Iterator[Quad]:
        catalog = self._catalog
        yield from (Quad(triple.subject, triple.predicate, triple.object) for triple in ontology_triples(self._base))
        for (key,) in catalog.execute("SELECT key FROM documents"):
            yield from _in_both(self._describe.document(catalog, key), self._describe.uris.document(key))
        for (record,) in catalog.execute("SELECT record FROM entities"):
            yield from _plain(self._describe.entity(unpack(record, Entity)))
        for (record,) in catalog.execute("SELECT record FROM deals"):
            yield from _plain(self._describe.deal(unpack(record, Deal)))

    def _after(self, changes: Changes) -> Iterator[Quad]:
        """Yields what is new, and at the end removes what has gone: reading among fresh removals is slow."""
        describe = self._describe
        gone: list[Quad] = []
        emptied: list[NamedNode] = []
        for key in changes.documents:
            name = describe.uris.document(key)
            stored = (
                self._graph.quads_for_pattern(None, None, None, name) if self._graph.contains_named_graph(name) else ()
            )
            old: set[Any] = {(quad.subject, quad.predicate, quad.object) for quad in stored}
            new = set(describe.document(self._catalog, key))
            yield from _in_both(new - old, name)
            gone += _in_both(old - new, name)
            emptied += [] if new else [name]
        old = set(chain(*map(describe.entity, changes.old_entities), *map(describe.deal, changes.old_deals)))
        for statement in chain.from_iterable(
            chain(map(describe.entity, changes.new_entities), map(describe.deal, changes.new_deals))
        ):
            if statement in old:
                old.remove(statement)
            else:
                yield Quad(*statement)
        self._remove(chain(gone, _plain(old)))
        for name in emptied:
            self._graph.remove_graph(name)

    def _decisions(self) -> Iterator[Quad]:
        """They are few, and all are written anew."""
        for typed in list(self._graph.quads_for_pattern(None, TYPE, Terms(self._base).Decision)):
            self._remove(list(self._graph.quads_for_pattern(typed.subject, None, None)))
        for decision in self._catalog.decisions():
            stored = [key for key in decision.claims if self._catalog.value("SELECT 1 FROM claims WHERE key = ?", key)]
            yield from _plain(self._describe.decision(decision, stored))

    def _remove(self, quads: Iterable[Quad]) -> None:
        for quad in quads:
            self._graph.remove(quad)


def _plain(statements: Iterable[Statement]) -> Iterator[Quad]:
    return (Quad(*statement) for statement in statements)


def _in_both(statements: Iterable[Statement], name: NamedNode) -> Iterator[Quad]:
    for statement in statements:
        yield Quad(*statement)
        yield Quad(*statement, name)
