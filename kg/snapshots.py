"""The folder of Oxigraph snapshots. A published snapshot never changes; a reader pins it with a shared lock."""

import fcntl
import os
import secrets
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import pyoxigraph

# Loaded files are compressed, and merged ones may not be.
_ROOM_TO_MERGE = 2


class Snapshots:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._opened: tuple[str, pyoxigraph.Store] | None = None
        # By parent, the draft that the writer opened ahead of its first edit.
        self._ahead: dict[str | None, tuple[str, pyoxigraph.Store]] = {}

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
        name, graph = self._ahead.pop(parent, None) or self._draft(parent)
        edit(graph)
        graph.flush()
        graph.backup(self._folder / name)  # a backup has no write-ahead log for each reader to replay
        return name

    @contextmanager
    def drafting(self, parent: str) -> Iterator[None]:
        """Opens the next draft ahead. RocksDB merges the last writes' files only while it is open."""
        if self.exists(parent):
            self._ahead[parent] = self._draft(parent)
        try:
            yield
        finally:
            if name := self._ahead.pop(parent, ("",))[0]:
                shutil.rmtree(self._folder / f"{name}.draft", ignore_errors=True)

    def _draft(self, parent: str | None) -> tuple[str, pyoxigraph.Store]:
        self._folder.mkdir(exist_ok=True)
        name = secrets.token_hex(6)
        draft = self._folder / f"{name}.draft"
        if parent:
            pyoxigraph.Store.read_only(str(self._folder / parent)).backup(draft)
        return name, pyoxigraph.Store(draft)

    def spool(self) -> IO[bytes]:
        """A nameless file on the store's own disk."""
        return tempfile.TemporaryFile(dir=self._folder, buffering=1 << 20)

    def size(self, name: str) -> int:
        return sum(path.stat().st_size for path in (self._folder / name).iterdir())

    def merged(self, parent: str) -> str:
        """A copy with each index in one sorted run of files; `parent` itself if the disk has no room for a copy."""
        has_room = shutil.disk_usage(self._folder).free > _ROOM_TO_MERGE * self.size(parent)
        return self.make(parent, pyoxigraph.Store.optimize) if has_room else parent

    def sweep(self, keep: str, wait: bool = False) -> None:
        """Deletes the other snapshots and any drafts. One that is being read is left, unless told to wait for it."""
        self._ahead.clear()
        for path in self._folder.iterdir():
            if path.name != keep and path.is_dir():
                try:
                    with _locked(path, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB)):
                        shutil.rmtree(path)
                except BlockingIOError:
                    continue


@contextmanager
def _locked(folder: Path, mode: int) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, mode)
        yield
    finally:
        os.close(descriptor)
