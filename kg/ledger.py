"""Keeps the catalog's deals equal to what its claims imply, by fusing again only those that a change reaches."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator

from .catalog import Catalog, pack, unpack
from .changes import Changes
from .features import Record
from .fusion import FusionSettings, Rulings, fuse
from .records import Deal
from .regrouping import Stories, regroup
from .rivals import Rival, Shadow, shadows_among
from .selection import bearing


def update_deals(catalog: Catalog, changes: Changes, batches: Iterable[list[str]], settings: FusionSettings) -> None:
    """`batches` hold the touched documents. A claim counts only once it has a deal, so each batch can go alone."""
    touched = changes.touched
    sql = "SELECT DISTINCT deal FROM json_each(?) JOIN claims ON document = value WHERE deal IS NOT NULL"
    ledger = _Ledger(catalog, changes, settings)
    orphans = ledger.retire(touched.deals.union(catalog.column(sql, pack(touched.claimed))))
    catalog.execute("UPDATE claims SET deal = NULL WHERE key IN (SELECT value FROM json_each(?))", (pack(orphans),))
    sql = "SELECT c.key, document FROM json_each(?) JOIN claims c ON c.key = value"
    others = [key for key, document in catalog.execute(sql, (pack(orphans),)) if document not in touched.claimed]
    batches = iter(batches)
    ledger.add(catalog.stories("key", others) + catalog.stories("document", next(batches, [])))
    for documents in batches:
        ledger.add(catalog.stories("document", documents))


class _Ledger:
    def __init__(self, catalog: Catalog, changes: Changes, settings: FusionSettings) -> None:
        self._catalog, self._changes, self._settings = catalog, changes, settings
        self._rulings = Rulings.of(catalog.decisions())
        # For each price link that has changed, the shadows as they were.
        self._shadowed: dict[str, dict[str, Shadow]] = {}
        self._fetched: set[str] = set()

    def retire(self, keys: set[str]) -> list[str]:
        """Takes the deals out, and returns their claims."""
        catalog, listed = self._catalog, pack(keys)
        sql = "SELECT link FROM json_each(?) JOIN links ON deal = value WHERE reports IS NOT NULL"
        self._note_shadows(catalog.column(sql, listed))
        catalog.execute("DELETE FROM links WHERE deal IN (SELECT value FROM json_each(?))", (listed,))
        return [claim for deal in self._delete(keys) for claim in deal.claims]

    def add(self, stories: Stories) -> None:
        catalog = self._catalog
        self._fetched.clear()
        groups, replaced = regroup(stories, self._neighbours)
        self.retire(replaced)
        records = {record.key: record for record in map(Record, groups)}
        self._note_shadows(link for record in records.values() for link in record.price_links)
        catalog.executemany("INSERT INTO links VALUES (?, ?, ?, ?)", sorted(_link_rows(records.values())))
        catalog.executemany(
            "UPDATE claims SET deal = ?2 WHERE key = ?1 AND deal IS NOT ?2",
            sorted((claim.key, key) for key, record in records.items() for claim in record.claims),
        )

        shadows = self._shadows(self._shadowed)
        outshone = self._outshone(shadows, records.keys())
        self._shadowed.clear()
        for deal in self._delete(outshone):
            records[deal.key] = Record([claim for story in catalog.stories("key", deal.claims) for claim in story])
        for key, record in records.items():
            record.shadow = Shadow.deepest(shadows[link][key] for link in record.price_links)
        self._insert(fuse(list(records.values()), self._settings, self._rulings))

    def _outshone(self, shadows: dict[str, dict[str, Shadow]], new: Container[str]) -> set[str]:
        """The other deals whose shadow has changed enough to matter. Adds all their links to `shadows`.

        A well-known deal has hundreds of rivals, and one more report of it makes a difference to next to none.
        """
        changed = {
            key
            for link, before in self._shadowed.items()
            for key, shadow in shadows[link].items()
            if key not in new and before.get(key) != shadow
        }
        sql = "SELECT deal, reports, link FROM json_each(?) JOIN links ON deal = value WHERE reports IS NOT NULL"
        links: defaultdict[tuple[str, int], list[str]] = defaultdict(list)
        for key, reports, link in self._catalog.execute(sql, (pack(changed),)):
            links[key, reports].append(link)
        shadows |= self._shadows(set().union(*links.values()) - shadows.keys())
        found, earlier = set[str](), shadows | self._shadowed
        for (key, reports), own in links.items():
            was, now = (Shadow.deepest(among[link][key] for link in own) for among in (earlier, shadows))
            if was != now and bearing(was, reports) != bearing(now, reports):
                found.add(key)
        return found

    def _neighbours(self, links: set[str]) -> Iterator[tuple[str, Stories]]:
        catalog = self._catalog
        for key in catalog.column("SELECT DISTINCT deal FROM json_each(?) JOIN links ON link = value", pack(links)):
            if key not in self._fetched and (deal := catalog.deal(key)):
                self._fetched.add(key)
                yield key, catalog.stories("key", deal.claims)

    def _note_shadows(self, links: Iterable[str]) -> None:
        self._shadowed |= self._shadows(set(links) - self._shadowed.keys())

    def _shadows(self, links: Iterable[str]) -> dict[str, dict[str, Shadow]]:
        rivals: dict[str, list[Rival]] = {link: [] for link in links}
        for link, deal, reports, years in self._catalog.execute(
            "SELECT link, deal, reports, years FROM json_each(?) JOIN links ON link = value WHERE reports IS NOT NULL",
            (pack(list(rivals)),),
        ):
            rivals[link].append(Rival(deal, reports, years and unpack(years, frozenset[int])))
        return {link: shadows_among(found) for link, found in rivals.items()}

    def _delete(self, keys: set[str]) -> list[Deal]:
        catalog, listed = self._catalog, pack(keys)
        catalog.execute("DELETE FROM deal_parties WHERE deal IN (SELECT value FROM json_each(?))", (listed,))
        sql = "DELETE FROM deals WHERE key IN (SELECT value FROM json_each(?)) RETURNING record"
        deals = [unpack(record, Deal) for record in catalog.column(sql, listed)]
        for deal in deals:
            self._changes.deals.setdefault(deal.key, deal)
        self._count_predicates(deals, -1)
        return deals

    def _insert(self, deals: list[Deal]) -> None:
        for deal in deals:
            self._changes.deals.setdefault(deal.key, None)
        self._catalog.executemany(
            "INSERT INTO deals VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            ((d.key, d.is_shown, d.kind, d.status, d.date and str(d.date), d.date and d.date.year,
              d.dollars and float(d.dollars.value), d.confidence, len(d.claims), pack(d)) for d in deals),
        )  # fmt: skip
        self._catalog.executemany(
            "INSERT INTO deal_parties VALUES (?, ?, ?, ?)",
            sorted((p.entity, d.key, p.role, len(d.named(p.role)) == 1) for d in deals for p in d.parties),
        )
        self._count_predicates(deals, 1)

    def _count_predicates(self, deals: list[Deal], sign: int) -> None:
        self._catalog.executemany(
            "INSERT INTO predicate_uses VALUES (?1, ?2, ?3) "
            "ON CONFLICT DO UPDATE SET deals = deals + ?2, steps = steps + ?3",
            ((deal.predicate, sign, sign * len(deal.timeline)) for deal in deals if deal.is_shown),
        )


def _link_rows(records: Iterable[Record]) -> Iterator[tuple[str, str, int | None, str | None]]:
    for record in records:
        key, reports, years = record.as_rival()
        packed = None if years is None else pack(sorted(years))
        for link in {link for claim in record.claims for link in claim.links}:
            yield (link, key, reports, packed) if link in record.price_links else (link, key, None, None)
