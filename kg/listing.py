"""Lists a store's deals, by filters that the command line, the Python API and the pages share."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from ..documents.claim import Kind, Status
from ..documents.rows import deal_row, evidence_row, plain
from ..extractors.names import parse_name
from .catalog import Catalog, unpack
from .records import Deal, Entity
from .senses import slug_of
from .store import Snapshot

# A leading minus reverses. Deals that lack the value come last either way.
SORTS = {"amount": "dollars", "date": "date", "confidence": "confidence", "claims": "claims"}


@dataclass(frozen=True, slots=True)
class DealFilter:
    """`party` is any name, ticker or key of an entity. Amounts are in US dollars."""

    party: str | None = None
    kind: Kind | None = None
    status: Status | None = None
    year: int | None = None
    min_amount: Decimal | None = None
    max_amount: Decimal | None = None
    min_confidence: float | None = None

    def where(self, catalog: Catalog) -> tuple[str, list[object]]:
        tests = {
            "kind = ?": self.kind,
            "status = ?": self.status,
            "year = ?": self.year,
            "dollars >= ?": None if self.min_amount is None else float(self.min_amount),
            "dollars <= ?": None if self.max_amount is None else float(self.max_amount),
            "confidence >= ?": self.min_confidence,
        }
        used = {test: value for test, value in tests.items() if value is not None}
        if self.party is None:
            return " AND ".join(["shown = 1", *used]), list(used.values())
        keys = [entity.key for entity in entities_called(catalog, self.party)]
        in_deal = f"key IN (SELECT deal FROM deal_parties WHERE entity IN ({', '.join('?' * len(keys))}))"
        return " AND ".join(["+shown = 1", *used, in_deal]), [*used.values(), *keys]


def entities_called(catalog: Catalog, name: str) -> list[Entity]:
    """The entity that has this very name; else those with it as an alias or ticker, or but for the legal form."""
    key = catalog.value("SELECT entity FROM names WHERE slug IN (?, ?)", slug_of(name), name)
    if key and (entity := catalog.entity(key)):
        return [entity]
    parts = parse_name(name)
    # However a name is spaced, its first word begins its core and its last word ends it.
    core = parts.core
    firsts, lasts = [core[:n] for n in range(1, len(core) + 1)], [core[n:] for n in range(len(core))]
    records = catalog.column(
        "SELECT record FROM entity_search JOIN entities ON n = entity_search.rowid WHERE entity_search MATCH ?",
        " AND ".join("(" + " OR ".join(f'"{word}"' for word in words) + ")" for words in (firsts, lasts)),
    )
    return [
        entity
        for entity in (unpack(record, Entity) for record in records)
        if f"ticker:{name.upper()}" in entity.identifiers
        or any(
            known.core == parts.core and parts.family in (None, known.family)
            for known in map(parse_name, (entity.label, *entity.aliases))
        )
    ]


def find_deals(
    catalog: Catalog, wanted: DealFilter, sort: str = "-amount", limit: int | None = None, offset: int = 0
) -> Iterator[Deal]:
    column, direction = SORTS[sort.removeprefix("-")], "DESC" if sort.startswith("-") else "ASC"
    where, arguments = wanted.where(catalog)
    rows = catalog.execute(
        f"SELECT rowid FROM deals WHERE {where} ORDER BY {column} {direction} NULLS LAST, "
        f"key {direction} LIMIT ? OFFSET ?",
        [*arguments, -1 if limit is None else limit, offset],
    )
    return (unpack(catalog.value("SELECT record FROM deals WHERE rowid = ?", number), Deal) for (number,) in rows)


def count_deals(catalog: Catalog, wanted: DealFilter) -> int:
    where, arguments = wanted.where(catalog)
    return catalog.value(f"SELECT count(*) FROM deals WHERE {where}", *arguments)


def fused_row(snapshot: Snapshot, deal: Deal) -> dict[str, Any]:
    """The deal as `dealgraph deals` prints it, with the best claim's evidence first."""
    evidence = [
        evidence_row(*snapshot.catalog.execute(
            "SELECT d.id, json_extract(c.record, '$.evidence[0]'), json_extract(c.record, '$.evidence[1]'), c.sentence "
            "FROM claims c JOIN documents d ON d.key = c.document WHERE c.key = ?", (key,)).fetchone())
        for key in deal.claims
    ]  # fmt: skip
    return {
        "uri": snapshot.uris.deal(deal.key).value,
        "documents": list(dict.fromkeys(row["document"] for row in evidence)),
        **deal_row(deal, [(party.role, party.label) for party in deal.parties]),
        "amount_usd": plain(deal.dollars and deal.dollars.value),
        "evidence": list({(row["document"], row["start"], row["text"]): row for row in evidence}.values()),
    }
