"""The default method: the report's own best passages, under their headings."""

from bisect import bisect_left

from ...documents.summary import SummaryLine
from .filings import Filing, Part, find_filing, score_business, score_discussion
from .network import Network
from .outline import Outline, Piece
from .selection import Budget

_LETTER_SHARE = 0.25
_BUSINESS_SHARE = 0.38
# In words. Less prose than this before a form's cover is a teaser or a notice.
_SHORTEST_LETTER = 300


def narrate(text: str, outline: Outline, network: Network, words: int) -> list[SummaryLine]:
    filing = find_filing(text)
    if filing and (lines := _narrate_filing(filing, outline, network, words)):
        return lines
    return [outline.line(piece) for piece in Budget().fill(outline.pieces, network.score(outline.pieces), words)]


def _narrate_filing(filing: Filing, outline: Outline, network: Network, words: int) -> list[SummaryLine]:
    budget = Budget()
    lines: list[SummaryLine] = []
    letter = _within(outline, Part("", 0, filing.cover))
    if sum(piece.words for piece in letter if piece.readable) >= _SHORTEST_LETTER:
        lines += map(outline.line, budget.fill(letter, network.score(letter), round(_LETTER_SHARE * words)))
    business = budget.spent + round(_BUSINESS_SHARE * (words - budget.spent)) if filing.discussion else words
    # The overview comes round again for whatever a short discussion leaves of the budget.
    for part, score, limit in (
        (filing.business, score_business, business),
        (filing.discussion, score_discussion, words),
        (filing.business, score_business, words),
    ):
        if part and budget.spent < 0.95 * limit:
            pieces = _within(outline, part)
            lines += (outline.line(piece, part.title) for piece in budget.fill(pieces, score(pieces), limit))
    return sorted(lines, key=lambda line: line.evidence)


def _within(outline: Outline, part: Part) -> list[Piece]:
    first, last = (bisect_left(outline.pieces, end, key=lambda piece: piece.span.start) for end in part[1:])
    return outline.pieces[first:last]
