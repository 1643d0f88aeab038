"""What the pages ask of the catalog about the whole store, its claims and its decisions."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ..documents.claim import Kind, Status
from ..documents.document import DocumentKind
from ..documents.relation import EntityType
from ..ontology.lexicon import Predicate
from .catalog import Catalog, unpack
from .records import Deal, DealParty, Decision, Entity, Testimony

# The deals whose money enters a total.
COUNTED = f"status IN ('{Status.AGREED}', '{Status.COMPLETED}')"


class Volume(NamedTuple):
    """Shown deals of one kind and year. `dollars` is of the agreed and completed ones."""

    kind: Kind
    year: int | None
    deals: int
    dollars: float


class Holdings(NamedTuple):
    """`entities` counts the economic agents, which are all but the places that make no deals."""

    documents: dict[DocumentKind, int]
    summaries: int
    claims: int
    entities: int
    types: dict[EntityType, int]


@dataclass(frozen=True, slots=True)
class Candidate:
    """A claim as a quintuple, with where it was read. The amount and the date are the claim's own."""

    testimony: Testimony
    subjects: list[DealParty]
    predicate: Predicate
    objects: list[DealParty]
    source: str
    deal: str

    @property
    def others(self) -> list[DealParty]:
        return [party for party in self.testimony.parties if party not in self.subjects + self.objects]


def volumes(catalog: Catalog) -> list[Volume]:
    rows = catalog.execute(
        f"SELECT kind, year, count(*), total(dollars) FILTER (WHERE {COUNTED}) "
        "FROM deals WHERE shown = 1 GROUP BY kind, year"
    )
    return [Volume(Kind(kind), *rest) for kind, *rest in rows]


def holdings(catalog: Catalog) -> Holdings:
    kinds = catalog.execute("SELECT kind, count(*) FROM documents GROUP BY kind")
    entities = catalog.execute("SELECT type, is_agent, count(*) FROM entity_ranks GROUP BY 1, 2").fetchall()
    return Holdings(
        {DocumentKind(kind): count for kind, count in kinds},
        catalog.value("SELECT count(*) FROM documents WHERE summary IS NOT NULL"),
        catalog.value("SELECT count(*) FROM claims"),
        sum(count for _, is_agent, count in entities if is_agent),
        {kind: sum(count for found, _, count in entities if found == kind) for kind in EntityType},
    )


def count_relations(catalog: Catalog) -> int:
    return int(catalog.meta("relations") or 0)


def count_ties(catalog: Catalog) -> int:
    """Current and ended."""
    return int(catalog.meta("ties") or 0)


def largest_deals(catalog: Catalog, limit: int) -> list[Deal]:
    """Agreed and completed ones only: a rumour is no record."""
    return _deals(catalog, f"shown = 1 AND dollars IS NOT NULL AND {COUNTED} ORDER BY dollars DESC, key DESC", limit)


def hidden_deals(catalog: Catalog, limit: int, offset: int) -> list[Deal]:
    """The doubtful and the rejected, the largest first."""
    return _deals(catalog, "shown = 0 ORDER BY dollars DESC, key DESC", limit, offset)


def count_hidden(catalog: Catalog) -> int:
    return catalog.value("SELECT count(*) FROM deals WHERE shown = 0")


def _deals(catalog: Catalog, clauses: str, limit: int, offset: int = 0) -> list[Deal]:
    records = catalog.column(f"SELECT record FROM deals WHERE {clauses} LIMIT ? OFFSET ?", limit, offset)
    return [unpack(record, Deal) for record in records]


def candidates(catalog: Catalog, claims: Iterable[str]) -> list[Candidate]:
    """Those of `claims` that are stored, in the order given."""
    return [candidate(catalog, testimony) for testimony in map(catalog.testimony, claims) if testimony]


def candidate(catalog: Catalog, testimony: Testimony) -> Candidate:
    source, deal = catalog.execute(
        "SELECT ifnull(d.title, d.id), c.deal FROM claims c JOIN documents d ON d.key = c.document WHERE c.key = ?",
        (testimony.key,),
    ).fetchone()
    return Candidate(testimony, *testimony.wording(), source, deal)


def issuer_and_year(catalog: Catalog, document: str) -> tuple[Entity | None, int | None]:
    name, year = catalog.execute("SELECT issuer, fiscal_year FROM documents WHERE key = ?", (document,)).fetchone()
    return catalog.entity_named(name) if name else None, year


def decision_called(catalog: Catalog, key: str) -> Decision | None:
    record = catalog.value("SELECT record FROM decisions WHERE key = ?", key)
    return unpack(record, Decision) if record else None


def decisions_on(catalog: Catalog, claims: tuple[str, ...] = (), names: tuple[str, ...] = ()) -> list[Decision]:
    """The latest first."""
    keys, known = set(claims), set(names)
    return [d for d in reversed(catalog.decisions()) if keys.intersection(d.claims) or known.intersection(d.names)]


def predicates_and_steps(catalog: Catalog) -> tuple[dict[str, int], int]:
    """The number of shown deals with each predicate, and the number of steps in all their timelines."""
    rows = catalog.execute("SELECT predicate, deals, steps FROM predicate_uses WHERE deals > 0").fetchall()
    return {predicate: deals for predicate, deals, _ in rows}, sum(steps for _, _, steps in rows)


def count_summary_lines(catalog: Catalog) -> int:
    sql = "SELECT total(json_array_length(summary, '$.lines')) FROM documents WHERE summary IS NOT NULL"
    return int(catalog.value(sql))


def count_figures(catalog: Catalog) -> int:
    sql = "SELECT total(json_array_length(value, '$.figures')) FROM documents, json_each(summary, '$.lines')"
    return int(catalog.value(f"{sql} WHERE summary IS NOT NULL AND kind = ?", DocumentKind.CALL))
