"""Reads a user's own labels: JSON Lines of documents, each with its transactions by name and value."""

from datetime import date
from decimal import Decimal
from pathlib import Path

import msgspec

from ..documents.claim import Kind, Role, Status
from ..documents.cleaning import make_document
from ..documents.language import Language, reading_language
from ..documents.partial_date import PartialDate
from ..extractors.amounts import AmountMention, find_amounts
from .labels import Event, Labelled


class _Event(msgspec.Struct):
    kinds: list[Kind]
    statuses: list[Status]
    payers: list[list[str]] = []
    payees: list[list[str]] = []
    targets: list[list[str]] = []
    amounts: list[tuple[Decimal, str]] = []
    dates: list[str] = []
    optional: bool = False
    stake_percent: Decimal | None = None
    price_per_share: Decimal | None = None


class _Line(msgspec.Struct):
    text: str
    events: list[_Event]
    title: str | None = None
    published: str | None = None


def read_labels(path: Path) -> list[Labelled]:
    """Raises ValueError, with the line, for a label that the text does not bear out."""
    documents = []
    with path.open(encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    documents.append(_labelled(msgspec.json.decode(line, type=_Line), f"{path.name}:{number}"))
            except ValueError as error:
                raise ValueError(f"{path}:{number}: {error}") from error
    if not any(labelled.events for labelled in documents):
        raise ValueError(f"{path}: no document has an event, so there is nothing to learn")
    return documents


def _labelled(line: _Line, name: str) -> Labelled:
    published = date.fromisoformat(line.published[:10]) if line.published else None
    document = make_document(line.text, id=name, title=line.title, published=published)
    amounts = find_amounts(document.text, reading_language(document.text) or Language.ENGLISH)
    return Labelled(document, tuple(_event(event, document.text, amounts) for event in line.events))


def _event(event: _Event, text: str, amounts: list[AmountMention]) -> Event:
    sides = zip(Role, (event.payers, event.payees, event.targets), strict=True)
    parties = tuple((role, tuple(filter(None, names))) for role, side in sides for names in side)
    if not (event.kinds and event.statuses and parties):
        raise ValueError("an event needs a kind, a status and a party")
    for _, names in parties:
        if not any(name in text for name in names):
            raise ValueError(f"the text has none of the names {list(names)}")
    spans = tuple(
        amount.span
        for amount in amounts
        if any((money.value, money.currency) in event.amounts for money in (amount.money, amount.conversion) if money)
    )
    if event.amounts and not spans:
        raise ValueError(f"the text has no amount of {event.amounts[0][0]} {event.amounts[0][1]}")
    when = PartialDate.parse(event.dates[0]) if event.dates else None
    return Event(
        event.kinds[0],
        parties,
        spans,
        (),
        event.statuses[0],
        when,
        event.optional,
        event.stake_percent,
        event.price_per_share,
    )
