"""HTML as text: a paragraph for each block, and a line for each list item and table row."""

import re
from typing import Any

import lxml.etree as etree
from lxml.html import HTMLParser

from ..cleaning import BadInput

_PARAGRAPHS = frozenset(
    [
        "p",
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "h6",
        "blockquote",
        "ul",
        "ol",
        "dl",
        "table",
        "pre",
        "hr",
        "section",
        "article",
        "header",
        "footer",
        "figure",
    ]
)
_LINES = frozenset(["div", "br", "li", "tr", "dt", "dd", "caption", "figcaption", "center", "address"])
_UNSEEN = frozenset(
    ["head", "script", "style", "noscript", "template", "svg", "iframe", "select", "button", "ix:header"]
)
_HIDDEN = re.compile(r"display\s*:\s*none", re.I)
# Filings put a currency sign, its figure and a closing bracket in cells of their own.
_LOOSE_SIGN = re.compile(r"(?<=[$£€(])\t|\t(?=[)%])")


def parse_html(html: str) -> Any:
    """Nothing is fetched, and no entity is expanded beyond HTML's own."""
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True)
    root = etree.fromstring(html.encode(errors="replace"), parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise BadInput("the HTML is too deeply nested to read")
    return root


def html_to_text(html: str) -> str:
    root = parse_html(html)
    return "" if root is None else element_text(root)


def text_and_heading(html: str) -> tuple[str, str | None]:
    """The heading is the one that the text starts with, if any."""
    root = parse_html(html)
    if root is None:
        return "", None
    text = element_text(root)
    heading = next((element_text(element) for element in root.iter("h1", "h2", "h3")), "")
    return text, heading if heading and text.startswith(heading) else None


def element_text(root: Any) -> str:
    pieces: list[str] = []
    # For each open table row, whether it holds data. One that only lays out a page keeps its paragraphs.
    rows: list[bool] = []
    preformatted = 0
    walker = etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        tag = element.tag if isinstance(element.tag, str) else "script"
        if tag in _UNSEEN or _HIDDEN.search(element.get("style", "")):
            if event == "start":
                walker.skip_subtree()
                continue
        else:
            if tag == "tr" and event == "end":
                rows.pop()
            if tag in ("td", "th"):
                pieces.append("\t" if rows and rows[-1] else "\n")
            elif rows and rows[-1]:
                pieces.append(" " if tag in _PARAGRAPHS or tag in _LINES else "")
            elif tag == "br":
                pieces.append("\v" if event == "start" else "")
            elif tag in _PARAGRAPHS or tag in _LINES:
                pieces.append("\f" if tag in _PARAGRAPHS else "\n")
            if tag == "tr" and event == "start":
                rows.append(_holds_data(element))
            if tag == "pre":
                preformatted += 1 if event == "start" else -1
        text = element.text if event == "start" else element.tail if element is not root else None
        if text and event == "start" and tag == "sup" and text.strip().isdecimal():
            text = f" [{text.strip()}]"  # a footnote's number must not become a digit of the figure before it
        if text:
            pieces.append(re.sub(r"\s+", " ", text.replace("\n", "\0") if preformatted else text).replace("\0", "\v"))
    text = re.sub("[\u200b\ufeff\xad]", "", "".join(pieces))
    return _LOOSE_SIGN.sub("", re.sub(r"\s{2,}|[\v\f]", _separator, text)).strip()


def _separator(space: re.Match[str]) -> str:
    run = space[0]
    if "\f" in run or run.count("\v") > 1:
        return "\n\n"
    return "\n" if "\n" in run or "\v" in run else "\t" if "\t" in run else " "


def _holds_data(row: Any) -> bool:
    if len(row) < 2 or row.find(".//table") is not None:
        return False
    return all(len(cell.findall(".//p")) < 3 or sum(map(len, cell.itertext())) < 300 for cell in row)
