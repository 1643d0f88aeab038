"""Sentence boundaries in financial prose, where "Inc.", "U.S." and "No. 2" rarely end a sentence."""

import re

from .span import Span

_ENDING = re.compile(r"""\n\s*|[.!?]["'”’)\]]*\s+(?=["'“‘(\[]?[A-ZÀ-Þ0-9$€£]|[ei][A-Z])""")
_LAST_WORD = re.compile(r"[\w.&]+$")
_NEXT_WORD = re.compile(r"""["'“‘(\[]?(\w*)""")
_INITIALS = re.compile(r"(?:[^\W\d]\.)*[^\W\d]")

_NEVER_FINAL = frozenset("mr mrs ms dr prof sen rep gov gen lt col mt ft vs v rs approx messrs rev hon".split())
_SELDOM_FINAL = frozenset(
    "inc corp co cos ltd plc llc lp bros jr sr pvt pte pty bhd cie mfg intl dept ph.d calif mass fla ill conn st re "
    "jan feb mar apr jun jul aug sep sept oct nov dec".split()
)
# After an abbreviation, only a word that is capitalised for its position shows a new sentence.
_OPENERS = frozenset(
    "The It Its He His She They Their We Our But And In On At As If That This These Those There Under While "
    "However Last Earlier Shares Analysts For With When After Both Other Some Meanwhile Terms An".split()
)


def split_sentences(text: str) -> list[Span]:
    """Spans in order, without the white space around them. A line break always ends a sentence."""
    sentences: list[Span] = []
    start = len(text) - len(text.lstrip())
    for ending in _ENDING.finditer(text, start):
        if ending[0][0] == "." and "\n" not in ending[0] and _continues(text, ending):
            continue
        end = start + len(text[start : ending.end()].rstrip())
        if end > start:
            sentences.append(Span(start, end))
        start = ending.end()
    end = len(text.rstrip())
    if end > start:
        sentences.append(Span(start, end))
    return sentences


def _continues(text: str, ending: re.Match[str]) -> bool:
    last = _LAST_WORD.search(text, max(ending.start() - 12, 0), ending.start())
    if last is None or ending[0][1] in '"”':
        return False
    word = last[0].lower()
    if word in _NEVER_FINAL:
        return True
    if len(word) == 1 and text.endswith("Series ", 0, last.start()):
        return False
    if word in ("no", "nos"):
        return text[ending.end()].isdigit()
    if word in _SELDOM_FINAL or _INITIALS.fullmatch(word):
        following = _NEXT_WORD.match(text, ending.end())
        return following is None or following[1] not in _OPENERS
    return False
