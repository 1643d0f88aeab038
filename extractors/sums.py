"""One figure with the currency sign or name that touches it."""

import re
from decimal import Decimal
from typing import NamedTuple

from . import amount_words as words
from .currencies import HAS_CENTS, SIGNS, SUBUNITS, WEAK_NAMES, WEAK_SIGNS, unit_of
from .numbers import EXACT, Figure, any_of, read_figure, times

_SIGN = re.compile(rf"{any_of(SIGNS)} ?")
# Read backwards from the figure, so that the longest sign wins at the cost of one match.
_SIGN_REVERSED = re.compile(rf" ?({any_of(sign[::-1] for sign in SIGNS)})(?:(?<![A-Za-z])|(?![A-Za-z0-9]|\.[A-Z]))")
_SIGN_AFTER = re.compile(r"[ -]?(\(?)([A-Z]{3}\b|[A-Z]{0,2}[$€£¥₹₽]|kr\b)(\)?)(?!\$| ?\.?\d)")
_YEAR = re.compile(r"(?:19|20)\d\d")
_VIDEO = ("480p", "720p", "1080p", "1440p", "2160p")


class Sum(NamedTuple):
    """`unit` is an ISO code, a name that the document has to settle, or None for a bare figure."""

    start: int
    end: int
    value: Decimal
    scale: int
    unit: str | None = None
    # The currency stands before the figure.
    signed: bool = False
    in_cents: bool = False
    could_be_year: bool = False
    maximum: Decimal | None = None


def read_sum_after(text: str, folded: str, start: int) -> Sum | None:
    """The sum whose sign or figure begins at `start`."""
    sign = _SIGN.match(text, start)
    return read_sum(text, folded, sign.end() if sign else start, start)


def read_sum(text: str, folded: str, start: int, floor: int) -> Sum | None:
    """The sum whose figure begins at `start`; its sign is looked for back to `floor`."""
    if start > floor and text[start - 1] == "." and not text[start - 2 : start - 1].isalnum():
        start -= 1
    figure = read_figure(folded, start)
    if figure is None:
        return None
    large = figure.scale > 1 or "," in folded[start : figure.end]
    sign = _SIGN_REVERSED.match(text[max(start - 9, floor) : start][::-1].replace("\xa0", " "))
    if sign and _is_sign(sign[1][::-1], sign[0][0] == " ", figure, folded, large):
        return _signed(text, folded, figure, start - sign.end(), SIGNS[sign[1][::-1]])
    if text[start - 1 : start].isalnum():
        return None
    year = _YEAR.fullmatch(folded, start, figure.end) is not None
    return _named(text, folded, figure, large, year) or Sum(*figure, could_be_year=year)


def _is_sign(sign: str, spaced: bool, figure: Figure, folded: str, large: bool) -> bool:
    if not sign[-1].isalpha() and sign[-1] not in "./":
        return True
    if not folded[figure.start].isdigit() or folded[figure.end : figure.end + 1].isalpha():
        return False
    if len(sign) == 1:
        return large and not spaced and not folded[figure.end - 2].isdigit()
    return large or sign not in WEAK_SIGNS


def _signed(text: str, folded: str, figure: Figure, start: int, unit: str) -> Sum:
    """A currency may be said twice: "$5 million Canadian dollars", "€5 million euros"."""
    end = figure.end
    again = _named(text, folded, figure, large=True, year=False)
    if again and again.unit and not again.in_cents:
        dollars = again.unit in HAS_CENTS - {"EUR", "ZAR"}
        singular = folded.endswith(("dollar", "euro"), 0, again.end)
        if unit == "dollar" and dollars and not singular:
            end, unit = again.end, again.unit
        elif again.unit.removesuffix("s") == unit.removesuffix("s") or (unit, again.unit) in _RESTATED:
            end = again.end
    return Sum(start, end, figure.value, figure.scale, unit, signed=True)


_RESTATED = {("GBP", "pounds"), ("INR", "rupees"), ("USD", "dollars"), ("rupee", "INR")}


def _named(text: str, folded: str, figure: Figure, large: bool, year: bool) -> Sum | None:
    start, end, value, scale = figure
    match = words.CURRENCY_NAME.match(folded, end)
    if match is None or match.end() == end:
        return None if year else _sign_after(text, figure, large)
    nation, name, subunit_nation, subunit = match.groups()
    unit = name and unit_of(name, nation)
    if subunit and not large and (not name or unit in HAS_CENTS):
        if subunit in ("p", "sen") and not _is_short_subunit(text, figure, match.end()):
            return None
        unit = unit or (unit_of("dollar", subunit_nation) if subunit_nation else SUBUNITS[subunit])
        cents = times(value, Decimal("0.01"))
        return Sum(start, match.end(), cents, scale, unit, in_cents=True) if unit and not year else None
    if not unit:
        return None
    end = match.end("name") if subunit else match.end()
    if folded.endswith("sterling", 0, end):
        unit = "GBP"
    singular = not name.endswith("s")
    if singular and words.NOT_A_CURRENCY.match(folded, end) and (not large or name in WEAK_NAMES):
        return None
    if not large and not nation:
        priced = "." in folded[start : figure.end] or words.PER_UNIT.match(folded, end)
        if (name in WEAK_NAMES and not priced) or (year and singular):
            return None
    if name in ("mark", "marks", "real") and not nation and folded[figure.end] != "-" and (singular or scale == 1):
        return None
    return _with_cents(folded, Sum(start, end, value, scale, unit))


def _is_short_subunit(text: str, figure: Figure, end: int) -> bool:
    """Tells "45p" from "1080p", "5 p.m." and "10 Sen. Smith"."""
    written = text[figure.start : end]
    return written.islower() and written not in _VIDEO and not text.startswith((".m", "/e", "&"), end)


def _sign_after(text: str, figure: Figure, large: bool) -> Sum | None:
    match = _SIGN_AFTER.match(text, figure.end)
    if match is None or match[2] not in SIGNS or (match[2] in WEAK_SIGNS and not large):
        return None
    if match[1] and not (match[3] and large):
        return None
    return Sum(figure.start, match.end() if match[1] else match.end(2), figure.value, figure.scale, SIGNS[match[2]])


def _with_cents(folded: str, whole: Sum) -> Sum:
    """ "five dollars and thirty cents" is one sum."""
    joint = words.SUBUNIT_JOINT.match(folded, whole.end) if whole.scale == 1 else None
    figure = joint and read_figure(folded, joint.end())
    name = figure and words.CURRENCY_NAME.match(folded, figure.end)
    if not figure or not name or name["name"] or not name["subunit"] or figure.value >= 100:
        return whole
    if whole.value != int(whole.value):
        return whole
    return whole._replace(end=name.end(), value=EXACT.add(whole.value, times(figure.value, Decimal("0.01"))))
