"""One entity's deals, money, counterparts and documents.

An amount is an entity's own only where it is the one payer or the one payee. A target neither pays nor is paid.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from ..documents.claim import Kind, Role
from .browse import COUNTED
from .catalog import Catalog, pack
from .senses import slug_of


class Part(NamedTuple):
    """An entity's part in a shown deal. `dollars` is None unless the deal enters totals."""

    deal: str
    role: Role
    sole: bool
    year: int | None
    dollars: float | None


@dataclass(slots=True)
class Ledger:
    """Shared amounts are those of whole deals, of which the entity's share is not known."""

    paid: float = 0
    received: float = 0
    paid_shared: float = 0
    received_shared: float = 0

    def enter(self, role: Role, sole: bool, dollars: float | None) -> None:
        if dollars and role != Role.TARGET:
            column = ("paid" if role == Role.PAYER else "received") + ("" if sole else "_shared")
            setattr(self, column, getattr(self, column) + dollars)

    @property
    def shared(self) -> float:
        return self.paid_shared + self.received_shared

    @property
    def turnover(self) -> float:
        return self.paid + self.received + self.shared


@dataclass(slots=True)
class Counterpart:
    """A party on another side of the entity's deals. `roles` are its own; `ledger` is the entity's."""

    key: str
    label: str
    deals: list[str] = field(default_factory=list[str])
    roles: set[Role] = field(default_factory=set[Role])
    ledger: Ledger = field(default_factory=Ledger)


class Source(NamedTuple):
    key: str
    title: str
    published: str | None
    kind: str
    has_summary: bool


SOURCE_COLUMNS = "d.key, ifnull(d.title, d.id), d.published, d.kind, d.summary IS NOT NULL"
_MENTIONING = "SELECT n FROM names CROSS JOIN mentions USING (name) WHERE entity = ?"
# With more documents than this, the latest are found sooner by going back through all documents.
_MANY_SOURCES = 3000


def names_of(catalog: Catalog, entity: str) -> tuple[str, ...]:
    """The names that documents use for it. Those of people and places say so: "Ada King ‹person›"."""
    return tuple(catalog.column("SELECT name FROM names WHERE entity = ? ORDER BY name", entity))


def separable_names(catalog: Catalog, entity: str) -> list[str]:
    """Names that differ only in case or punctuation cannot be told apart, so one stands for them."""
    distinct = {slug_of(name): name for name in names_of(catalog, entity)}
    return list(distinct.values()) if len(distinct) > 1 else []


def parts_of(catalog: Catalog, entity: str) -> list[Part]:
    rows = catalog.execute(
        f"SELECT deal, role, sole, year, iif({COUNTED}, dollars, NULL) "
        "FROM deal_parties CROSS JOIN deals ON key = deal WHERE entity = ? AND +shown = 1",
        (entity,),
    )
    return [Part(deal, Role(role), bool(sole), year, dollars) for deal, role, sole, year, dollars in rows]


def ledgers(parts: list[Part]) -> tuple[Ledger, dict[int | None, Ledger]]:
    """The whole, and each year that has money."""
    whole, by_year = Ledger(), defaultdict[int | None, Ledger](Ledger)
    for part in parts:
        if part.dollars and part.role != Role.TARGET:
            whole.enter(part.role, part.sole, part.dollars)
            by_year[part.year].enter(part.role, part.sole, part.dollars)
    return whole, dict(by_year)


def counterparts(catalog: Catalog, entity: str, kind: Kind | None = None, hidden: bool = False) -> list[Counterpart]:
    """The most deals first. Deals that name no other side come under a last counterpart with an empty key.

    With `hidden`, doubtful and rejected deals are among the deals, but never in the ledger.
    """
    rows = catalog.execute(
        "SELECT ifnull(e.key, ''), ifnull(e.label, ''), theirs.role, d.key, own.role, own.sole AND theirs.sole, "
        f"iif(shown AND {COUNTED}, dollars, NULL) "
        "FROM deal_parties own CROSS JOIN deals d ON d.key = own.deal "
        "LEFT JOIN deal_parties theirs ON theirs.deal = own.deal AND theirs.role != own.role "
        "LEFT JOIN entities e ON e.key = theirs.entity "
        "WHERE own.entity = ?1 AND (?2 IS NULL OR kind = ?2) AND (?3 OR shown) ORDER BY claims DESC, d.key",
        (entity, kind, hidden),
    )
    found: dict[str, Counterpart] = {}
    for key, label, their_role, deal, role, sole, dollars in rows:
        counterpart = found.get(key) or found.setdefault(key, Counterpart(key, label))
        counterpart.deals.append(deal)
        if key:
            counterpart.roles.add(Role(their_role))
            counterpart.ledger.enter(Role(role), sole, dollars)
    return sorted(found.values(), key=lambda c: (not c.key, -len(c.deals), -c.ledger.turnover, c.key))


def ties_among(catalog: Catalog, entities: list[str]) -> list[tuple[str, str]]:
    """The pairs of them that are on different sides of a shown deal."""
    return catalog.execute(
        "SELECT DISTINCT one.entity, other.entity FROM deal_parties one "
        "CROSS JOIN deal_parties other ON other.deal = one.deal AND other.role != one.role "
        "CROSS JOIN deals ON key = one.deal "
        "WHERE one.entity IN (SELECT value FROM json_each(?1)) AND +other.entity IN (SELECT value FROM json_each(?1)) "
        "AND one.entity < +other.entity AND +shown = 1 ORDER BY 1, 2",
        (pack(entities),),
    ).fetchall()


def count_sources(catalog: Catalog, entity: str) -> int:
    return catalog.value(f"SELECT count(DISTINCT n) FROM ({_MENTIONING})", entity)


def sources_naming(catalog: Catalog, entity: str, limit: int = -1, offset: int = 0) -> list[Source]:
    """The documents that name it in a deal or a relation, the latest first."""
    has_many = catalog.value(f"{_MENTIONING} LIMIT 1 OFFSET {_MANY_SOURCES}", entity)
    among = "INDEXED BY documents_by_published WHERE +n" if has_many else "WHERE n"
    rows = catalog.execute(
        f"SELECT {SOURCE_COLUMNS} FROM documents d {among} IN ({_MENTIONING}) "
        "ORDER BY published DESC, n DESC LIMIT ? OFFSET ?",
        (entity, limit, offset),
    )
    return [Source(*row) for row in rows]


def summarised_for(catalog: Catalog, entity: str) -> list[Source]:
    """The calls and reports that it issued, the latest first."""
    rows = catalog.execute(
        f"SELECT {SOURCE_COLUMNS} FROM documents d WHERE summary IS NOT NULL "
        "AND issuer IN (SELECT name FROM names WHERE entity = ?) ORDER BY fiscal_year DESC, published DESC, d.key",
        (entity,),
    )
    return [Source(*row) for row in rows]
