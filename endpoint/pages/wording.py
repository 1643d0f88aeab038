"""Values as the pages word them."""

import calendar
import re
from datetime import date
from decimal import Decimal

from ...documents.document import DocumentKind
from ...documents.figure import Figure, FiscalPeriod
from ...documents.money import Money
from ...documents.partial_date import PartialDate
from ...documents.relation import EntityType, Tie
from ...kg.records import Action, Decision, State
from ...kg.senses import spoken

_SCALES = ((10**12, "tn"), (10**9, "bn"), (10**6, "m"), (10**3, "k"))
_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£"}
_DOCUMENT_KINDS = {
    DocumentKind.NEWS: "news article",
    DocumentKind.CALL: "earnings call",
    DocumentKind.REPORT: "annual report",
}
_TYPES = {
    EntityType.ORGANISATION: ("organisation", ""),
    EntityType.PERSON: ("person", "people"),
    EntityType.PLACE: ("place", ""),
    None: ("other", ""),
}
_STATES = {State.CURRENT: "current", State.ENDED: "former", State.UNCONFIRMED: "unconfirmed", State.OPEN: "open"}
_TIES = {
    Tie.OWNS: "owns",
    Tie.SUBSIDIARY_OF: "is a subsidiary of",
    Tie.SHAREHOLDER_OF: "is a shareholder of",
    Tie.PARTNER_OF: "is a partner of",
    Tie.COMPETES_WITH: "competes with",
    Tie.SUPPLIES: "supplies",
    Tie.EXECUTIVE_OF: "is an executive of",
    Tie.WORKS_FOR: "works for",
    Tie.FOUNDER_OF: "is a founder of",
    Tie.LOCATED_IN: "is located in",
    Tie.OPERATES_IN: "operates in",
}


def figure(value: Decimal | float, digits: int = 3) -> str:
    """Rounded to significant digits: 1.65bn."""
    rounded = Decimal(f"{value:.{digits}g}")
    scale, suffix = next(((scale, suffix) for scale, suffix in _SCALES if rounded >= scale), (1, ""))
    return f"{(rounded / scale).normalize():,f}{suffix}"


def dollars(value: Decimal | float) -> str:
    return f"${figure(value)}"


def money(amount: Money, qualified: bool = True) -> str:
    """With enough digits to tell candidates apart."""
    text = "–".join(figure(value, 6) for value in (amount.value, amount.maximum) if value is not None)
    if amount.currency:
        text = _sign(amount.currency) + text
    else:
        text += " (currency unknown)"
    return f"{amount.qualifier.replace('_', ' ')} {text}" if qualified and amount.qualifier else text


def share_price(price: Decimal, amount: Money | None) -> str:
    """A share's price is in the currency of its deal's amount."""
    return _sign(amount.currency) + f"{price:,f}" if amount and amount.currency else f"{price:,f}"


def _sign(currency: str) -> str:
    return _SIGNS.get(currency, f"{currency}\N{NO-BREAK SPACE}")


def stated(given: Figure) -> str:
    """Never rounded: $33.055bn, −$0.40, 12% to 14%, 4,500 stores."""
    unit = given.unit or ""
    currency = re.fullmatch("([A-Z]{3})(/share)?", unit)

    def number(value: Decimal) -> str:
        size = abs(value).normalize()
        scale, suffix = next((pair for pair in _SCALES[:3] if size >= pair[0]), (1, ""))
        has_cents = currency and scale == 1 and (currency[2] or size != int(size)) and size * 100 == int(size * 100)
        digits = f"{size:,.2f}" if has_cents else f"{(size / scale).normalize():,f}"
        return f"{'−' * (value < 0)}{_sign(currency[1]) if currency else ''}{digits}{suffix}{'%' * (unit == '%')}"

    text = " to ".join(number(value) for value in (given.value, given.value_max) if value is not None)
    return text if currency or unit in ("", "%") else f"{text} {unit}"


def period(value: FiscalPeriod) -> str:
    return str(value) if value.year else f"{value}, year not stated"


def opening(text: str) -> str:
    """With a capital, and the rest as it is: Cloud revenue, EPS."""
    return text[:1].upper() + text[1:]


def when(value: PartialDate | date | str) -> str:
    """As exactly as is known: 9 Oct 2006, Oct 2006 or 2006."""
    known = PartialDate.parse(str(value))
    return " ".join(
        str(part) for part in (known.day, known.month and calendar.month_abbr[known.month], known.year) if part
    )


def count(number: int, noun: str = "", plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or (noun and noun + 's')}".rstrip()


def count_of(number: int, kind: EntityType | None) -> str:
    return count(number, *_TYPES[kind])


def state_name(state: int) -> str:
    return _STATES[State(state)]


def tie_verb(tie: str) -> str:
    return _TIES[Tie(tie)]


def tie_name(tie: str) -> str:
    return re.sub("^is (an? )?", "", tie_verb(tie))


def document_kind(kind: str) -> str:
    return _DOCUMENT_KINDS[DocumentKind(kind)]


def ruling(decision: Decision) -> str:
    names = [f"“{spoken(name)}”" for name in decision.names]
    return {
        Action.ACCEPT: "Accepted a candidate",
        Action.REJECT: f"Rejected a deal of {count(len(decision.claims), 'claim')}",
        Action.MERGE: f"Merged {', '.join(names[:3])}" + (f" and {len(names) - 3} more" if names[3:] else ""),
        Action.SPLIT: f"Split off {', '.join(names)}",
    }[decision.action]


FILTERS = {
    function.__name__: function
    for function in (
        dollars, money, share_price, stated, period, opening, when, count, count_of, state_name, tie_verb, tie_name,
        document_kind, ruling, spoken,
    )
}  # fmt: skip
