"""The deal filter's form."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Self

from werkzeug.exceptions import BadRequest

from ...documents.claim import Kind, Status
from ...extractors.amounts import dollars_in
from ...kg.listing import SORTS, DealFilter
from .links import typed

# Oxigraph's decimals end soon after, and the filter must also run as SPARQL.
_MOST_DOLLARS = 10**18


def _within(value: Any, least: int, most: int) -> Any:
    if not least <= value <= most:
        raise ValueError
    return value


def _dollars(text: str) -> Decimal:
    return round(_within(dollars_in(text), 0, _MOST_DOLLARS), 2).normalize()


def _sort(text: str) -> str:
    if text.removeprefix("-") not in SORTS:
        raise ValueError
    return text


_SUM = "a sum in dollars, such as 2500000 or 1.5bn"
_FIELDS: dict[str, tuple[Callable[[str], Any], str]] = {
    "party": (str, "a name"),
    "kind": (Kind, f"one of {', '.join(Kind)}"),
    "status": (Status, f"one of {', '.join(Status)}"),
    "year": (lambda text: _within(int(text), 1, 9999), "a year, such as 2008"),
    "min_amount": (_dollars, _SUM),
    "max_amount": (_dollars, _SUM),
    "min_confidence": (lambda text: round(_within(float(text), 0, 1), 6), "a confidence from 0 to 1"),
    "sort": (_sort, f"one of {', '.join(SORTS)}, with a minus to reverse it"),
}


@dataclass(frozen=True, slots=True)
class DealForm:
    """`faults` says, by field, what is wrong with it."""

    wanted: DealFilter
    sort: str
    faults: dict[str, str]

    @classmethod
    def submitted(cls) -> Self:
        values, faults = {}, {}
        for name, (parse, expected) in _FIELDS.items():
            if text := typed(name):
                try:
                    values[name] = parse(text)
                except ValueError:
                    faults[name] = f"“{text}” is not {expected}."
        sort = values.pop("sort", "-amount")
        return cls(DealFilter(**values), sort, faults)

    @property
    def is_narrowed(self) -> bool:
        return self.wanted != DealFilter()

    def checked(self) -> Self:
        if self.faults:
            raise BadRequest(" ".join(f"{name}: {fault}" for name, fault in self.faults.items()))
        return self
