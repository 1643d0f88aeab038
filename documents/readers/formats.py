"""Picks a reader by what a file holds; its name only settles what the content leaves open."""

import re
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any

from ..cleaning import BadInput
from ..document import Document
from .source import Failure, OverLimit, Source, explain

# Each format is a module of this package with `read(source)`, imported when it is first met.
_SIGNATURES = (
    (re.compile(rb"\x1f\x8b|\xfd7zXZ\x00|BZh[1-9]1AY&SY"), "compressed"),
    (re.compile(rb"PK\x03\x04|PK\x05\x06|.{257}ustar(?:\x00|  \x00)", re.S), "archives"),
    (re.compile(rb"(?:\xef\xbb\xbf)?\s{0,1000}%PDF-"), "pdf"),
    (re.compile(rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), "old_office"),
    (re.compile(rb"WARC/\d"), "warc"),
    (re.compile(rb"\{\\rtf"), "rich_text"),
)
_SUFFIXES = {
    suffix: module
    for module, suffixes in {
        "json_records": ".json .jsonl .ndjson",
        "spreadsheets": ".csv .tsv .tab",
        "markdown": ".md .markdown",
        "mail": ".eml .mbox .mht .mhtml",
        "web": ".html .htm .xhtml",
        "feeds": ".rss .atom",
    }.items()
    for suffix in suffixes.split()
}
_BINARY_FORMATS = {".pdf": "a PDF", ".docx": "a Word file", ".xlsx": "an Excel workbook", ".zip": "a zip archive"}
_NOT_PROSE = frozenset([".css", ".js", ".py", ".sh", ".svg", ".ini", ".toml", ".yaml", ".yml", ".ttl", ".rq", ".sql"])
# Not any tag: wire stories start with a company's name in angle brackets.
_PAGE_TAGS = frozenset(
    [
        "!doctype",
        "html",
        "head",
        "meta",
        "title",
        "body",
        "article",
        "div",
        "h1",
        "p",
        "table",
        "sec-document",
        "document",
    ]
)

_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_FIRST_TAG = re.compile(
    r"(?:\s|<\?[^>]*>|<!--.*?-->|<!(?!--|doctype html)[^>\[]*(?:\[.*?\]\s*)?>)*+<(!?[\w:-]+)[\s/>]", re.S | re.I
)
_HEADERS = re.compile(r"(?:From \S.*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*)+")
_MAIL_HEADER = re.compile(r"^(from|date|subject|message-id|mime-version|received):", re.M | re.I)


def read_source(source: Source) -> Iterator[Document | Failure]:
    try:
        yield from import_module(f".{_format_of(source)}", __package__).read(source)
    except Exception as error:  # parsers raise anything at all on damaged files
        if source.depth and isinstance(error, OverLimit):
            raise
        yield source.failure(error)


def read_member(
    outer: Source, name: str, opener: Callable[[], Any], suffix: str | None = None, url: str | None = None
) -> Iterator[Document | Failure]:
    """Reads a file inside another. Its faults are its own, unless it takes the outer file past its limit."""
    try:
        with opener() as stream:
            source = outer.inner(stream, name)
            source.name, source.suffix, source.url = url or source.name, suffix or source.suffix, url
            yield from read_source(source)
    except OverLimit:
        raise
    except Exception as error:
        yield Failure(f"{outer.label}!{name}", None, explain(error))


def _format_of(source: Source) -> str:
    if not source.head:
        raise BadInput("the file is empty")
    for signature, module in _SIGNATURES:
        if signature.match(source.head):
            return module
    if source.suffix in _BINARY_FORMATS:
        raise BadInput(f"the name says {_BINARY_FORMATS[source.suffix]}, but the content is something else")
    if source.suffix in _NOT_PROSE:
        raise BadInput(f"a {source.suffix} file holds no document")
    if _SUFFIXES.get(source.suffix) not in (None, "web"):
        return _SUFFIXES[source.suffix]
    if tag := _FIRST_TAG.match(source.opening):
        name = tag[1].lower()
        if name in ("rss", "feed", "rdf:rdf"):
            return "feeds"
        if name in _PAGE_TAGS:
            return "web"
        if source.suffix == ".xml":
            raise BadInput("this XML is neither a feed nor a web page")
    if source.suffix in _SUFFIXES:
        return _SUFFIXES[source.suffix]
    if _JSON.match(source.opening):
        return "json_records"
    if (headers := _HEADERS.match(source.opening)) and len(set(_MAIL_HEADER.findall(headers[0].lower()))) >= 3:
        return "mail"
    from .spreadsheets import has_header

    return "spreadsheets" if has_header(source) else "plain"
