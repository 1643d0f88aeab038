"""What a quantity in a sentence is read to mean."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from ...documents.figure import Basis, FiscalPeriod
from .periods import Mention
from .quantities import Quantity


class Role(StrEnum):
    LEVEL = "level"
    CHANGE = "change"
    # Last year's figure, or the guidance that a figure is set against.
    COMPARISON = "comparison"
    # No bullet may use it.
    UNCLEAR = "unclear"


@dataclass(frozen=True, slots=True)
class Fact:
    quantity: Quantity
    role: Role
    # A loss or a fall.
    negative: bool = False
    # 1 for "at least", -1 for "up to".
    bound: int = 0
    basis: Basis = Basis.REPORTED
    period: FiscalPeriod | None = None
    # The sentence's own words for the period.
    mention: Mention | None = None
    # A result that the sentence dates, in a call whose own year is unknown.
    needs_year: bool = False
    metric: str | None = None
    # The metric as worded, with its modifiers.
    wording: str = ""
    # The sentence says no more than "the metric was this", which leaves little to misread.
    is_direct: bool = False
    # The words that make it a part's figure, or a special measure: "cloud", "organic".
    scope: tuple[str, ...] = ()
    adjusted: bool | None = None
    # How a change is counted, if not plainly against the year before: "sequential".
    terms: tuple[str, ...] = ()
    # What a bullet must add after the figure: "from continuing operations".
    qualifiers: tuple[str, ...] = ()

    @property
    def values(self) -> tuple[Decimal, Decimal | None]:
        """With their signs, the lower first. "A loss of $1 to $2" is from -2 to -1."""
        low, high = self.quantity.low, self.quantity.high
        if self.negative and low > 0:
            low, high = -low, high if high is None or self.quantity.ends_up else -abs(high)
        return (low, high) if high is None or low <= high else (high, low)
