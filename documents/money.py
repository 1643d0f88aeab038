"""A sum of money as a text states it."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum


class Qualifier(StrEnum):
    ABOUT = "about"
    UP_TO = "up_to"
    AT_LEAST = "at_least"


@dataclass(frozen=True, slots=True)
class Money:
    """`value` is the low end of a range that ends at `maximum`.

    `currency` is an ISO 4217 code, or None when the words do not settle it ("crowns").
    """

    value: Decimal
    currency: str | None
    maximum: Decimal | None = None
    qualifier: Qualifier | None = None

    def ratio(self, other: "Money") -> float:
        """The smaller figure over the larger, whatever their currencies: 1 when they are equal."""
        low, high = sorted((self.value, other.value))
        return float(low / high) if high else 1.0
