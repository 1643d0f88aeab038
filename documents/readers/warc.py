"""Web archives: the pages and PDFs that a crawl fetched, and Common Crawl's text records."""

import io
from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from typing import Any

from warcio.archiveiterator import ArchiveIterator

from ..cleaning import BadInput
from ..document import Document
from .formats import read_member
from .source import Failure, Source

_SUFFIXES = {"text/html": ".html", "application/xhtml+xml": ".html", "application/pdf": ".pdf"}


class _Watched(io.BufferedReader):
    """Remembers the last bytes read."""

    tail = b""

    def read(self, size: int | None = -1, /) -> bytes:
        chunk = super().read(size)
        self.tail = (self.tail + chunk[-4:])[-4:]
        return chunk


def read(source: Source) -> Iterator[Document | Failure]:
    empty = True
    stream = _Watched(source)
    for record in ArchiveIterator(stream):
        results = list(_record(source, record))
        while record.raw_stream.read(1 << 16):
            pass
        if getattr(record.raw_stream, "limit", 0):
            raise BadInput("the file is cut short")
        empty = empty and not results
        yield from results
    stream.read(1)  # the library takes the error of a gzip file that is cut short for its end; this raises it again
    if not stream.tail.endswith(b"\n\r\n"):  # nor does it notice a cut inside a record's header
        raise BadInput("the file is cut short")
    if empty:
        raise BadInput("the archive holds no web pages or PDFs")


def _record(source: Source, record: Any) -> Iterator[Document | Failure]:
    """The record's own date is that of the crawl, and says nothing of publication."""
    http = record.http_headers
    if record.rec_type == "conversion":
        suffix = ".txt"
    elif record.rec_type in ("response", "resource") and (not http or http.get_statuscode() == "200"):
        media_type = (http or record.rec_headers).get_header("Content-Type", "")
        suffix = _SUFFIXES.get(media_type.partition(";")[0].strip().lower())
    else:
        return
    if suffix:
        url = record.rec_headers.get_header("WARC-Target-URI", "").strip("<>")
        yield from read_member(source, url, partial(nullcontext, record.content_stream()), suffix=suffix, url=url)
