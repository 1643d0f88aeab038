"""Saved web pages: the article alone, with its title, date and address. Filings are kept whole."""

import re
import warnings
from collections.abc import Iterator
from copy import deepcopy
from datetime import date
from typing import Any

from ..cleaning import BadInput
from ..document import Document, DocumentKind
from ..kind import kind_of
from ..limits import MAX_MARKUP_BYTES, MAX_PAGE_ELEMENTS
from .dates import date_or_none
from .front_matter import head_date, read_prose
from .furniture import clean_article, clean_filing
from .markup import element_text, parse_html
from .source import Failure, Source, detect_encoding

_SAVED_FROM = re.compile(r"<!--\s*(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url: )(\S+)")
_NOT_ARTICLE = (
    "//*[@hidden or @role='dialog' or @role='alert' or self::figcaption]",
    "//*[contains(@class, 'newsletter') or contains(@id, 'newsletter')][count(.//p) < 8][not(.//h1)]",
)
# The extractor's own names for HTML's elements.
_HTML_TAGS = {"head": "h2", "list": "ul", "item": "li", "row": "tr", "cell": "td", "lb": "br", "quote": "blockquote"}


def read(source: Source) -> Iterator[Document | Failure]:
    content = source.whole(MAX_MARKUP_BYTES)
    encoding = source.options.encoding or detect_encoding(content, declared=b"charset" in content[:4096].lower())
    if encoding is None:
        raise BadInput("this is a binary file, not a web page")
    yield from read_page(source, content.decode(encoding, "replace"))


def read_page(source: Source, html: str) -> Iterator[Document | Failure]:
    yield _document(source, html)
    # End tags are optional, but a page that closes its head closes its body too.
    if re.search("</head>", html, re.I) and not re.search("</(?:body|html)", html, re.I):
        yield source.failure("the page is cut short; what came before the cut is read")


def _document(source: Source, html: str) -> Document:
    root = parse_html(html)
    whole = "" if root is None else element_text(root)
    if root is None or not whole:
        raise BadInput("the page holds no text; if scripts draw it, save it from the browser as a complete page")
    if kind_of(None, whole) is DocumentKind.REPORT:
        return read_prose(source, clean_filing(whole))

    if root.xpath("count(//*)") > MAX_PAGE_ELEMENTS:
        raise BadInput(f"the page has more than the limit of {MAX_PAGE_ELEMENTS:,} elements")
    article = _extract(deepcopy(root))
    linked = sum(len(text.strip()) for text in root.xpath("//a[@href]//text()"))
    # A page with no menus, such as a filing's exhibit, is all article.
    if linked < 0.02 * len(whole) and not root.xpath("//nav|//aside|//footer|//form|//article|//main"):
        body = clean_filing(whole)
    elif article is None or not (body := _article_text(article.body)):
        raise BadInput("the page holds no article")
    title = _title(root, article and article.title)
    saved_from = _SAVED_FROM.search(html, 0, 2_000)
    return read_prose(
        source,
        body,
        title=title,
        published=date_or_none(article and article.date) or _date_by_headline(whole, title, source.options.day_first),
        url=source.url or (article and article.url) or (saved_from and saved_from[1]),
    )


def _extract(root: Any) -> Any:
    with warnings.catch_warnings(action="ignore"):  # its downloader, which is never used, warns about proxies
        from trafilatura import bare_extraction
    return bare_extraction(
        root,
        with_metadata=True,
        include_comments=False,
        prune_xpath=list(_NOT_ARTICLE),
        # The extensive search takes any date on the page, a copyright year included.
        date_extraction_params={"extensive_search": False, "original_date": True},
    )


def _article_text(body: Any) -> str:
    for element in body.iter():
        element.tag = _HTML_TAGS.get(element.tag, element.tag)
    return clean_article(element_text(body))


def _title(root: Any, declared: str | None) -> str | None:
    """The heading that the window's title starts with, which is the headline without the site's name."""
    window = " ".join((root.findtext(".//title") or "").split())
    headings = (" ".join(heading.text_content().split()) for heading in root.iter("h1", "h2", "h3"))
    leading = [text for text in headings if len(text.split()) > 3 and window.startswith(text)]
    title = max(leading, key=len, default=declared)
    return None if title and re.fullmatch(r"\S+\.\w{3,4}|document|untitled|ex-[\d.]+", title, re.I) else title


def _date_by_headline(page: str, title: str | None, day_first: bool | None) -> date | None:
    position = page.find(title) if title else -1
    if not title or position < 0:
        return None
    return head_date([line.strip() for line in page[position + len(title) :][:200].split("\n")], day_first)
