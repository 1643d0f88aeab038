"""A document in brief."""

from dataclasses import dataclass

from .figure import Figure, FiscalPeriod
from .span import Span


@dataclass(frozen=True, slots=True)
class SummaryLine:
    text: str
    evidence: tuple[Span, ...]
    # The section of the source that the line stands under.
    heading: str | None = None
    figures: tuple[Figure, ...] = ()


@dataclass(frozen=True, slots=True)
class Summary:
    method: str
    lines: tuple[SummaryLine, ...]
    # What a call reports on.
    period: FiscalPeriod | None = None
