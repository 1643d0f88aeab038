"""A Form 10-K or 20-F, whose substance lies in the business overview and in management's discussion.

No reference summaries exist for these, so rules score the sentences.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .lines import CLOSED
from .outline import Piece

_ITEM = re.compile(
    r"(?im)^[ \t\xa0]*items?[ \t\xa0]+(\d{1,2}[A-D]?)\b(?:\.?[ \xa0](?:and"
    r"|&)[ \xa0]\d)?[\s.:–—-]{1,12}(?=([A-Z].{0,80}))"
)
_BUSINESS = re.compile(r"(?i)(?:description\s+of\s+|our\s+|the\s+)?business|information\s+on\s+the\s+company")
_DISCUSSION = re.compile(r"(?i)(?:combined\s+)?management.?s\s+discussion|operating\s+and\s+financial\s+review")
_EXHIBITED = re.compile(r"(?im)^[ \t]*management.?s\s+discussion\s+and\s+analysis[^.\d\n]{0,70}$")
_STATEMENTS = re.compile(
    r"(?im)^[ \t]*(?:report\s+of\s+independent\s+registered|consolidated\s+(?:statements?\s+of|balance))"
)
_COVER = re.compile(r"(?i)securities\s+and\s+exchange\s+commission\s+washington")
_SHORTEST_PART = 1_500

_BOILERPLATE = re.compile(
    r"(?i)forward-looking|should be read|in conjunction with|\b(?:refer|see|referred) (?:to |also )?(?:note|item|part"
    r"|the|[\"“])"
    r"|\bitem \d|\bnote \d|form (?:10-[kq]|8-k|20-f)|unless (?:the context|otherwise)|references? (?:to|in)|as follows"
    r"|(?:the )?following (?:table|discussion|is a)|\b(?:table|chart) above|below\b[.:,)]|(?:our|corporate) website"
    r"|\bwe (?:define|calculate)|(?:is|are) (?:defined|calculated)|non-gaap|\bgaap\b|no assurance"
    r"|incorporated (?:herein|by)"
    r"|^\(?\d\)|useful (?:to|for|information)|not be (?:considered|comparable)"
)
_ASIDE = re.compile(
    r"(?i)critical accounting|accounting (?:polic|pronounce|standard|estimate)|off.balance|contractual oblig"
    r"|market risk"
    r"|available information|executive officers|regulat|intellectual|seasonal|human capital|website|non-gaap|cautionary"
)
_FIGURE = re.compile(r"[$£€]\s?\(?\d|\d ?(?:%|percent|basis points)")
_CHANGE = re.compile(
    r"(?i)\b(?:increased?|decreased?|grew|rose|fell|declined?|improved|compared (?:to|with)|up|down)\b"
)
_MEASURES = (
    (re.compile(r"(?i)\b(?:revenues?|net sales|total sales)\b"), 2.5),
    (re.compile(r"(?i)(?:comparable|same.store|organic) (?:store )?sales|backlog"), 1.3),
    (re.compile(r"(?i)\b(?:other (?:gains|income|expense)|costs? of|interest (?:income|expense))"), 0.0),
    (re.compile(r"(?i)\bnet (?:income|loss|earnings)|per (?:diluted |common )?share|\bEPS\b"), 2.0),
    (
        re.compile(
            r"(?i)operating (?:income|loss|profit|margin)|(?:income|loss) from operations|gross (?:profit|margin)"
        ),
        1.5,
    ),
    (re.compile(r"(?i)operating activities|free cash flow|cash and cash equivalents|ebitda|capital expenditures"), 1.2),
    (re.compile(r"(?i)\b(?:acqui[rs]|sale of|dividend|repurchas|credit agreement|settle|operating expenses)"), 1.0),
)
_CAUSE = re.compile(r"\b(?:due to|driven by|attributable to)")
_OUTLOOK = re.compile(r"(?i)\bwe (?:expect|anticipate|plan|intend)\b")
_PROFILE = re.compile(
    r"(?i)\b(?:is|are) (?:an?|the|one of)\b.{0,80}\b(?:company|provider|retailer|manufacturer|leader|supplier|operator)"
    r"|\bsegments?\b|\bour (?:strategy|mission|customers|products)|\bwe (?:operate|serve|sell|design|develop|provide"
    r"|offer)"
    r"|\b(?:employees|associates|countries|acquisition)\b"
)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


class Part(NamedTuple):
    title: str
    start: int
    end: int


class Filing(NamedTuple):
    """What comes before `cover` is the company's own wrapping, such as a letter to shareholders."""

    cover: int
    business: Part | None
    discussion: Part | None


