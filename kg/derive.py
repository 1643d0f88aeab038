"""Keeps the catalog's entities and deals equal to what its documents, lists and decisions imply.

Stories that share a link form a block, and a block is fused with no regard to any other. So only the blocks that
a change reaches are fused again, and the result is the same in any order and batching.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from .catalog import Catalog, pack, unpack
from .entity_lists import entries_for
from .fusion import FusionSettings, Rulings, fuse
from .grouping import links_of
from .identity import NameEvidence, resolve, slug_of
from .records import Deal, Entity, Testimony
from .shelf import Touched

StoryKey = tuple[str, int]


@dataclass(slots=True)
class Changes:
    """What the graph must follow. A record that changed is among both the old and the new."""

    documents: set[str]
    old_entities: list[Entity] = field(default_factory=list[Entity])
    new_entities: list[Entity] = field(default_factory=list[Entity])
    old_deals: list[Deal] = field(default_factory=list[Deal])
    new_deals: list[Deal] = field(default_factory=list[Deal])


def derive(catalog: Catalog, touched: Touched, settings: FusionSettings) -> Changes:
    changes = Changes(set(touched.documents))
    if touched.documents or touched.names or touched.everything:
        _update_entities(catalog, changes)
    everything = catalog.column("SELECT DISTINCT document FROM claims") if touched.everything else []
    links = touched.links | _relink(catalog, changes.documents.union(everything))
    _update_deals(catalog, changes, links, set(touched.deals), settings)
    return changes


def _update_entities(catalog: Catalog, changes: Changes) -> None:
    evidence = NameEvidence(
        catalog.execute("SELECT name, ticker, count(*) FROM mentions GROUP BY name, ticker").fetchall(),
        catalog.execute("SELECT alias, name, count(*) FROM aliases GROUP BY alias, name").fetchall(),
    )
    named = resolve(evidence, lambda handle: entries_for(catalog, handle), catalog.decisions())
    old = {key: unpack(record, Entity) for key, record in catalog.execute("SELECT key, record FROM entities")}
    new = {entity.key: entity for entity in named.values()}
    changes.old_entities = [entity for key, entity in old.items() if new.get(key) != entity]
    changes.new_entities = [entity for key, entity in new.items() if old.get(key) != entity]
    for entity in changes.old_entities:
        number = catalog.value("DELETE FROM entities WHERE key = ? RETURNING n", entity.key)
        catalog.execute("DELETE FROM entity_search WHERE rowid = ?", (number,))
    for entity in changes.new_entities:
        number = catalog.execute(
            "INSERT INTO entities VALUES (NULL, ?, ?, ?)", (entity.key, entity.label, pack(entity))
        )
        words = [entity.label, *entity.aliases, *(identifier.partition(":")[2] for identifier in entity.identifiers)]
        catalog.execute("INSERT INTO entity_search (rowid, names) VALUES (?, ?)", (number.lastrowid, "\n".join(words)))

    was = dict(catalog.execute("SELECT name, entity FROM names"))
    catalog.executemany("DELETE FROM names WHERE name = ?", ((name,) for name in was if name not in named))
    for name, entity in named.items():
        before = old.get(was.get(name, ""))
        if before is None or (before.key, before.label, before.listed) != (entity.key, entity.label, entity.listed):
            catalog.execute("REPLACE INTO names VALUES (?, ?, ?)", (name, slug_of(name), entity.key))
            changes.documents.update(catalog.column("SELECT document FROM mentions WHERE name = ?", name))


def _relink(catalog: Catalog, documents: Iterable[str]) -> set[str]:
    """Renews the documents' links, and returns both the old and the new."""
    reached: set[str] = set()
    for document in documents:
        reached.update(catalog.column("DELETE FROM links WHERE document = ? RETURNING link", document))
        links = {(link, document, t.claim.deal_number) for t in catalog.testimonies(document) for link in links_of(t)}
        catalog.executemany("INSERT INTO links VALUES (?, ?, ?)", links)
        reached.update(link for link, _, _ in links)
    return reached


def _update_deals(
    catalog: Catalog, changes: Changes, links: set[str], replaced: set[str], settings: FusionSettings
) -> None:
    rulings = Rulings.of(catalog.decisions())
    fused: dict[str, Deal] = {}
    for block in blocks(catalog, links):
        for deal in fuse(block, settings, rulings):
            fused[deal.key] = deal
            for claim in deal.claims:
                was = catalog.value("SELECT deal FROM claims WHERE key = ?", claim)
                replaced.update([was] if was else [])
                if was != deal.key:
                    catalog.execute("UPDATE claims SET deal = ? WHERE key = ?", (deal.key, claim))

    for old in filter(None, map(catalog.deal, replaced)):
        if fused.get(old.key) == old:
            del fused[old.key]
        else:
            changes.old_deals.append(old)
            catalog.execute("DELETE FROM deals WHERE key = ?", (old.key,))
            catalog.execute("DELETE FROM deal_parties WHERE deal = ?", (old.key,))
    changes.new_deals = list(fused.values())
    for deal in changes.new_deals:
        _insert(catalog, deal)


def blocks(catalog: Catalog, links: set[str]) -> Iterator[list[list[Testimony]]]:
    """The stories of each block that one of `links` belongs to."""
    visited: set[str] = set()
    for first in links:
        stories: set[StoryKey] = set()
        waiting = [first]
        while waiting:
            link = waiting.pop()
            if link in visited:
                continue
            visited.add(link)
            for story in catalog.execute("SELECT document, story FROM links WHERE link = ?", (link,)).fetchall():
                if story not in stories:
                    stories.add(story)
                    waiting += catalog.column("SELECT link FROM links WHERE document = ? AND story = ?", *story)
        if stories:
            yield [catalog.testimonies(*story) for story in stories]


def _insert(catalog: Catalog, deal: Deal) -> None:
    when, dollars = deal.date, deal.dollars
    catalog.execute(
        "INSERT INTO deals VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (deal.key, deal.is_shown, deal.kind, deal.status, when and str(when), when and when.year,
         dollars and float(dollars.value), deal.confidence, len(deal.claims), pack(deal)),
    )  # fmt: skip
    catalog.executemany(
        "INSERT INTO deal_parties VALUES (?, ?, ?, ?)",
        ((party.entity, deal.key, party.role, len(deal.named(party.role)) == 1) for party in deal.parties),
    )
