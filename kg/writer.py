"""The store's one writer. Changes gather in a transaction, and `publish` shows them all at once."""

import gc
import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyoxigraph

from ..extractors import names
from ..ontology.terms import OWL_FILE
from . import schema
from .catalog import Catalog, pack, unpack
from .changes import Changes, Touched
from .derive import derive
from .entity_lists import Listed, index_lists, store_list
from .fusion import FusionSettings
from .graph import GraphEditor
from .rdf import LAYOUT
from .records import Decision
from .shelf import Shelf
from .snapshots import Snapshots
from .uris import checked_base

# Raised whenever a change to the code changes entities or ties, so that the next write derives all anew.
_DERIVATION = 1
# The counts of names are filed by what these make of a name.
_NAME_RULES = [Path(names.__file__), *sorted(Path(names.__file__).parent.glob("place*.py"))]
# RocksDB merges new files among themselves until they are a twentieth of the old ones, and then rewrites those too.
_GROWTH_TO_MERGE = 1.04


@contextmanager
def _without_collection() -> Iterator[None]:
    """Deriving makes millions of objects and next to no cycles; looking for them would take a quarter of its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class Writer:
    def __init__(self, catalog: Catalog, snapshots: Snapshots) -> None:
        self.catalog, self._snapshots = catalog, snapshots
        catalog.execute("PRAGMA secure_delete = OFF")
        catalog.execute("PRAGMA cache_size = -200000")
        if not catalog.connection.in_transaction:
            catalog.execute("BEGIN IMMEDIATE")
        catalog.upgrade()
        self.shelf = Shelf(catalog)
        self._must_erase = self._has_ruled = False
        if self._renews(
            "derivation", f"{_DERIVATION} {_digest(schema.DERIVED.encode(), *map(Path.read_bytes, _NAME_RULES))}"
        ):
            catalog.clear_derived()
            catalog.set_meta("layout", "")
            index_lists(catalog)
            self.shelf.recount()

    @property
    def settings(self) -> dict[str, Any]:
        """Those that a user has set for this store. They hold for every later run."""
        return unpack(self.catalog.meta("settings") or "{}", dict)

    def configure(self, settings: dict[str, Any]) -> None:
        self.catalog.set_meta("settings", pack(self.settings | settings))

    def rebase(self, base: str) -> None:
        self.catalog.set_meta("base", checked_base(base))

    def load_list(self, name: str, entries: Iterable[Listed]) -> int:
        """Replaces any list of that name, and counts its entries."""
        self.shelf.touched.lists = True
        return store_list(self.catalog, name, entries)

    def decide(self, decision: Decision) -> None:
        self.catalog.execute("REPLACE INTO decisions VALUES (?, ?)", (decision.key, pack(decision)))
        self._reconsider(decision)

    def undo(self, key: str) -> bool:
        """False if there is no such decision."""
        records = self.catalog.column("DELETE FROM decisions WHERE key = ? RETURNING record", key)
        for record in records:
            self._reconsider(unpack(record, Decision))
        return bool(records)

    def remove(self, document: str, erase: bool = True) -> None:
        """Takes out the document, with the decisions that rest on it alone.

        To `erase` it from disk too, the graph is written anew and the catalog compacted.
        """
        claims = set(self.catalog.column("SELECT key FROM claims WHERE document = ?", document))
        for decision in self.catalog.decisions():
            if claims.intersection(decision.claims):
                self.undo(decision.key)
                if others := tuple(key for key in decision.claims if key not in claims):
                    self.decide(replace(decision, claims=others))
        self.shelf.drop(document)
        self._must_erase |= erase

    @_without_collection()
    def publish(self) -> None:
        catalog = self.catalog
        self.shelf.retire_replaced()
        touched, self.shelf.touched = self.shelf.touched, Touched()
        fusion = FusionSettings.among(self.settings)
        touched.fusion = self._renews("fusion", fusion.version())
        changes = derive(catalog, touched, fusion) if self._has_ruled or touched != Touched() else None
        name = catalog.meta("snapshot")
        layout = f"{LAYOUT} {catalog.meta('base')} {_digest(OWL_FILE.read_bytes())}"
        # Oxigraph never forgets a string that it has stored, so erasing means writing the graph anew.
        if self._renews("layout", layout) or self._must_erase or not self._snapshots.exists(name):
            name = self._write_graph(None, None)
            catalog.set_meta("merged size", "")
        elif changes:
            name = self._write_graph(name, changes)
        catalog.set_meta("snapshot", name)
        if self._must_erase:
            for index in ("document_search", "entity_search"):
                catalog.execute(f"INSERT INTO {index} ({index}) VALUES ('rebuild')")
        catalog.execute("COMMIT")
        self._snapshots.sweep(name, wait=self._must_erase)
        if self._must_erase:
            catalog.execute("VACUUM")  # a page that was split keeps stale copies of its rows
            catalog.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        self._must_erase = self._has_ruled = False
        catalog.execute("BEGIN IMMEDIATE")

    def finish(self) -> None:
        """Publishes, and after a large write merges the graph's files if it has grown much since they last were.

        RocksDB merges in the background and gives up on closing. Left to itself it would want a merge that no short
        write outlasts, and one of them would at last have to wait for it.
        """
        self.publish()
        if self._renews("unsettled", ""):
            name = self.catalog.meta("snapshot")
            if self._snapshots.size(name) > _GROWTH_TO_MERGE * int(self.catalog.meta("merged size") or 0):
                self.catalog.set_meta("snapshot", merged := self._snapshots.merged(name))
                self.catalog.set_meta("merged size", str(self._snapshots.size(merged) if merged != name else 0))
            self.publish()

    def _write_graph(self, parent: str | None, changes: Changes | None) -> str:
        def edit(graph: pyoxigraph.Store) -> None:
            with self._snapshots.spool() as spool:
                if GraphEditor(graph, self.catalog, spool).write(changes):
                    self.catalog.set_meta("unsettled", "yes")

        return self._snapshots.make(parent, edit)

    def _renews(self, name: str, version: str) -> bool:
        was = self.catalog.meta(name)
        self.catalog.set_meta(name, version)
        return was != version

    def _reconsider(self, decision: Decision) -> None:
        touched = self.shelf.touched
        deals = (self.catalog.value("SELECT deal FROM claims WHERE key = ?", key) for key in decision.claims)
        touched.deals.update(filter(None, deals))
        touched.decided_names.update(decision.names)
        self._has_ruled = True


def _digest(*contents: bytes) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()
