"""Puts a report's line breaks where its sentences and headings end, and takes page furniture out of sentences."""

import re
from collections import Counter
from itertools import compress
from typing import NamedTuple

from ...documents.span import Span
from .wording import CLAUSE_OPENERS, LINKING_WORDS, OPENERS, Spelling, has_verb

BULLETS = "•▪■●◦‣►▶♦◆❖➢➜➔→✓✔·∙ı❯◗□❑⚫\x7f-\x9f\ue000-\uf8ff"
ITEM_MARK = re.compile(
    rf"(?:[{BULLETS}]\s*|[-*–—>»+]\s+|[–—](?=[A-Z])|[lnoI]\s+(?=[A-Z])|\(?(?:\d|[a-h]|[ivx]{{1,4}})\)\s+)+"
)
CLOSED = re.compile(r"""[.!?]\s?["'”’)\]]{0,3}$""")

_LINE = re.compile(rf"\S(?:[^\n{BULLETS}]*[^\s{BULLETS}])?")
_REPORT_NAME = re.compile(
    r"[AaR](?=[Nne])(?:(?<=A)nnual\s+[Rr]eport|(?<=A)NNUAL\s+REPORT"
    r"|(?<!R)[Nn](?i:nual\s+report)(?=\s+(?:[12&]|(?i:and\s+acc)))|(?<=R)eport(?=\s+(?:and|&)\s+[AF]))"
    r"(?i:\s+(?:and|&)\s+(?:accounts|financial\s+statements))?"
    r"(?:\s+(?:19|20)\s?\d\s?\d(?:[/–-]\d{2,4})?)?(?:[ |]+\d{1,3}\b(?![.,%]))?"
)
_OWNER = re.compile(r"(?:\b\d{1,3}[ |]+)?(?:[A-Z0-9&][\w&’'-]* +){1,4}(?i:plc|limited|ltd|group)[ |/–-]*(?:20\d\d )?$")
_MENTION = re.compile(r"(?i)(?:\b(?:the|this|our|an|its|in|of|first)|[’']s)\s+(?:\d{4}\s+)?$")
_MARK = re.compile(r"[®™*†‡]+|TM|\(?\d{1,3}\)?")
_DIGITS = re.compile(r"[\d\s][\d\s]*")
_FIGURE = re.compile(r"(?<!\S)[(+–-]?[£$€]?\d")
_SENTENCE_BREAK = re.compile(r"[.!?][”’\"]?\s+(?=[A-Z“])")
_FOOTNOTED = re.compile(r"(?:\*+|\(?\d\)?)\s+(?:up|down|of|was|increased|decreased|rose|fell|grew)\s")
_LINE_OPENERS = OPENERS - {"I", "A"}
_REPEATS = 4
_LONGEST_FURNITURE = 90
_MOST_SKIPPED = 6
_TAIL = 240


class Reflowed(NamedTuple):
    """`text` has the stored text's offsets; `gaps` are the stretches that were blanked inside sentences."""

    text: str
    gaps: list[Span]
    furniture: set[int]


def reflow(text: str, spelling: Spelling) -> Reflowed:
    headers = _running_headers(text)
    lines = _lines(text, headers)
    shapes = [_DIGITS.sub("", text[a:b]) if b - a <= _LONGEST_FURNITURE else None for a, b in lines]
    repeats = Counter(shapes)
    header_starts = {header.start for header in headers}
    is_furniture = [
        start in header_starts
        or _MARK.fullmatch(text, start, end) is not None
        or bool(shape and repeats[shape] >= _REPEATS and shape[0].isupper() and shape[-1] not in ".,:")
        for (start, end), shape in zip(lines, shapes, strict=True)
    ]
    flat = list(text)
    gaps: list[Span] = []
    index = opened = 0
    while index < len(lines) - 1:
        end = lines[index].end
        tail = "".join(flat[max(lines[opened].start, end - _TAIL) : end])
        following = index + 1
        while is_furniture[following] and following < min(index + 1 + _MOST_SKIPPED, len(lines) - 1):
            following += 1
        if following > index + 1 and not is_furniture[index] and _resumes(tail, lines[following].of(text)):
            start = lines[following].start
            first = lines[index + 1]
            if following == index + 2 and _belongs(tail, first.of(text)):
                flat[end:start] = text[end:start].replace("\n", " ")
            else:
                gaps.append(Span(end, start))
                flat[end:start] = " " * (start - end)
            index = following
            continue
        index += 1
        start = lines[index].start
        apart = text.count("\n", end, start) > 1 and "\t" not in text[end:start]
        headed = start in header_starts or lines[index - 1].start in header_starts
        if not headed and _runs_on(tail, lines[index].of(text), apart, spelling):
            flat[end:start] = " " * (start - end)
        else:
            opened = index
            # A bullet that touches the text before it gives way to the break.
            flat[min(end, start)] = "\n"
    furniture = {line.start for line in compress(lines, is_furniture)}
    return Reflowed("".join(flat), gaps, furniture)


