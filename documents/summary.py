"""A document in brief."""

from dataclasses import dataclass

from .span import Span


@dataclass(frozen=True, slots=True)
class SummaryLine:
    text: str
    evidence: tuple[Span, ...]
    # The section of the source that the line stands under.
    heading: str | None = None


@dataclass(frozen=True, slots=True)
class Summary:
    method: str
    lines: tuple[SummaryLine, ...]
