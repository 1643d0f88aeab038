"""One figure with the currency sign or name that touches it."""

import re
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from ..documents.language import Language
from . import amount_words, amount_words_pt
from .currencies import DOLLARS, SCALED_SIGNS, WEAK_NAMES, WEAK_SIGNS, unit_of
from .number_words import any_of
from .numbers import EXACT, Figure, read_figure, read_scale, times

_YEAR = re.compile(r"(?:19|20)\d\d")
# "shares in the low $20s"
_DECADE = re.compile(r"0'?s\b")
_NOT_SUBUNITS = ("480p", "720p", "1080p", "1440p", "2160p", "501c")
# A sign and a name that say the same.
_RESTATED = {("GBP", "pounds"), ("INR", "rupees"), ("USD", "dollars"), ("rupee", "INR")}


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


class _Signs(NamedTuple):
    opening: re.Pattern[str]
    backwards: re.Pattern[str]
    closing: re.Pattern[str]


@cache
def _signs(language: Language) -> _Signs:
    words = amount_words_pt if language == Language.PORTUGUESE else amount_words
    closing = any_of(sign for sign in words.SIGNS if sign.isupper() or not sign.endswith("."))
    return _Signs(
        re.compile(rf"{any_of(words.SIGNS)} ?"),
        # Read backwards from the figure, so that the longest sign wins at the cost of one match.
        re.compile(rf" ?({any_of(sign[::-1] for sign in words.SIGNS)})(?:(?<![A-Za-z])|(?![A-Za-z0-9]|\.[A-Z]))"),
        # A sign between two figures belongs to the second, unless that is the first one's cents.
        re.compile(rf"[ -]?(\(?)({closing})(\)?)(?![\w$]| \.?\d(?!\d? {any_of(words.SUBUNITS)}\b))"),
    )


