"""A stretch of a document's stored text."""

from typing import NamedTuple


class Span(NamedTuple):
    """Offsets count code points; `end` is exclusive."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def holds(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def gap(self, other: "Span") -> int:
        """Characters between the two spans; 0 when they touch or overlap."""
        return max(self.start - other.end, other.start - self.end, 0)
