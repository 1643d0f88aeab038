"""Amounts, percentages and counts as speakers give them, alone or as ranges. All text here is folded."""

import re
import string
from dataclasses import dataclass, replace
from decimal import Decimal

_FOLD = str.maketrans(string.ascii_uppercase + "’‘–—−\t\xa0[]", string.ascii_lowercase + "''---  ()")

CURRENCIES = {
    "us$": "USD", "c$": "CAD", "a$": "AUD", "r$": "BRL", "hk$": "HKD", "nt$": "TWD", "$": "USD", "€": "EUR", "£": "GBP",
    "¥": "JPY", "₹": "INR", "rmb": "CNY",
    **{code.lower(): code for code in "USD EUR GBP CAD AUD CHF JPY CNY INR BRL SEK NOK DKK MXN ZAR KRW".split()},
}  # fmt: skip
_SCALES = {"thousand": 3, "k": 3, "million": 6, "mln": 6, "mm": 6, "m": 6, "crore": 7, "trillion": 12}
_SCALES |= {"billion": 9, "bln": 9, "bn": 9, "b": 9}
_UNITS = {"%": "%", "percent": "%", "per cent": "%", "bps": "bp", "bp": "bp", "basis point": "bp"}
_UNITS |= {"percentage point": "pp", "euro": "EUR", "dollar": "USD", "yen": "JPY", "cent": "USD", "pence": "GBP"}
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|march|april|may|june|july|aug(?:ust)?|sept(?:ember)?|oct(?:ober)?|nov(?:ember)?"
    r"|dec(?:ember)?)"
)

# Up to here a range may end at many times its start: "$0.02 to $0.08".
_CENTS = Decimal("0.25")

_QUANTITY = re.compile(
    rf"(?<![\w.'])(?P<minus>(?:negative|minus) |(?<![\w%] )(?<![\w%])-|(?<=of )-|(?<=was )-)?"
    rf"(?:(?P<currency>{'|'.join(map(re.escape, CURRENCIES))}) ?(?P<inner>-|\((?=[\d.]+\)))?|(?P<high>(?<=\d-))"
    r"|(?<![a-z]-))"
    r"(?P<digits>\d{1,3}(?:,\d{3}){1,4}(?:\.\d{1,6})?|\d{1,15}(?:\.\d{1,6})?|\.\d{1,6})(?(inner)\)?)"
    rf"(?:(?: ?(?=\w\w\w|bn)|(?(currency)|(?(high)|(?!))))(?P<scale>{'|'.join(_SCALES)})\b)?"
    rf"(?: ?(?P<unit>%|(?:{'|'.join(sorted(_UNITS, key=len, reverse=True)[:-1])})(?=s?\b))s?)?(?![\w%]|[.,]\d)"
)
_NO_QUANTITY_AFTER = re.compile(rf"\b(?:{MONTH}\.?|slides?|pages?|fiscal|fy|phase|tier|form|number|item|\d+:) ?$")
_NO_QUANTITY_BEFORE = re.compile(rf"-(?:year|month|week|day|[kq]\b)| (?:months|weeks|{MONTH})\b|:\d")
_PER_SHARE = re.compile(
    r",? (?:\w+ ){0,2}?(?:per|a) (?:(?:fully|diluted|basic|common|ordinary|average|adjusted)[ -]){0,3}(?:share|unit)\b"
)
_RANGE_JOINER = re.compile(
    r"(?: (?:per|a) (?:diluted )?share)? ?(?:(?:up |and )?to|-{1,2}|through|(and)) ?(?:an? |about |approximately "
    r"|down |(up|positive|plus) |\+)?"
)
_RANGE_OPENER = re.compile(
    r"\b(?:between|rang(?:e|es|ing)(?: of| from| to)?)(?: an?| about| approximately| roughly)? $"
)
_MOVE = re.compile(
    r"(?:% or|\b(?:from|by|(?:in|de)creas(?:ed|ing)|grew|rose|fell|declined|improved|expanded|dropped|(?:was"
    r"|were) (?:up|down)))"
    r"(?: about| approximately| around| nearly| roughly)? $"
)
_TO_NEW_RANGE = re.compile(
    r"(?: per (?:diluted )?share)?,? (?:up |down )?to (?:a |between |\D?\d[\d.,]*[%a-z ]{0,9} to )"
)
_WILL_MOVE_BY = re.compile(r"\b(?:to|will)(?: be)? (?:(?:in|de)crease|grow|rise|decline|fall|up|down) by (?:\w+ )?$")