def find_filing(text: str) -> Filing | None:
    items = list(_ITEM.finditer(text))
    if len(items) < 3:
        return None
    # A running header may repeat an item's heading on every page.
    items = [item for n, item in enumerate(items) if not n or item[1] != items[n - 1][1]]
    ends = [item.start() for item in items[1:]] + [len(text)]

    def longest(title: str, heading: re.Pattern[str]) -> Part | None:
        """The contents list has the same headings, with next to nothing under them."""
        parts = [Part(title, item.end(), end) for item, end in zip(items, ends, strict=True) if heading.match(item[2])]
        return max((part for part in parts if part.end - part.start > _SHORTEST_PART), key=_length, default=None)

    business = longest("Business", _BUSINESS)
    discussion = longest("Management’s discussion", _DISCUSSION)
    if business and not discussion and (exhibit := _EXHIBITED.search(text, items[-1].end())):
        # The item only points at an exhibit, which follows the form.
        statements = _STATEMENTS.search(text, exhibit.end())
        discussion = Part("Management’s discussion", exhibit.end(), statements.start() if statements else len(text))
    if not business and not discussion:
        return None
    cover = _COVER.search(text, 0, items[0].start())
    return Filing(cover.start() if cover else 0, business, discussion)


def _length(part: Part) -> int:
    return part.end - part.start


def score_business(pieces: Sequence[Piece]) -> NDArray:
    """The opening says what the company is, and the first sentence under a heading what each part of it does."""
    scores = np.full(len(pieces), -np.inf)
    read = under_heading = 0
    subheading = None
    for index, piece in enumerate(pieces):
        if piece.subheading != subheading:
            subheading, under_heading = piece.subheading, 0
        if _is_substance(piece):
            scores[index] = (
                3 * np.exp(-read / 150)
                + 1.5 * np.exp(-read / 2_500)
                + 0.8 * (under_heading == 0)
                + 0.7 * piece.opens_paragraph
                + 1.0 * bool(_PROFILE.search(piece.text))
                + 0.6 * bool(_FIGURE.search(piece.text))
                - 1.5 * any(year < "2000" for year in _YEAR.findall(piece.text))
            )
            read += piece.words
            under_heading += 1
    return scores


def score_discussion(pieces: Sequence[Piece]) -> NDArray:
    """The year's main results first, each with its cause; a measure counts for less each time that it comes up."""
    mentions = Counter(year for piece in pieces if piece.readable for year in _YEAR.findall(piece.text))
    latest = max((year for year, count in mentions.items() if count >= 0.5 * max(mentions.values())), default="")
    scores = np.full(len(pieces), -np.inf)
    told: Counter[tuple[int, str | None]] = Counter()
    for index, piece in enumerate(pieces):
        if not _is_substance(piece):
            continue
        years = _YEAR.findall(piece.text)
        stated, changed = bool(_FIGURE.search(piece.text)), bool(_CHANGE.search(piece.text))
        score = 1.0 * stated + 0.8 * changed + 0.5 * piece.opens_paragraph + 1.2 * bool(_OUTLOOK.search(piece.text))
        is_current = max(years, default=latest) >= latest
        if not is_current:
            score -= 3
        elif stated:
            # The measure that a sentence names first is its subject.
            named = [
                (found.start(), n)
                for n, (name, _) in enumerate(_MEASURES)
                if (found := name.search(piece.text, 0, 140))
            ]
            if named and (changed or len(years) > 1):
                number = min(named)[1]
                score += _MEASURES[number][1] * (1 / (1 + told[number, piece.subheading]) + (not told[number, ""]))
                told.update([(number, piece.subheading), (number, "")])
        if index and is_current and not piece.opens_paragraph and _CAUSE.search(piece.text):
            score = max(score, 0.6 * scores[index - 1])
        scores[index] = score - max(piece.words - 45, 0) / 20
    return scores


def _is_substance(piece: Piece) -> bool:
    aside = piece.subheading and _ASIDE.search(piece.subheading)
    is_sentence = piece.readable and piece.words > 5 and CLOSED.search(piece.text[-5:]) is not None
    return is_sentence and not aside and not _BOILERPLATE.search(piece.text)
