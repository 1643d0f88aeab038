"""A store on disk: any number of readers, each on a consistent snapshot, beside one writer."""

import fcntl
import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import pyoxigraph

from ..ontology.terms import DEFAULT_BASE
from .catalog import Catalog
from .schema import FORMAT, VIEWS_OF_1
from .snapshots import Snapshots
from .uris import Uris, checked_base

if TYPE_CHECKING:
    from .writer import Writer

_OWN_FILES = ("catalog.sqlite", "graphs", "writer.lock", ".")


class StoreError(ValueError):
    """The message names the store and says what to do."""


class StoreBusy(StoreError):
    pass


@dataclass(frozen=True, slots=True)
class Snapshot:
    """The catalog and the graph as one commit left them. `name` changes whenever either does."""

    name: str
    base: str
    catalog: Catalog
    _snapshots: Snapshots

    @property
    def graph(self) -> pyoxigraph.Store:
        return self._snapshots.open(self.name)

    @property
    def uris(self) -> Uris:
        return Uris(self.base)


class Store:
    """Holds no lock between uses, and may be shared by threads."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._catalog = path / "catalog.sqlite"
        self._snapshots = Snapshots(path / "graphs")

    @contextmanager
    def read(self) -> Iterator[Snapshot]:
        if not self._catalog.is_file():
            raise self._missing()
        with ExitStack() as stack:
            # Without its log, which only an open or a crashed connection leaves, the file is the whole catalog.
            frozen = not os.access(self.path, os.W_OK) and not Path(f"{self._catalog}-wal").exists()
            catalog, gone = self._connect(stack, frozen), None
            while True:
                catalog.execute("BEGIN")
                if catalog.format == 0:
                    raise self._missing()
                name = catalog.meta("snapshot")
                if name == gone:
                    raise StoreError(f"{self.path}: its graph is missing; `dealgraph reextract` writes it anew")
                try:
                    stack.enter_context(self._snapshots.pinned(name))
                    break
                except FileNotFoundError:
                    catalog.execute("ROLLBACK")  # a writer has just published a newer one
                    gone = name
            if catalog.format == 1:
                catalog.run(VIEWS_OF_1)
            yield Snapshot(name, catalog.meta("base"), catalog, self._snapshots)

    @contextmanager
    def write(self, create: bool = False, base: str | None = None) -> Iterator["Writer"]:
        """Publishes on leaving. After an exception, or a crash, the store is as it was last published."""
        from .writer import Writer

        base = base and checked_base(base)
        if not self._catalog.is_file():
            if not create:
                raise self._missing()
            self._make_folder()
        if not os.access(self.path, os.W_OK):
            raise StoreError(f"{self.path}: the folder is read-only")
        with ExitStack() as stack:
            try:
                fcntl.flock(stack.enter_context((self.path / "writer.lock").open("w")), fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise StoreBusy(f"{self.path}: another process is writing to it; try again when it has ended") from None
            catalog = self._connect(stack)
            is_new = catalog.format == 0
            if is_new:
                catalog.create()
                catalog.set_meta("base", base or DEFAULT_BASE)
            elif base and base != catalog.meta("base"):
                raise StoreError(f"{self.path}: its base is {catalog.meta('base')}; `dealgraph rebase` changes it")
            stack.enter_context(self._snapshots.drafting(catalog.meta("snapshot")))
            writer = Writer(catalog, self._snapshots)
            if is_new:
                writer.publish()
            yield writer
            writer.finish()

    def _make_folder(self) -> None:
        if self.path.is_dir() and not all(entry.name.startswith(_OWN_FILES) for entry in self.path.iterdir()):
            raise StoreError(f"{self.path}: it holds other files and is no store; choose a new or empty folder")
        self.path.mkdir(parents=True, exist_ok=True)

    def _connect(self, stack: ExitStack, frozen: bool = False) -> Catalog:
        try:
            catalog = Catalog(self._catalog, frozen)
            stack.enter_context(closing(catalog.connection))
            found = catalog.format
        except sqlite3.DatabaseError as error:
            raise StoreError(f"{self._catalog}: {error}") from error
        if found > FORMAT:
            raise StoreError(f"{self.path}: a newer Dealgraph wrote it (format {found}); upgrade to open it")
        return catalog

    def _missing(self) -> StoreError:
        return StoreError(f"{self.path}: no store here; `dealgraph ingest PATH` makes one, and --store names another")