class SumReader:
    """Reads sums at given places of one text."""

    def __init__(self, text: str, folded: str, language: Language) -> None:
        self.text = text
        self.folded = folded
        self.words = amount_words_pt if language == Language.PORTUGUESE else amount_words
        self.numerals = self.words.NUMERALS
        self.signs = _signs(language)

    def after(self, start: int) -> Sum | None:
        """The sum whose sign or figure begins at `start`."""
        sign = self.signs.opening.match(self.text, start)
        return self.at(sign.end() if sign else start, start)

    def at(self, start: int, floor: int) -> Sum | None:
        """The sum whose figure begins at `start`; its sign is looked for back to `floor`."""
        if start > floor and self.text[start - 1] == "." and not self.text[start - 2 : start - 1].isalnum():
            start -= 1
        figure = read_figure(self.folded, start, self.numerals)
        if figure is None:
            return None
        large = figure.scale > 1 or self.numerals.thousands_mark in self.folded[start : figure.end]
        sign = self.signs.backwards.match(self.text[max(start - 9, floor) : start][::-1].replace("\xa0", " "))
        if sign and self._is_sign(sign[1][::-1], sign[0][0] == " ", figure, large):
            return self._with_cents(self._signed(figure, start - sign.end(), sign[1][::-1]))
        if self.text[start - 1 : start].isalnum():
            return None
        year = _YEAR.fullmatch(self.folded, start, figure.end) is not None
        named = self._named(figure, large, year)
        return self._with_cents(named) if named else Sum(*figure, could_be_year=year)

    def _is_sign(self, sign: str, spaced: bool, figure: Figure, large: bool) -> bool:
        if not sign[-1].isalpha() and sign[-1] not in "./":
            return not _DECADE.match(self.folded, figure.end - 1)
        if not self.folded[figure.start].isdigit() or self.folded[figure.end : figure.end + 1].isalpha():
            return False
        if len(sign) == 1:
            return large and not spaced and not self.folded[figure.end - 2].isdigit()
        return large or sign not in WEAK_SIGNS

    def _signed(self, figure: Figure, start: int, sign: str) -> Sum:
        """A currency may be said twice: "$5 million Canadian dollars", "€5 million euros"."""
        end, unit = figure.end, self.words.SIGNS[sign]
        again = self._named(figure, large=True, year=False)
        if again and again.unit and not again.in_cents:
            singular = self.folded.endswith(("dollar", "euro"), 0, again.end)
            if unit == "dollar" and again.unit in DOLLARS and not singular:
                end, unit = again.end, again.unit
            elif again.unit.removesuffix("s") == unit.removesuffix("s") or (unit, again.unit) in _RESTATED:
                end = again.end
            elif sign in WEAK_SIGNS:
                return again
        figure = _with_scale_of(sign, figure)
        return Sum(start, end, figure.value, figure.scale, unit, signed=True)

    def _named(self, figure: Figure, large: bool, year: bool) -> Sum | None:
        start, end, value, scale = figure
        match = self.words.CURRENCY_NAME.match(self.folded, end)
        if match is None or match.end() == end:
            return None if year else self._sign_after(figure, large)
        written = match.group("nation", "name", "subunit_nation", "subunit")
        nation, name, subunit_nation, subunit = map(self.words.IN_TABLE.get, written, written)
        unit = name and unit_of(name, nation)
        if subunit and scale == 1 and (not name or unit in self.words.HAS_CENTS):
            if subunit in ("p", "c", "sen", "sens") and not _is_short_subunit(self.text, figure, match.end()):
                return None
            unit = unit or (unit_of("dollar", subunit_nation) if subunit_nation else self.words.SUBUNITS[subunit])
            cents = times(value, Decimal("0.01"))
            return (
                Sum(start, match.end(), cents, scale, unit, in_cents=True)
                if unit and not (year and subunit in ("c", "cent", "penny"))
                else None
            )
        if not unit:
            return None
        end = match.end("name") if subunit else match.end()
        if self.folded.endswith(("sterling", "esterlina", "esterlinas"), 0, end):
            unit = "GBP"
        singular = not name.endswith("s")
        if singular and self.words.NOT_A_CURRENCY.match(self.folded, end) and (not large or name in WEAK_NAMES):
            return None
        if not large and not nation:
            priced = "." in self.folded[start : figure.end] or self.words.PER_UNIT.match(self.folded, end)
            if (name in WEAK_NAMES and not priced) or (year and singular):
                return None
            if year and self.folded.endswith((" in ", " constant "), 0, start):
                return None  # "in 2017 dollars"
        if (
            name in ("mark", "marks", "real")
            and not nation
            and self.folded[figure.end] != "-"
            and (singular or scale == 1)
        ):
            return None
        return Sum(start, end, value, scale, unit)

    def _sign_after(self, figure: Figure, large: bool) -> Sum | None:
        match = self.signs.closing.match(self.text, figure.end)
        if match is None or (match[2] in WEAK_SIGNS and not (large and len(match[2]) == 3)):
            return None
        if match[1] and not (match[3] and large):
            return None
        figure = read_scale(
            self.folded, _with_scale_of(match[2], figure), match.end() if match[1] else match.end(2), self.numerals
        )
        return Sum(*figure, self.words.SIGNS[match[2]])

    def _with_cents(self, whole: Sum) -> Sum:
        """Reads "five dollars and thirty cents" as one sum, and "$5 and 30 cents" too."""
        if whole.scale > 1 or whole.in_cents or whole.value != int(whole.value):
            return whole
        joint = self.words.SUBUNIT_JOINT.match(self.folded, whole.end)
        figure = joint and read_figure(self.folded, joint.end(), self.numerals)
        cents = figure and self._named(figure, large=False, year=False)
        if not cents or not cents.in_cents or cents.value >= 1:
            return whole
        return whole._replace(end=cents.end, value=EXACT.add(whole.value, cents.value))


def _is_short_subunit(text: str, figure: Figure, end: int) -> bool:
    """Tells "45p" from "1080p", "5 p.m." and "10 Sen. Smith"."""
    written = text[figure.start : end]
    if " " in written and written[-1] == "c":
        return False
    return written.islower() and written not in _NOT_SUBUNITS and not text.startswith((".m", "/e", "&", "("), end)


def _with_scale_of(sign: str, figure: Figure) -> Figure:
    return figure.scaled(SCALED_SIGNS[sign][1]) if sign in SCALED_SIGNS and figure.scale == 1 else figure
