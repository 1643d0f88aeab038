"""RSS and Atom files: a document for each entry, from the text that the file itself holds."""

import io
import re
from collections.abc import Iterator
from typing import Any

import feedparser

from ..cleaning import BadInput
from ..document import Document
from ..limits import MAX_MARKUP_BYTES
from .furniture import clean_article
from .markup import html_to_text
from .records import Row, read_rows
from .source import Failure, Source

_CLOSED = re.compile(rb"</(?:rss|feed|rdf:RDF)\s*>", re.I)


def read(source: Source) -> Iterator[Document | Failure]:
    content = source.whole(MAX_MARKUP_BYTES)
    narrow = content.replace(b"\0", b"")  # so that UTF-16 can be searched too
    if b"<!ENTITY" in narrow and "<!ENTITY" in re.split(r"<\w", narrow.decode("latin-1"), maxsplit=1)[0]:
        raise BadInput("the feed declares XML entities, which are never expanded")
    headers = (
        {"content-type": f"application/xml; charset={source.options.encoding}"} if source.options.encoding else None
    )
    # Given a string or bytes, the library would take them for an address or a path.
    feed: Any = feedparser.parse(
        io.BytesIO(content), response_headers=headers, resolve_relative_uris=False, sanitize_html=False
    )
    if not feed.get("version") and not feed.entries:
        raise BadInput("this is not an RSS or Atom feed")
    cut_short = feed.bozo and not _CLOSED.search(narrow)
    entries = feed.entries[: len(re.findall(rb"</(?:item|entry)\s*>", narrow))] if cut_short else feed.entries
    if entries or not cut_short:
        yield from read_rows(source, (_row(number, entry) for number, entry in enumerate(entries, 1)))
    if cut_short:
        raise BadInput("the file is cut short")


def _row(number: int, entry: Any) -> Row:
    bodies = [_text(part) for part in (*entry.get("content", ()), entry.get("summary_detail"))]
    fields = {
        "text": clean_article(max(bodies, key=len)),
        "title": _text(entry.get("title_detail")),
        "url": entry.get("feedburner_origlink") or entry.get("link") or "",
        "id": entry.get("id") or "",
        "published": entry.get("published") or dict.get(entry, "updated") or "",
    }
    return Row(number, fields)


def _text(part: Any) -> str:
    return "" if not part else html_to_text(part["value"]) if "html" in part["type"] else part["value"]