def _running_headers(text: str) -> list[Span]:
    """Plain text taken from a PDF keeps "Acme plc Annual Report 2014 07" wherever a page ended, even in mid-line."""
    headers: list[Span] = []
    for name in _REPORT_NAME.finditer(text):
        reach = max(name.start() - 70, headers[-1].end if headers else 0)
        owner = _OWNER.search(text, reach, name.start())
        start = owner.start() if owner else name.start()
        opens_line = owner is not None and text.endswith("\n", 0, start)
        is_mention = not opens_line and _MENTION.search(text, max(start - 16, 0), start)
        if not is_mention and not text.startswith((".", ","), name.end()):
            headers.append(Span(start, name.end()))
    return headers


def _lines(text: str, headers: list[Span]) -> list[Span]:
    """A bullet and a running header each start a line of their own."""
    lines: list[Span] = []
    position = 0
    for header in [*headers, Span(len(text), len(text))]:
        lines += [Span(*line.span()) for line in _LINE.finditer(text, position, header.start)]
        if header.end > header.start:
            lines.append(header)
        position = header.end
    return lines


def _resumes(tail: str, following: str) -> bool:
    """Whether a sentence that stopped short of page furniture or a footnote mark goes on behind it."""
    goes_on = following[0].islower() or following[0] in ".,;" or bool(re.match(r"\((?:19|20)\d\d", following))
    return goes_on and not CLOSED.search(tail[-5:]) and len(tail.split()) > 3


def _belongs(tail: str, mark: str) -> bool:
    """A figure on a line of its own, or the raised 2 of "m²", is part of the sentence."""
    last = tail.split()[-1]
    return mark.isdecimal() and (last in LINKING_WORDS or (mark in "23" and bool(re.fullmatch(r"[\d,.]*k?m", last))))


def _runs_on(tail: str, following: str, apart: bool, spelling: Spelling) -> bool:
    if CLOSED.search(tail[-5:]) or ITEM_MARK.match(following):
        return False
    words = _SENTENCE_BREAK.split(tail)[-1].split()
    if _FOOTNOTED.match(following) and len(words) > 1 and words[-1][-1].isalpha():
        return True
    if following[0].islower() or following[0] in ".,;)®™":
        return not apart or len(words) > 3
    ahead = following[:_TAIL].split(maxsplit=3)
    if apart or not words or ahead[0] in _LINE_OPENERS:
        return False
    return _continues(tail, words, following, ahead, spelling) and not _is_figures(tail[-40:], 3)


def _continues(tail: str, words: list[str], following: str, ahead: list[str], spelling: Spelling) -> bool:
    """`words` are those of the sentence so far, and `ahead` the first of a next line that might start another."""
    if words[-1] in LINKING_WORDS or tail[-1] in ",-(" or tail.rfind("(") > tail.rfind(")"):
        return True
    if following[0] in "23" and _belongs(tail, ahead[0]):
        return True
    ends = bool(CLOSED.search(following[-5:]))
    if following[0] == "(":
        return len(words) > 3 and (ends or len(ahead) > 1)
    if tail[-1] in ":;" or not (len(ahead) > 3 or ends) or spelling.opens_sentence(ahead[0]):
        return False
    is_clause = len(words) > 7 or words[0] in CLAUSE_OPENERS or has_verb(words)
    return is_clause and not _is_figures(following[:40], 3)


def _is_figures(text: str, fewest: int) -> bool:
    figures = len(_FIGURE.findall(text))
    return figures >= fewest and figures > 0.6 * len(text.split())