def fold(text: str) -> str:
    """Lower case and plain punctuation, with every offset unchanged."""
    return text.translate(_FOLD).replace("non- gaap", " non-gaap").replace("non gaap", "non-gaap")


@dataclass(frozen=True, slots=True)
class Quantity:
    """`unit` is a currency's code, "%", "bp", "pp" or None. `digits` are the numbers as written, without scale."""

    start: int
    end: int
    low: Decimal
    high: Decimal | None
    unit: str | None
    digits: tuple[Decimal, ...]
    scale: int = 0
    says_per_share: bool = False
    # A range such as "down 1% to up 4%".
    ends_up: bool = False

    @property
    def is_money(self) -> bool:
        return self.unit is not None and self.unit.isupper()

    @property
    def size(self) -> tuple[str | None, Decimal, Decimal | None]:
        """Equal for two mentions of one amount, whichever way its sign is worded."""
        return self.unit, abs(self.low), None if self.high is None else abs(self.high)


def find_quantities(text: str) -> list[Quantity]:
    singles = [quantity for match in _QUANTITY.finditer(text) if (quantity := _single(text, match))]
    joined: list[Quantity] = []
    # From the right, as in "raising it by $0.10 to $2.50 to $2.60".
    while singles:
        last = singles.pop()
        whole = _range(text, singles[-1], last) if singles else None
        if whole:
            singles.pop()
        joined.append(whole or last)
    return joined[::-1]


def _single(text: str, match: re.Match[str]) -> Quantity | None:
    digits = Decimal(match["digits"].replace(",", ""))
    unit = CURRENCIES[match["currency"]] if match["currency"] else _UNITS.get(match["unit"] or "")
    scale = _SCALES.get(match["scale"] or "", 0)
    if not unit and not scale:
        is_year = len(match["digits"]) == 4 and match["digits"].isdigit() and 1950 <= digits <= 2099
        before = text[max(match.start() - 12, 0) : match.start()]
        if is_year or _NO_QUANTITY_AFTER.search(before) or _NO_QUANTITY_BEFORE.match(text, match.end()):
            return None
    if match["unit"] in ("cent", "pence") and not match["currency"]:
        scale = -2
    value = digits.scaleb(scale) * (-1 if match["minus"] or match["inner"] else 1)
    per_share = bool(_PER_SHARE.match(text, match.end())) and scale <= 0 and unit not in ("%", "bp", "pp")
    return Quantity(match.start(), match.end(), value, None, unit, (digits,), scale, per_share)


def _range(text: str, low: Quantity, high: Quantity) -> Quantity | None:
    joiner = _RANGE_JOINER.fullmatch(text, low.end, high.start)
    if not joiner or (low.unit and high.unit and low.unit != high.unit):
        return None
    before = text[max(low.start - 32, 0) : low.start]
    opened = _RANGE_OPENER.search(before)
    # "From $1 to $2 to $3 to $4" moves one range to another, and "to grow by 8% to 11%" has no level of 11%.
    is_old = before.endswith("from ") and _TO_NEW_RANGE.match(text, high.end)
    is_forecast = high.unit == "%" and _WILL_MOVE_BY.search(before) and low.low < high.low <= 2 * low.low
    is_move = _MOVE.search(before) and not (is_old or is_forecast)
    if not opened and (joiner[1] or is_move or (low.unit == "%" and not high.unit)):
        return None
    # The scale is often said once: "$63 to $67 billion".
    value = low.low.scaleb(high.scale) if not low.scale and abs(low.low) <= high.digits[0] else low.low
    unit = low.unit or high.unit
    if not opened and unit not in ("%", "bp", "pp") and value > 0 and not value < high.low <= max(3 * value, _CENTS):
        return None
    return replace(
        high,
        start=low.start,
        low=value,
        high=high.low,
        unit=unit,
        digits=low.digits + high.digits,
        ends_up=bool(joiner[2]),
    )
