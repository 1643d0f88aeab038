"""Values as the pages word them."""

import calendar
from datetime import date
from decimal import Decimal

from ...documents.document import DocumentKind
from ...documents.money import Money
from ...documents.partial_date import PartialDate
from ...kg.records import Action, Decision

_SCALES = ((10**12, "tn"), (10**9, "bn"), (10**6, "m"), (10**3, "k"))
_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£"}
_DOCUMENT_KINDS = {
    DocumentKind.NEWS: "news article",
    DocumentKind.CALL: "earnings call",
    DocumentKind.REPORT: "annual report",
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
        text = _SIGNS.get(amount.currency, f"{amount.currency}\N{NO-BREAK SPACE}") + text
    else:
        text += " (currency unknown)"
    return f"{amount.qualifier.replace('_', ' ')} {text}" if qualified and amount.qualifier else text


def when(value: PartialDate | date | str) -> str:
    """As exactly as is known: 9 Oct 2006, Oct 2006 or 2006."""
    known = PartialDate.parse(str(value))
    return " ".join(
        str(part) for part in (known.day, known.month and calendar.month_abbr[known.month], known.year) if part
    )


def count(number: int, noun: str = "", plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or (noun and noun + 's')}".rstrip()


def document_kind(kind: str) -> str:
    return _DOCUMENT_KINDS[DocumentKind(kind)]


def ruling(decision: Decision) -> str:
    names = [f"“{name}”" for name in decision.names]
    return {
        Action.ACCEPT: "Accepted a candidate",
        Action.REJECT: f"Rejected a deal of {count(len(decision.claims), 'claim')}",
        Action.MERGE: f"Merged {', '.join(names[:3])}" + (f" and {len(names) - 3} more" if names[3:] else ""),
        Action.SPLIT: f"Split off {', '.join(names)}",
    }[decision.action]


FILTERS = {function.__name__: function for function in (dollars, money, when, count, document_kind, ruling)}
