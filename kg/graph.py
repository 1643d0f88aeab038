"""Brings a draft of the Oxigraph store in line with the catalog."""

from collections.abc import Iterable
from copy import copy
from functools import cache
from itertools import chain
from typing import IO

import pyoxigraph
from pyoxigraph import NamedNode, Quad, RdfFormat

from ..ontology.terms import Terms, ontology_triples
from .catalog import Bearer, Catalog, unpack
from .changes import Changes
from .rdf import Describer
from .records import Connection, Deal, Entity, State
from .statements import Statement

# The bulk loader writes whole files, which pays only for many quads.
_BULK = 20_000
# It takes a million at a time, in 1 GB of memory, and given more it takes as many millions as there are cores.
_AT_ONCE = 980_000
_REMOVED_AT_ONCE = 500_000
# The quads of about 150 articles.
_LARGE = 50_000
_CLAIM = "SELECT 1 FROM claims WHERE key = ?"


class GraphEditor:
    """A document's statements go in its named graph and in the default graph; all else in the default graph alone."""

    def __init__(self, graph: pyoxigraph.Store, catalog: Catalog, spool: IO[bytes]) -> None:
        self._graph, self._catalog, self._spool = graph, catalog, spool
        self._base = catalog.meta("base")
        self._describe = Describer(self._base)
        self._count = self._loaded = 0
        self._gone: list[Quad] = []

    def write(self, changes: Changes | None) -> bool:
        """Without `changes`, writes everything into an empty graph. True if the documents had much to add."""
        if changes is None:
            self._write_everything()
        else:
            self._write_documents(changes.touched.documents, changes.touched.fresh)
        is_large = self._loaded + self._count >= _LARGE
        if changes:
            self._write_moves(changes.naming - changes.touched.documents, changes.moved)
            self._write_derived(changes)
        self._write_decisions()
        self._flush()
        return is_large

    def _write_everything(self) -> None:
        catalog, describe = self._catalog, self._describe
        self._add(list(map(str, ontology_triples(self._base))))
        for (key,) in catalog.execute("SELECT key FROM documents ORDER BY n"):
            self._add(describe.document(catalog, key), describe.uris.document(key))
        for (record,) in catalog.execute("SELECT record FROM entities"):
            self._add(describe.entity(unpack(record, Entity)))
        for (record,) in catalog.execute("SELECT record FROM deals"):
            self._add(describe.deal(unpack(record, Deal)))
        for row in catalog.execute("SELECT * FROM connections WHERE state <= ?", (State.ENDED,)):
            self._add(describe.tie(Connection(*row)))

    def _write_documents(self, keys: set[str], fresh: set[str]) -> None:
        catalog, describe = self._catalog, self._describe
        emptied = []
        for key in keys - fresh:
            name, new = describe.uris.document(key), set(describe.document(catalog, key))
            old = {str(quad.triple): quad for quad in self._graph.quads_for_pattern(None, None, None, name)}
            for statement in old.keys() - new:
                self._gone += old[statement], Quad(*old[statement].triple)
            self._add(list(new - old.keys()), name)
            emptied += [] if new else [name]
        for key in fresh:
            self._add(describe.document(catalog, key), describe.uris.document(key))
        self._remove()
        for name in emptied:
            self._graph.remove_graph(name)

    def _write_moves(self, keys: set[str], moved: dict[str, str]) -> None:
        """For documents that only name another entity now. Describing them twice is quicker than reading the graph."""
        catalog, describe, earlier = self._catalog, self._describe, copy(self._catalog)

        @cache
        def party(name: str) -> Bearer:
            now = catalog.party(name)
            return now._replace(key=moved.get(name, now.key))

        earlier.party = party
        for key in keys:
            self._replace(describe.document(earlier, key), describe.document(catalog, key), describe.uris.document(key))

    def _write_derived(self, changes: Changes) -> None:
        catalog, describe = self._catalog, self._describe
        for key, old in changes.entities.items():
            new = catalog.entity(key)
            self._replace(describe.entity(old) if old else (), describe.entity(new) if new else [])
        for ends, old in changes.connections.items():
            new = catalog.connection_at(ends)
            self._replace(describe.tie(old) if old else (), describe.tie(new) if new else [])
        # All at once, since a claim may keep its rank in another deal.
        pairs = [(old, new) for key, old in changes.deals.items() if (new := catalog.deal(key)) != old]
        before = {statement for old, _ in pairs if old for statement in describe.deal(old)}
        for _, new in pairs:
            statements = describe.deal(new) if new else []
            self._add([statement for statement in statements if statement not in before])
            before.difference_update(statements)
        self._replace(before, [])

    def _write_decisions(self) -> None:
        """They are few, and all are looked at."""
        graph, catalog = self._graph, self._catalog
        nodes = [quad.subject for quad in graph.quads_for_pattern(None, Terms(self._base).action, None)]
        old = [str(quad.triple) for node in nodes for quad in graph.quads_for_pattern(node, None, None)]
        new = (
            self._describe.decision(made, filter(lambda key: catalog.value(_CLAIM, key), made.claims))
            for made in catalog.decisions()
        )
        self._replace(old, list(chain.from_iterable(new)))

    def _replace(self, old: Iterable[Statement], new: list[Statement], name: NamedNode | None = None) -> None:
        if old := set(old):
            if gone := list(old.difference(new)):
                self._gone += pyoxigraph.parse(_lines(gone, name), RdfFormat.N_QUADS, lenient=True)
            new = [statement for statement in new if statement not in old]
        self._add(new, name)

    def _add(self, statements: list[Statement], name: NamedNode | None = None) -> None:
        if statements:
            self._spool.write(_lines(statements, name).encode())
            self._count += len(statements) * (2 if name else 1)
        if len(self._gone) >= _REMOVED_AT_ONCE:
            self._remove()
        if self._count >= _AT_ONCE:
            self._flush()

    def _remove(self) -> None:
        for quad in self._gone:
            self._graph.remove(quad)
        self._gone.clear()

    def _flush(self) -> None:
        """Removals go first: the store rewrites literals, so one may be the same quad as an addition."""
        self._remove()
        self._loaded += self._count
        self._spool.seek(0)
        load = self._graph.bulk_load if self._count >= _BULK else self._graph.load
        load(self._spool, RdfFormat.N_QUADS, lenient=True)
        self._spool.seek(0)
        self._count = self._spool.truncate()


def _lines(statements: list[Statement], name: NamedNode | None) -> str:
    """As N-Quads: in the default graph, and in the named one too."""
    endings = (" .\n", f" {name} .\n") if name else (" .\n",)
    return "".join(ending.join(statements) + ending for ending in endings)
