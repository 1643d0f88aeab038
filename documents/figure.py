"""A number that a company gives for one metric and one period."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum


class Basis(StrEnum):
    REPORTED = "reported"
    GUIDANCE = "guidance"


@dataclass(frozen=True, slots=True)
class FiscalPeriod:
    """A quarter, a half, or with neither the whole year, as the company counts them. `year` is None if untold."""

    year: int | None
    quarter: int | None = None
    half: int | None = None

    def __str__(self) -> str:
        part = f"Q{self.quarter}" if self.quarter else f"H{self.half}" if self.half else "FY"
        return f"{part} {self.year}" if self.year else part


@dataclass(frozen=True, slots=True)
class Figure:
    """`metric` is a common name ("revenue") for the whole company's figure, else the call's words ("cloud revenue").

    A loss or a fall is negative. A range runs from `value` to `value_max`. `unit` is a currency's code, that code
    with "/share", "%", or a counted thing. `adjusted` is True for non-GAAP, False for GAAP and None if untold.
    """

    metric: str
    period: FiscalPeriod | None
    value: Decimal
    value_max: Decimal | None
    unit: str | None
    basis: Basis
    adjusted: bool | None = None
