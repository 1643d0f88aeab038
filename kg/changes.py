"""What the shelf has touched since the last publication, and what the graph must then follow."""

from dataclasses import dataclass, field

from .records import Connection, Deal, Ends, Entity
from .usage import Uses


@dataclass(slots=True)
class Touched:
    """Documents go by their keys."""

    documents: set[str] = field(default_factory=set[str])
    # Of those: the ones that the graph has never held, and the ones whose claims or relations need another look.
    fresh: set[str] = field(default_factory=set[str])
    claimed: set[str] = field(default_factory=set[str])
    related: set[str] = field(default_factory=set[str])
    # Those that lost a claim, or were ruled on.
    deals: set[str] = field(default_factory=set[str])
    # Those that lost a report.
    connections: set[Ends] = field(default_factory=set[Ends])
    uses: Uses = field(default_factory=Uses)
    decided_names: set[str] = field(default_factory=set[str])
    lists: bool = False
    fusion: bool = False


@dataclass(slots=True)
class Changes:
    """Each record that may have changed, by its key: as the graph has it, or None if it is new."""

    touched: Touched
    # The names that have another entity now, with the key that the graph has, and the documents that use them.
    moved: dict[str, str] = field(default_factory=dict[str, str])
    naming: set[str] = field(default_factory=set[str])
    entities: dict[str, Entity | None] = field(default_factory=dict[str, Entity | None])
    deals: dict[str, Deal | None] = field(default_factory=dict[str, Deal | None])
    connections: dict[Ends, Connection | None] = field(default_factory=dict[Ends, Connection | None])
