"""Removes what stands in a text without being part of it: promotions, page numbers, ruled lines."""

import re
from itertools import groupby

from ..wrapping import SENTENCE_END, runs_on

_PROMOTION = re.compile(
    r"(?:click here|continue reading|sign up|subscribe to|follow us|read (?:more|also|next|the latest))\b"
    r"|leia (?:também|mais)\b"
    r"|(?:related(?: \w+)?|next|more|recommended|also (?:read|on [\w ]+)|see (?:also|more|photos of)|veja também):"
    r"|advertisement$|publicidade$",
    re.I,
)
_LONGEST_PROMOTION = 250
_LONGEST_SIGN_UP_FORM = 600
_TICKERS = re.compile(r"^(?:[A-Z]{1,5}\n){3,}", re.M)
_PAGE_MARK = re.compile(r"(?:- ?)?(?:[A-Z]-)?\d{1,3}(?: ?-)?|Table of Contents")
_RULE = re.compile(r"^ *[-=_.*]{10,} *\n|(?<=\S) {2,}\[\d+\] *$", re.M)


def clean_article(text: str) -> str:
    text = _TICKERS.sub("", text)
    kept: list[str] = []
    position = 0
    for line, repeats in groupby(text.split("\n")):
        count = len(list(repeats))
        position += count * (len(line) + 1)
        if len(line) <= _LONGEST_PROMOTION and _PROMOTION.match(line):
            is_last = len(text) - position < min(_LONGEST_SIGN_UP_FORM, len(text) / 4)
            if is_last and line.lower().startswith(("sign up", "subscribe")) and not re.search(r"\d", text[position:]):
                break
        elif count < 3:  # more are the placeholders of widgets
            kept += [line] * count
    return re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).strip()


def clean_filing(text: str) -> str:
    """A filing in HTML keeps its printed pages' numbers, which may fall inside a sentence."""
    kept: list[str] = []
    page_ended = False
    for paragraph in text.split("\n\n"):
        if _PAGE_MARK.fullmatch(paragraph):
            page_ended = True
            continue
        before = kept[-1][-200:] if kept else ""
        joins = page_ended and not SENTENCE_END.search(before) and runs_on(before, paragraph)
        kept += " " if joins else "\n\n", paragraph
        page_ended = False
    return "".join(kept[1:])


def clean_transcript(text: str) -> str:
    """Drops ruled lines, turn numbers, and the scraps of a web page that follow the last words of a copied call."""
    lines = _RULE.sub("", text + "\n").rstrip().split("\n")
    end = len(lines)
    while end and len(lines[end - 1].split()) < 8 and not lines[end - 1].rstrip().endswith((".", "?", "!", "]")):
        end -= 1
    scraps = any(line.strip().isdecimal() for line in lines[end:])
    return "\n".join(lines[:end] if scraps and end else lines)
