"""The particulars of a deal that fixed wordings give: stake, debt, cash or stock, and the funding round."""

import re
from decimal import Decimal

from ..documents.span import Span

_PERCENT = re.compile(r"(?i)(?<![\d.,])(\d{1,3}(?:\.\d+)?)[ -]?(?:%|per ?cent|pct)")
_DEBT_AFTER = re.compile(
    r"(?i)\)?,? ?\(?(?:deal,? |in cash,? |in stock,? )?(?:(?P<with>including|inclusive of)|excluding|not including|plus"
    r"|and (?:the )?assum\w+)(?: [\w$€£.]+){0,7}? (?:debt|liabilities)"
)
_DEBT_BEFORE = re.compile(
    r"(?i)(?:(?P<with>(?<!not )including(?: [\w$.]+){0,6}? debt|enterprise value)"
    r"|excluding(?: \w+){0,3}? debt|equity value)[^$€£\d]{0,50}$"
)
_MIXED = re.compile(
    r"(?i)\b(?:cash[ -]and[ -](?:\w+ )?(?:stock|shares?|equity)|(?:stock|shares?)[ -]and[ -]cash"
    r"|in cash,? (?:and|plus) [^;]{0,60}?\b(?:stock|shares?))\b"
)
_STOCK = re.compile(r"(?i)\b(?:all[ -](?:stock|share)|(?:stock|share)[ -](?:swap|deal|for-stock)|in stock)\b")
_CASH = re.compile(
    r"(?i)\b(?:all[ -]cash|in cash(?! (?:and|plus) (?!assum|the assum))"
    r"|cash (?:deal|offer|bid|transaction|consideration))\b"
)
_ROUND = re.compile(
    r"(?i:\b(?P<early>pre-?seed|seed|angel)\b(?= ?(?:round|fund|financ|invest|capital|led|from|[,.]|$)))"
    r"|\b(?P<pre>[Pp]re-)?(?i:series)[ -](?P<letter>[A-K])\b(?! (?i:preferred|convertible|shares))"
)


def percent_at(text: str, offset: int) -> Decimal | None:
    match = _PERCENT.match(text, offset)
    return Decimal(match[1]) if match and 0 < Decimal(match[1]) <= 100 else None


def includes_debt(text: str, amount: Span, sentence: Span) -> bool | None:
    match = _DEBT_AFTER.match(text, amount.end, sentence.end) or _DEBT_BEFORE.search(
        text, max(sentence.start, amount.start - 120), amount.start
    )
    return bool(match["with"]) if match else None


def paid_in(sentence: str) -> str | None:
    cash, stock = _CASH.search(sentence), _STOCK.search(sentence)
    if _MIXED.search(sentence):
        return "cash_and_stock"
    return None if cash and stock else "cash" if cash else "stock" if stock else None


def funding_round(text: str, amount: Span, sentence: Span) -> str | None:
    """The round named nearest to the amount in its sentence."""
    match = min(_ROUND.finditer(text, *sentence), key=lambda match: amount.gap(Span(*match.span())), default=None)
    if match is None:
        return None
    if match["early"]:
        return match["early"].capitalize().replace("Preseed", "Pre-seed")
    return f"{'Pre-' if match['pre'] else ''}Series {match['letter']}"
