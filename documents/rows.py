"""Deals as flat rows, and rows as CSV: the forms in which users get them."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, Protocol

from .claim import Kind, Role, Status, Terms
from .money import Money
from .partial_date import PartialDate

DEAL_COLUMNS = (
    "kind", "predicate", "payers", "payees", "targets", "amount", "currency", "date", "status", "amount_max",
    "qualifier", "includes_debt", "stake_percent", "price_per_share", "paid_in", "round", "confidence",
)  # fmt: skip
EXTRACTED_COLUMNS = ("document", *DEAL_COLUMNS, "evidence")
FUSED_COLUMNS = ("uri", "documents", *DEAL_COLUMNS, "amount_usd", "evidence")


class Particulars(Protocol):
    """A claim or a fused deal."""

    @property
    def kind(self) -> Kind: ...
    @property
    def predicate(self) -> str: ...
    @property
    def amount(self) -> Money | None: ...
    @property
    def date(self) -> PartialDate | None: ...
    @property
    def status(self) -> Status: ...
    @property
    def terms(self) -> Terms: ...
    @property
    def confidence(self) -> float: ...


def deal_row(deal: Particulars, parties: list[tuple[Role, str]]) -> dict[str, Any]:
    amount, terms = deal.amount, deal.terms
    values = (
        deal.kind.value,
        deal.predicate,
        *([name for held, name in parties if held == role] for role in Role),
        amount and amount.value,
        amount and amount.currency,
        deal.date and str(deal.date),
        deal.status.value,
        amount and amount.maximum,
        amount and amount.qualifier and amount.qualifier.value,
        terms.includes_debt,
        terms.stake_percent,
        terms.price_per_share,
        terms.paid_in,
        terms.round,
        deal.confidence,
    )
    return {column: plain(value) for column, value in zip(DEAL_COLUMNS, values, strict=True)}


def evidence_row(document: str, start: int, end: int, text: str) -> dict[str, Any]:
    return {"document": document, "start": start, "end": end, "text": text}


def plain(value: Any) -> Any:
    """A Decimal as the int or float that JSON and data frames take for a number."""
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    return value


def cell(value: Any) -> str:
    """One value as text. Evidence shows its first passage; other lists are joined by semicolons."""
    if isinstance(value, list):
        return value[0]["text"] if value and isinstance(value[0], dict) else "; ".join(map(str, value))
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def csv_lines(columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    line = io.StringIO()
    writer = csv.writer(line)
    writer.writerow(columns)
    yield line.getvalue()
    for row in rows:
        line.seek(0)
        line.truncate()
        writer.writerow(_inert(row.get(column)) for column in columns)
        yield line.getvalue()


def _inert(value: Any) -> str:
    text = cell(value)
    is_formula = not isinstance(value, int | float) and (
        text.lstrip().startswith(tuple("=+-@")) or text[:1] in ("\t", "\r")
    )
    return f"'{text}" if is_formula else text
