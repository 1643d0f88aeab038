"""Joins hard-wrapped lines, because in a stored text a line break ends a sentence."""

import re
from itertools import pairwise

LIST_ITEM = re.compile(r"\s*(?:[-*–—·]\s|[•▪■●◦‣►>|]|\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})[.)]\s)")
SENTENCE_END = re.compile(r"""[.!?:…]["'”’)\]]{0,3}$""")

_WEAK_MARK = re.compile(r"\d+\.\s|[–—]\s[a-z]")
_NARROWEST = 30
_WIDEST = 160
_LINKING_WORDS = frozenset(
    [
        "a",
        "an",
        "and",
        "as",
        "at",
        "by",
        "for",
        "from",
        "in",
        "its",
        "of",
        "on",
        "or",
        "that",
        "the",
        "to",
        "with",
        "&",
        "da",
        "das",
        "de",
        "do",
        "dos",
        "e",
        "em",
        "o",
        "para",
        "pela",
        "pelo",
        "por",
    ]
)
_TABLE_ROW = re.compile(r"[\d)%] {2,}[(\d$£€-]|\t[(\d$£€-]|\d\)?%? [$£€(]?\d[\d,.]*\)?%?$")


def runs_on(line: str, following: str) -> bool:
    """Whether the words alone show that one sentence goes on across the break between two stripped lines."""
    if not line or not following:
        return False
    goes_on = following[:2].islower() and following[0].isalpha()
    return (goes_on or line[-1] == "," or line.rpartition(" ")[2] in _LINKING_WORDS) and not LIST_ITEM.match(following)


def starts_item(full_line: str, following: str) -> bool:
    """After a full line that stops at a word, "9. We" ends a date and a dash opens an aside."""
    if full_line[-1:].isalpha() and not full_line.endswith(("; and", "; or")) and _WEAK_MARK.match(following):
        return False
    return bool(LIST_ITEM.match(following))


def unwrap(text: str) -> str:
    """Turns the breaks inside paragraphs into spaces, so that offsets hold. Text that is not wrapped stays as it is."""
    if text.count("\n") == 2 * text.count("\n\n"):
        return text
    lines = text.split("\n")
    bare = [line.strip() for line in lines]
    certain = [len(line) <= _WIDEST and runs_on(line, following) for line, following in pairwise(bare)]
    widths = [len(line) for line, sure in zip(bare, certain, strict=False) if sure and len(line) >= _NARROWEST]
    # A headline, or a stray break among long paragraphs, is no sign of wrapping.
    if sum(widths) < 0.1 * sum(map(len, bare)) or not widths:
        return text

    width = widths[0]
    pieces = [lines[0]]
    for index, (line, following) in enumerate(pairwise(bare)):
        if certain[index] and len(line) >= _NARROWEST:
            width = len(line)  # columns change width, so the nearest wrapped line sets the measure
        if not certain[index] and (not _is_full(line, following, width) or _is_indented(*lines[index : index + 2])):
            pieces += "\n", lines[index + 1]
        elif line[-1] == "-" and line[-2:-1].isalpha() and following.partition(" ")[0] not in _LINKING_WORDS:
            # "year-" and "end" close up; the white space moves behind the word.
            word, space, rest = lines[index + 1].lstrip().partition(" ")
            pieces += word, " " * (1 + _indent(lines[index + 1])), space, rest
        else:
            pieces += " ", lines[index + 1]
    return "".join(pieces)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_indented(line: str, following: str) -> bool:
    return _indent(following) > _indent(line) and not LIST_ITEM.match(line.strip())


def _is_full(line: str, following: str, width: int) -> bool:
    """Whether `line` ended only because the next word did not fit."""
    needed = len(line) + 1 + len(following.partition(" ")[0])
    if not following or not 0 < len(line) <= _WIDEST or needed <= 0.9 * width:
        return False
    if (needed <= width and SENTENCE_END.search(line)) or _TABLE_ROW.search(line):
        return False
    return not starts_item(line, following) and not (LIST_ITEM.match(line) and LIST_ITEM.match(following))
