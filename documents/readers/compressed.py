"""gzip, xz and bzip2."""

import bz2
import gzip
import io
import lzma
from collections.abc import Iterator

from ..document import Document
from .formats import read_source
from .source import Failure, Source


def read(source: Source) -> Iterator[Document | Failure]:
    module = {0x1F: gzip, 0xFD: lzma, 0x42: bz2}[source.head[0]]
    with module.open(io.BufferedReader(source)) as stream:
        yield from read_source(source.inner(stream))
