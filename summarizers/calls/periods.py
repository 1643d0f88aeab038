"""Fiscal periods as speakers name them. All text here is folded."""

import re
from dataclasses import dataclass
from enum import StrEnum

from ...documents.figure import Basis, FiscalPeriod
from .quantities import MONTH


class Stretch(StrEnum):
    QUARTER = "quarter"
    HALF = "half"
    YEAR = "year"
    NEXT_QUARTER = "next_quarter"
    NEXT_YEAR = "next_year"
    PAST = "past"
    # A month, the year to date, "the long term": none is a fiscal period.
    OTHER = "other"


_ORDINALS = {
    "first": 1,
    "1st": 1,
    "second": 2,
    "2nd": 2,
    "back": 2,
    "third": 3,
    "3rd": 3,
    "fourth": 4,
    "4th": 4,
    "final": 4,
}
_CARDINALS = {"one": 1, "two": 2, "three": 3, "four": 4, "1": 1, "2": 2, "3": 3, "4": 4}
_ORDINAL = f"(?:{'|'.join(_ORDINALS)})"
_YEAR = (
    r"(?:(?:fiscal|calendar|fy)(?:[ -]year)? ?'?(?:20)?\d\d|(?<![$€£.,])(?:199|20[0-4])\de?|'\d\d)"
    r"\b(?![.,]\d|%| [mb]illion)"
)
_LAST_YEAR = r"(?:(?:last|prior|previous|preceding)[ -](?:fiscal )?year|(?:a |one )?year[ -](?:ago|earlier))"
_PART = (
    rf"(?:quarter[ -](?:one|two|three|four|[1-4](?=, 20))|final quarter|{_ORDINAL}[ -](?:fiscal )?(?:quarter|half)"
    r"|(?:q[1-4]|[1-4]q|h[12]|[12]h)(?:(?:fy)?'?(?:20)?\d\d)?)"
)
_MENTION = re.compile(
    rf"(?<![\w'])(?:(?P<past>{_LAST_YEAR}(?:'s)?(?: (?:{_PART}|quarter|period))?"
    rf"|(?:{_PART}|(?:same|comparable) (?:quarter|period)),? (?:of |in )?(?:the )?{_LAST_YEAR}"
    r"|(?:last|prior|previous|preceding|linked)[ -]quarter)"
    r"|(?P<other>(?:20\d\d )?(?:through|by|beyond) (?:the end of )?(?:fiscal )?20\d\d(?! [a-z]+s\b)"
    r"|20\d\d(?:-| to )20\d\d|cumulative(?:ly)?|(?:three|four|five|ten|\d+)[ -]year (?:plan|period|capital)"
    r"|trailing (?:fourth|four)[ -]quarters?"
    r"|(?:first|last) \w+ weeks|(?:12|twelve) months ended|year[ -]to[ -]date(?: \w+ through the \w+ quarter)?"
    r"|(?:first )?(?:nine|9)[ -]months?|(?:first )?(?:three|3) quarters"
    r"|(?:trailing|last|past|next)[ -](?:\d+|two|three|four|five|six|twelve|few|several)[ -](?:month|quarter|year"
    r"|week)s?"
    rf"|(?:remainder|rest|balance) of (?:the (?:fiscal )?year|{_YEAR})|long(?:er)?[ -]term(?! debt)|annualized"
    r"|annually|per (?:year|annum)|run[ -]rate"
    r"|quarter[ -]to[ -]date|(?:per|a|each) (?:quarter|month)|(?:the|this) month"
    rf"|(?<=in )(?:the month of )?{MONTH}(?! quarter| \d\d?\b))"
    rf"(?: (?:of )?{_YEAR})?"
    rf"|(?P<part>(?:{_YEAR}(?:'s)? )?(?:fiscal )?(?:{_PART}|(?:first )?(?:six|6)[ -]month(?:s| period))"
    rf"(?:,? (?:of )?(?:the |our )?{_YEAR}| of (?:the|this) (?:fiscal )?year)?)"
    r"|(?P<next_quarter>(?:next|coming|upcoming) quarter)|(?P<next_year>(?:next|coming|upcoming) (?:fiscal )?year)"
    rf"|(?P<quarter>(?:the|this|current|{MONTH}\.?|record|strong) (?:quarter|qtr)(?![ -](?:over|on|end|to)\b)"
    r"|quarterly(?! (?:cash |common |stock )*dividend| record)|qtrly|three months ended)"
    rf"|(?P<year>(?:{_YEAR} )?(?:full[ -](?:fiscal )?year|(?:the|this|current) (?:fiscal |entire |whole |total )?year"
    r"(?![ -](?:over|on|ago|earlier|to[ -]date|end|before)\b)|fiscal year(?! '?\d)|fy(?! ?'?\d)"
    r"|annual(?! recurring| report| meeting))"
    rf"(?:,? (?:of )?{_YEAR})?|{_YEAR}))\b"
)
_DATE = re.compile(rf"{MONTH}\.? (?:\d\d?\w{{0,2}},? )?(?:of )?$")
_COMPARED = re.compile(
    r"\b(?:compar(?:ed|es|ing|ison)(?: \w+ly)? (?:to|with)|versus|vs\.?|from|over|than|above|below|since|against"
    r"|relative to|ahead of|exceed\w*|beat\w*|consistent with|flat (?:to|with)|% to|(?:line|level) with|similar to"
    r"|unlike|following|after)"
    r"(?: (?:the|our|a|an|same|comparable|corresponding|period|quarter|in|of|record|strong|very|reported|adjusted"
    r"|pre-\w+)){0,5} $"
)
_COMPARISON = re.compile(r"\b(?:compar\w+ (?:to|with)|versus|vs|than|from|last year|prior|following)\b")


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    stretch: Stretch
    number: int | None = None
    year: int | None = None
    # As in "up 5% from the second quarter".
    is_compared: bool = False
    # As in "against $5 million in the second quarter", too.
    is_near_comparison: bool = False
    is_last_year: bool = False


