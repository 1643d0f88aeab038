"""Notices files as they arrive in folders, by polling, which also works on network drives."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..documents.readers import list_files

_POLL_SECONDS = 0.7
# Names under which browsers, copy tools and office programs write a file that is not ready.
_UNFINISHED = (".part", ".partial", ".crdownload", ".download", ".tmp", ".swp", "~")


def arrivals(paths: Sequence[str]) -> Iterator[list[Path]]:
    """Each time, the files that are new or changed and have stopped growing. It never ends."""
    taken: dict[Path, tuple[int, int]] = {}
    before = _states(paths)
    while True:
        time.sleep(_POLL_SECONDS)
        now = _states(paths)
        ready = [path for path, state in now.items() if before.get(path) == state != taken.get(path)]
        taken = {path: state for path, state in taken.items() if path in now} | {path: now[path] for path in ready}
        before = now
        if ready:
            yield ready


def _states(paths: Sequence[str]) -> dict[Path, tuple[int, int]]:
    states = {}
    for path in list_files(paths):
        try:
            status = path.stat()
        except OSError:  # gone since the listing
            continue
        if not path.name.endswith(_UNFINISHED):
            states[path] = status.st_size, status.st_mtime_ns
    return states
