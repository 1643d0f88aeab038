"""Markdown, with the title, date and address of its front matter."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from ..cleaning import clean_text
from ..document import Document
from .columns import DOCUMENT_COLUMNS, ColumnFinder
from .dates import date_or_none
from .front_matter import read_prose
from .markup import text_and_heading
from .source import Source

_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(\w[\w-]* *[:=].*?)\n\1 *\n", re.S)
_SETTING = re.compile(r"^([\w-]+) *[:=] *(.*)", re.M)


def read(source: Source) -> Iterator[Document]:
    text = clean_text(source.whole_text()).replace("\xa0", " ").lstrip("\n")
    front = _FRONT_MATTER.match(text)
    settings = _SETTING.findall(front[2]) if front else []
    found = ColumnFinder(DOCUMENT_COLUMNS).find([name for name, _ in settings])
    fields = {field: re.sub(r"""^(["'])(.*)\1$""", r"\2", settings[at][1].strip()) for field, at in found.items()}
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text[front.end() :] if front else text)
    body, heading = text_and_heading(html)
    published = date_or_none(fields.get("published"), source.options.day_first)
    yield read_prose(source, body, title=fields.get("title") or heading, published=published, url=fields.get("url"))
