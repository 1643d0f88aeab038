"""Publication dates as exports and headers spell them."""

import re
from datetime import date, datetime, timedelta
from functools import cache
from typing import Any, NamedTuple

from ..cleaning import BadInput

_ISO = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)|((?:19|20)\d\d)(\d\d)(\d\d)(?:T?\d{6}Z?|\d{4})?$")
_NUMERIC = re.compile(r"(?:[^\W\d][\w-]*\.?,? )?(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?!\d)")
_EXCEL_SERIAL = re.compile(r"[1-7]\d{4}(?:[.,]\d+)?")
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3})?(?:\.\d+)?")
_NO_DAY = re.compile(r"|-+|\?|n/?[ad]|#n/a|null|none|nan|nat|unknown|0000-00-00.*|\d{4}(?:[-/]\d\d)?", re.I)
_CLOCK = re.compile(r"(?:\b(?:at|às) )?\b\d\d?[:h]\d\d(?::\d\d)?(?:\.\d+)?.*?(?=\b(?:19|20)\d\d$|$)", re.I)
_PORTUGUESE_WEEKDAY = re.compile(r"^(?:seg|ter|qua|qui|sex|s[áa]b|dom)[\w-]*\.?,? |(?<=\d)[º°]", re.I)
PORTUGUESE_MONTHS = [
    "janeiro",
    "fevereiro",
    "março",
    "abril",
    "maio",
    "junho",
    "julho",
    "agosto",
    "setembro",
    "outubro",
    "novembro",
    "dezembro",
]


class Readings(NamedTuple):
    """What a date means with the day first and with the month first; None where that order is impossible."""

    day_first: date | None
    month_first: date | None

    def settle(self, day_first: bool | None = None) -> date | None:
        if day_first is not None:
            return self.day_first if day_first else self.month_first
        return None if self.ambiguous else self.day_first or self.month_first

    @property
    def ambiguous(self) -> bool:
        return None not in self and self.day_first != self.month_first


def parse_date(text: str) -> Readings:
    """The calendar day as written, whatever its time zone. Both readings are None when the text names no day."""
    text = " ".join(text.split())
    if iso := _ISO.match(text):
        day = _date(*filter(None, iso.groups()))
        readings = Readings(day, day)
    elif _NO_DAY.fullmatch(text):
        return Readings(None, None)
    elif numeric := _NUMERIC.match(text):
        first, second, year = numeric.groups()
        year = year if len(year) == 4 else ("19" if year >= "69" else "20") + year
        readings = Readings(_date(year, second, first), _date(year, first, second))
    else:
        if _EXCEL_SERIAL.fullmatch(text):
            day = date(1899, 12, 30) + timedelta(days=int(text[:5]))
        elif seconds := _UNIX_TIME.fullmatch(text):
            day = date(1970, 1, 1) + timedelta(seconds=int(seconds[1]))
        else:
            day = _spelled_date(text) if len(text) < 100 else None
        readings = Readings(day, day)
    if not any(readings):
        raise BadInput(f"{text[:60]!r} is not a full date")
    return readings


def date_or_none(text: str | None, day_first: bool | None = None) -> date | None:
    """For a lone date in a header, where no other can settle it."""
    try:
        return parse_date(text or "").settle(day_first)
    except BadInput:
        return None


def _date(year: str, month: str, day: str) -> date | None:
    try:
        return date(int(year), int(month), int(day))
    except ValueError:
        return None


def _spelled_date(text: str) -> date | None:
    text = _PORTUGUESE_WEEKDAY.sub("", _CLOCK.sub("", text))
    try:
        # The parser fills a missing part from its default, so two defaults show whether the text has all three.
        one, other = (
            _parser().parse(text, datetime(year, year % 10, year % 10), ignoretz=True) for year in (2001, 2003)
        )
    except (ValueError, OverflowError):
        return None
    return one.date() if one == other else None


@cache
def _parser() -> Any:
    from dateutil.parser import parser, parserinfo

    class Bilingual(parserinfo):
        JUMP = [*parserinfo.JUMP, "de", "em", "|"]  # noqa: RUF012
        MONTHS = [(*names, name, name[:3]) for names, name in zip(parserinfo.MONTHS, PORTUGUESE_MONTHS, strict=True)]  # noqa: RUF012  # pyright: ignore[reportAssignmentType]

    return parser(Bilingual())
