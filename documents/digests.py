"""Names a model by its files and settings, so that a store can tell what another one made."""

import hashlib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path


def model_digest(files: Iterable[Path], choices: tuple[object, ...] = ()) -> str:
    statuses = ((file, file.stat()) for file in files)
    return _digest(tuple((file, status.st_mtime_ns, status.st_size) for file, status in statuses), choices)


@lru_cache(maxsize=32)
def _digest(stamps: tuple[tuple[Path, int, int], ...], choices: tuple[object, ...]) -> str:
    """The stamps let a long-lived process notice a model that was trained anew in the same folder."""
    digest = hashlib.sha256(repr(choices).encode())
    for file, _, _ in stamps:
        digest.update(file.read_bytes())
    return digest.hexdigest()[:8]
