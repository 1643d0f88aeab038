"""gzip, xz and bzip2."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import ModuleType

from ..document import Document
from ..limits import MAX_UNPACKED_RATIO
from .formats import read_source
from .source import Allowance, Failure, Source

_TRIAL_BYTES = 4_000_000


def read(source: Source) -> Iterator[Document | Failure]:
    module = {0x1F: gzip, 0xFD: lzma, 0x42: bz2}[source.head[0]]
    if source.path:
        _try_unpacking(module, source.path)
    with module.open(io.BufferedReader(source)) as stream:
        yield from read_source(source.inner(stream))


def _try_unpacking(module: ModuleType, path: Path) -> None:
    """Refuses a bomb before any of its records is read. Stops as soon as the file unpacks like ordinary text."""
    allowance = Allowance()
    allowance.left += MAX_UNPACKED_RATIO * path.stat().st_size
    # Damage is reported when the real reading gets to it.
    with path.open("rb") as file, module.open(file) as stream, suppress(EOFError, OSError, zlib.error, lzma.LZMAError):
        while (chunk := stream.read(_TRIAL_BYTES)) and stream.tell() > 10 * file.tell():
            allowance.spend(len(chunk))
