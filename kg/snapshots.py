"""The folder of Oxigraph snapshots. A published snapshot never changes; a reader pins it with a shared lock."""

import fcntl
import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import pyoxigraph

# Merging looks finished when no file has grown for this long. Syncing a large graph's files makes longer pauses.
_QUIET_SECONDS = 0.2
_QUIET_SECONDS_A_BYTE = 0.5e-9


class Snapshots:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._opened: tuple[str, pyoxigraph.Store] | None = None

    @contextmanager
    def pinned(self, name: str) -> Iterator[None]:
        """Raises FileNotFoundError if a writer has swept the snapshot away."""
        with _locked(self._folder / name, fcntl.LOCK_SH):
            (self._folder / name).stat()
            yield

    def exists(self, name: str) -> bool:
        return bool(name) and (self._folder / name).is_dir()

    def open(self, name: str) -> pyoxigraph.Store:
        """Call it with the snapshot pinned."""
        opened = self._opened
        if opened is None or opened[0] != name:
            opened = self._opened = name, pyoxigraph.Store.read_only(str(self._folder / name))
        return opened[1]

    def make(self, parent: str | None, edit: Callable[[pyoxigraph.Store], None]) -> str:
        """A new snapshot: a hard-linked copy of `parent`, edited. Nobody sees it until the catalog names it."""
        self._folder.mkdir(exist_ok=True)
        name = secrets.token_hex(6)
        draft = self._folder / f"{name}.draft"
        if parent:
            pyoxigraph.Store.read_only(str(self._folder / parent)).backup(draft)
        graph = pyoxigraph.Store(draft)
        edit(graph)
        graph.flush()
        graph.backup(self._folder / name)  # a backup has no write-ahead log for each reader to replay
        return name

    def spool(self) -> IO[bytes]:
        """A nameless file on the store's own disk."""
        return tempfile.TemporaryFile(dir=self._folder, buffering=1 << 20)

    def settled(self, parent: str) -> str:
        """A copy in which RocksDB has merged the files of bulk loads.

        It does so in the background and gives up on closing, so short writes would never get it done, and one of them
        would at last have to wait for it. Nothing but the files shows when it has finished.
        """

        def wait(_: pyoxigraph.Store) -> None:
            before = None
            while before != (before := _sizes(self._folder)):
                time.sleep(_QUIET_SECONDS + _QUIET_SECONDS_A_BYTE * min(sum(before.values()), 1e10))

        return self.make(parent, wait)

    def sweep(self, keep: str, wait: bool = False) -> None:
        """Deletes the other snapshots and any drafts. One that is being read is left, unless told to wait for it."""
        for path in self._folder.iterdir():
            if path.name != keep and path.is_dir():
                try:
                    with _locked(path, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB)):
                        shutil.rmtree(path)
                except BlockingIOError:
                    continue


def _sizes(folder: Path) -> dict[Path, int]:
    sizes = {}
    for path in folder.glob("*.draft/*.sst"):
        with suppress(FileNotFoundError):
            sizes[path] = path.stat().st_size
    return sizes


@contextmanager
def _locked(folder: Path, mode: int) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, mode)
        yield
    finally:
        os.close(descriptor)