def find_periods(text: str) -> list[Mention]:
    mentions = []
    for match in _MENTION.finditer(text):
        before = text[max(match.start() - 60, 0) : match.start()]
        if match[0].isdigit() and _DATE.search(before):
            continue
        group, number = match.lastgroup or "other", None
        if group == "part" or (group == "past" and re.search(_PART, match[0])):
            part = re.search(rf"({_ORDINAL})|\b[qh]([1-4])|\b([1-4])[qh]", match[0])
            number = _ORDINALS[part[1]] if part and part[1] else int(part[2] or part[3]) if part else 1
            number = next(
                (value for word, value in _CARDINALS.items() if re.search(rf"quarter[ -]{word}\b", match[0])), number
            )
            is_half = re.search(r"half|month|\bh\d|\dh", match[0])
            if group == "part":
                group = "half" if is_half else "quarter"
            elif is_half:
                number = None
        digits = re.search(r"(199\d|20\d\d)|(?:[qh]\d?|fy|'|(?:fiscal|year|fy) )(\d\d)\b", match[0])
        year = (int(digits[1]) if digits[1] else 2000 + int(digits[2])) if digits else None
        is_stretch = group == "other" or "month" in match[0]
        compared = bool(_COMPARED.search(before)) and not (is_stretch and "over " in before[-9:])
        near = compared or bool(_COMPARISON.search(text, max(match.start() - 130, 0), match.start()))
        is_last_year = group == "past" and "year" in match[0]
        mentions.append(Mention(*match.span(), Stretch(group), number, year, compared, near, is_last_year))
    return mentions


def resolve(mention: Mention, basis: Basis, call: FiscalPeriod | None) -> FiscalPeriod | None:
    """None for a stretch that is no fiscal period. Results look back from the call's period, and guidance ahead."""
    now = call or FiscalPeriod(None)
    ahead = basis == Basis.GUIDANCE
    done = quarters_done(call)

    def year(shift: int) -> int | None:
        return mention.year or (now.year + shift if now.year else None)

    match mention.stretch, mention.number:
        case Stretch.QUARTER, None if not ahead:
            return call if now.quarter else None
        case (Stretch.QUARTER, None) | (Stretch.NEXT_QUARTER, _):
            return FiscalPeriod(year(done == 4), done % 4 + 1) if done else None
        case Stretch.QUARTER, int(number):
            return FiscalPeriod(year(number <= done if ahead else -(number > done)), number)
        case Stretch.HALF, int(number):
            return FiscalPeriod(year(2 * number <= done if ahead else -(2 * number > done)), half=number)
        case Stretch.YEAR, _ if ahead or mention.year or done in (0, 4):
            return FiscalPeriod(year(ahead and done == 4))
        case Stretch.NEXT_YEAR, _:
            return FiscalPeriod(year(1)) if now.year else None
    return None


def is_over(mention: Mention, call: FiscalPeriod | None) -> bool:
    """Names a part of the call's own year that has ended, and so no guidance can be for."""
    if not (call and mention.number) or mention.stretch == Stretch.PAST:
        return False
    ends, done = mention.number * (2 if mention.stretch == Stretch.HALF else 1), quarters_done(call)
    if mention.year:
        return bool(call.year) and (mention.year, ends) <= (call.year, done)
    return ends == done or ends < done < 4


def quarters_done(period: FiscalPeriod | None) -> int:
    return 0 if period is None else period.quarter or 2 * (period.half or 2)


def is_after(period: FiscalPeriod, call: FiscalPeriod | None) -> bool:
    """Whether the period is known to end after the call's."""
    if not (call and call.year and period.year):
        return False
    return (period.year, quarters_done(period)) > (call.year, quarters_done(call))
