"""Running counts of the names, tickers and aliases that documents use: all the evidence for entity identity."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple, Self

from ..documents.claim import Claim
from ..documents.relation import EntityType, Relation
from .catalog import Catalog
from .senses import listing_of, openings_of, sense_of, short_core, stored_name


class Use(NamedTuple):
    """A name with its ticker, or with one of its aliases, in a deal or else in a relation."""

    name: str
    companion: str
    in_deal: bool


@dataclass(slots=True)
class Uses:
    """Counts of documents. They are negative for those that have gone."""

    names: dict[Use, int] = field(default_factory=dict[Use, int])
    aliases: dict[Use, int] = field(default_factory=dict[Use, int])

    @classmethod
    def of(cls, document: str, claims: Iterable[Claim], issuer: str | None, relations: Iterable[Relation]) -> Self:
        """One document's. A name has the ticker of its first mention."""
        parties = [(party.name, party.ticker, party.aliases, True) for claim in claims for party in claim.parties]
        parties += [(issuer, None, (), True)] if issuer else []
        related = [
            (
                stored_name(end, document),
                end.ticker if end.type == EntityType.ORGANISATION else None,
                end.aliases,
                False,
            )
            for relation in relations
            for end in (relation.subject, relation.object)
        ]
        uses, seen = cls(), set[tuple[str, bool]]()
        for name, ticker, aliases, in_deal in parties + related:
            if (name, in_deal) not in seen:
                seen.add((name, in_deal))
                uses.names[Use(name, ticker or "", in_deal)] = 1
            for alias in aliases:
                uses.aliases[Use(name, alias, in_deal)] = 1
        return uses

    def add(self, other: "Uses", sign: int) -> None:
        for mine, theirs in ((self.names, other.names), (self.aliases, other.aliases)):
            for use, count in theirs.items():
                mine[use] = mine.get(use, 0) + sign * count


def count_uses(catalog: Catalog, uses: Uses) -> tuple[set[str], set[str]]:
    """Adds to the counts, and returns the cores and the listings whose evidence that changes.

    A name that has gone keeps its row, at zero, until `forget_name`.
    """
    adding = "ON CONFLICT DO UPDATE SET deals = deals + ?5, relations = relations + ?6"
    names = sorted(
        (sense_of(name).core, name, ticker, listing_of(name, ticker), count * in_deal, count * (not in_deal))
        for (name, ticker, in_deal), count in uses.names.items()
        if count
    )
    catalog.executemany(f"INSERT INTO name_uses VALUES (?1, ?2, ?3, ?4, ?5, ?6) {adding}", names)
    aliases = sorted(
        (sense_of(name).core, name, alias, short_core(alias, name), count * in_deal, count * (not in_deal))
        for (name, alias, in_deal), count in uses.aliases.items()
        if count
    )
    catalog.executemany(f"INSERT INTO alias_uses VALUES (?1, ?2, ?3, ?4, ?5, ?6) {adding}", aliases)
    for table, column, rows in (("alias_uses", "alias", aliases), ("name_uses", "ticker", names)):
        # The last row of a name is what shows that it has gone.
        others = "AND (SELECT count(*) FROM name_uses WHERE core = ?1 AND name = ?2) > 1" if rows is names else ""
        catalog.executemany(
            f"DELETE FROM {table} WHERE core = ?1 AND name = ?2 AND {column} = ?3 AND deals + relations = 0 {others}",
            (row[:3] for row in rows if min(row[4:]) < 0),
        )
    openings = sorted({(opening, row[1]) for row in names for opening in openings_of(row[1])})
    catalog.executemany("INSERT OR IGNORE INTO openings VALUES (?, ?)", openings)
    cores = {row[0] for row in names + aliases} | {row[3] for row in aliases}
    return cores - {""}, {row[3] for row in names} - {""}


def forget_name(catalog: Catalog, name: str) -> None:
    catalog.execute("DELETE FROM name_uses WHERE core = ? AND name = ?", (sense_of(name).core, name))
    catalog.executemany(
        "DELETE FROM openings WHERE opening = ? AND name = ?", ((opening, name) for opening in openings_of(name))
    )


class NameRow(NamedTuple):
    name: str
    ticker: str
    listing: str
    deals: int
    relations: int


class AliasRow(NamedTuple):
    name: str
    alias: str
    short: str
    deals: int
    relations: int


class Evidence:
    """Reads the counts of a core when it is first asked for them."""

    def __init__(self, catalog: Catalog) -> None:
        execute = self._execute = catalog.execute

        @cache
        def names(core: str) -> list[NameRow]:
            rows = execute("SELECT name, ticker, listing, deals, relations FROM name_uses WHERE core = ?", (core,))
            return list(map(NameRow._make, rows))

        @cache
        def aliases(core: str) -> list[AliasRow]:
            rows = execute("SELECT name, alias, short, deals, relations FROM alias_uses WHERE core = ?", (core,))
            return list(map(AliasRow._make, rows))

        @cache
        def shortened(core: str) -> list[tuple[str, int, int]]:
            """The fuller names that it is an alias of, with their counts."""
            sql = "SELECT name, deals, relations FROM alias_uses WHERE short = ? AND short != ''"
            return execute(sql, (core,)).fetchall()

        @cache
        def listed_as(listing: str) -> list[str]:
            return catalog.column("SELECT DISTINCT core FROM name_uses WHERE listing = ? AND listing != ''", listing)

        self.names, self.aliases, self.shortened, self.listed_as = names, aliases, shortened, listed_as

    def longer(self, core: str) -> Iterator[str]:
        """The names that begin with it."""
        return (name for (name,) in self._execute("SELECT name FROM openings WHERE opening = ?", (core,)))

    def dependents(self, cores: set[str], listings: set[str]) -> set[str]:
        """With `cores`, all those whose meaning or firm may follow from theirs: shorter ones, and those of a ticker."""
        found, waiting, listings = set(cores), list(cores), set(listings)
        while waiting:
            core = waiting.pop()
            if rows := self.names(core):
                listings.update(row.listing for row in rows if row.listing)
                shorter = {opening for row in rows for opening in openings_of(row.name)}
                shorter.update(row.short for row in self.aliases(core) if row.short)
                waiting += shorter - found
                found |= shorter
        found.update(core for listing in listings for core in self.listed_as(listing))
        return {core for core in found if self.names(core)}
