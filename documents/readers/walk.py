"""Finds the files under a folder."""

import os
from collections.abc import Iterator
from pathlib import Path

from .source import Failure, explain

_STORE_MARK = "catalog.sqlite"
_SYSTEM_NAMES = frozenset({"__macosx", "thumbs.db", "desktop.ini"})


def is_hidden(name: str) -> bool:
    """Dot files, what desktops leave behind, Office's lock files and downloads that are not finished."""
    return name.startswith((".", "~$")) or name.endswith((".crdownload", ".part")) or name.lower() in _SYSTEM_NAMES


def is_page_asset(folder: str, neighbours: set[str]) -> bool:
    """A browser saves a page's pictures and scripts in a folder beside it."""
    page, _, ending = folder.rpartition("_")
    return ending in ("files", "arquivos") and (f"{page}.html" in neighbours or f"{page}.htm" in neighbours)


def walk(path: Path) -> Iterator[Path | Failure]:
    """Depth first, in sorted order. A path that is no folder is yielded as it is, whether or not it exists."""
    seen: set[str] = set()
    pending = [(path, str(path) != "-" and os.path.isdir(path))]  # noqa: PTH112 (Path.is_dir can raise)
    while pending:
        path, is_folder = pending.pop()
        if not is_folder:
            yield path
        elif (real := os.path.realpath(path)) not in seen:  # links may form a loop
            seen.add(real)
            try:
                pending += reversed(_children(path))
            except OSError as error:
                yield Failure(str(path), None, explain(error))


def _children(folder: Path) -> list[tuple[Path, bool]]:
    with os.scandir(folder) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    names = {entry.name for entry in entries}
    if _STORE_MARK in names:
        return []
    paths = [Path(entry) for entry in entries if not is_hidden(entry.name) and not is_page_asset(entry.name, names)]
    # Opening a pipe or a device would hang. A broken link stays, so that it is reported.
    is_folder, is_file, exists = os.path.isdir, os.path.isfile, os.path.exists
    return [(path, is_folder(path)) for path in paths if is_file(path) or is_folder(path) or not exists(path)]
