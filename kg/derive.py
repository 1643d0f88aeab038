"""Keeps the catalog's entities, deals and ties equal to what its documents, lists and decisions imply.

Each is worked out again only where a change reaches it, with the same result as a build from nothing.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

from .catalog import Catalog, pack, unpack
from .changes import Changes, Touched
from .connections import update_connections
from .fusion import FusionSettings
from .identity import Resolved, Resolver, cores_alike
from .ledger import update_deals
from .records import Entity
from .senses import sense_of, slug_of
from .usage import Evidence, count_uses, forget_name

Item = TypeVar("Item")
# These bound the memory, however much has changed.
CORES_AT_ONCE = 50_000
DOCUMENTS_AT_ONCE = 25_000


def derive(catalog: Catalog, touched: Touched, settings: FusionSettings) -> Changes:
    changes = Changes(touched)
    cores = _unsettled(catalog, touched)
    while cores:
        resolver = Resolver(catalog, evidence := Evidence(catalog), catalog.decisions())
        resolved = list(resolver.resolve(islice(sorted(cores), CORES_AT_ONCE)))
        _store_entities(catalog, changes, resolved, {row.name for one in resolver.cores for row in evidence.names(one)})
        cores -= resolver.cores
    catalog.forget_names()
    if touched.fusion:
        touched.claimed.update(catalog.column("SELECT DISTINCT document FROM claims"))
    update_deals(catalog, changes, _batches(_in_time(catalog, touched.claimed), DOCUMENTS_AT_ONCE), settings)
    update_connections(catalog, changes)
    return changes


def _unsettled(catalog: Catalog, touched: Touched) -> set[str]:
    """The cores whose names may now belong to other entities."""
    cores, listings = count_uses(catalog, touched.uses)
    evidence = Evidence(catalog)
    decided = {sense_of(name).core for name in touched.decided_names} | cores_alike(catalog, touched.decided_names)
    decided |= {sense_of(name).core for core in decided for name, _, _ in evidence.shortened(core)}
    if touched.lists:
        return decided.union(catalog.column("SELECT DISTINCT core FROM name_uses"))
    return decided | evidence.dependents(cores, listings)


def _store_entities(catalog: Catalog, changes: Changes, resolved: list[Resolved], names: set[str]) -> None:
    """`names` are all that these entities have or had."""
    was = dict(catalog.execute("SELECT name, entity FROM json_each(?) JOIN names ON name = value", (pack(names),)))
    rows = catalog.execute(
        "SELECT e.key, n, record, mentions FROM json_each(?) JOIN entities e ON e.key = value "
        "JOIN entity_ranks USING (n)",
        (pack(set(was.values())),),
    )
    old = {key: (unpack(record, Entity), number, mentions) for key, number, record, mentions in rows}
    new = {one.entity.key: one.entity for one in resolved}
    gone = [(number,) for key, (entity, number, _) in old.items() if new.get(key) != entity]
    for table in ("entities", "entity_ranks", "entity_search"):
        catalog.executemany(f"DELETE FROM {table} WHERE rowid = ?", sorted(gone))
    for key in old.keys() | new.keys():
        before = old[key][0] if key in old else None
        if before != new.get(key):
            changes.entities.setdefault(key, before)

    added, counted, moved = list[Resolved](), list[tuple[int, int]](), list[tuple[str, str, str]]()
    for one in sorted(resolved, key=lambda one: one.entity.key):
        entity, (before, number, mentions) = one.entity, old.get(one.entity.key, (None, 0, 0))
        if before != entity:
            added.append(one)
        elif mentions != one.mentions:
            counted.append((one.mentions, number))
        is_relabelled = before and (before.label, before.listed) != (entity.label, entity.listed)
        for name in one.names:
            is_moved = was.get(name) != entity.key
            moved += [(name, slug_of(name), entity.key)] * is_moved
            if name in was and (is_moved or is_relabelled):
                _revisit(catalog, changes, name, is_moved)
                if is_moved:
                    changes.moved.setdefault(name, was[name])
    _insert(catalog, added)
    catalog.executemany("UPDATE entity_ranks SET mentions = ? WHERE n = ?", counted)
    catalog.executemany("REPLACE INTO names VALUES (?, ?, ?)", sorted(moved))
    for name in names.difference(*(one.names for one in resolved)):
        catalog.execute("DELETE FROM names WHERE name = ?", (name,))
        forget_name(catalog, name)


def _insert(catalog: Catalog, added: list[Resolved]) -> None:
    numbered = list(enumerate(added, catalog.value("SELECT ifnull(max(n), 0) + 1 FROM entities")))
    catalog.executemany(
        "INSERT INTO entities VALUES (?, ?, ?, ?)", ((n, e.key, e.label, pack(e)) for n, (e, _, _) in numbered)
    )
    catalog.executemany(
        "INSERT INTO entity_ranks VALUES (?, ?, ?, ?)",
        ((n, count, e.type, e.is_agent) for n, (e, _, count) in numbered),
    )
    catalog.executemany(
        "INSERT INTO entity_search (rowid, names) VALUES (?, ?)",
        (
            (n, "\n".join([e.label, *e.aliases, *(identifier.partition(":")[2] for identifier in e.identifiers)]))
            for n, (e, _, _) in numbered
        ),
    )


def _revisit(catalog: Catalog, changes: Changes, name: str, is_moved: bool) -> None:
    """The documents that use a name which has another entity now, or whose entity has another label."""
    for key, is_party in catalog.execute(
        "SELECT key, is_party FROM mentions JOIN documents USING (n) WHERE name = ?", (name,)
    ):
        if is_party:
            changes.touched.claimed.add(key)
        if is_moved:
            changes.naming.add(key)
            changes.touched.related.add(key)


def _in_time(catalog: Catalog, documents: set[str]) -> list[str]:
    """The reports of a deal lie close together, so in this order few deals are fused in two batches."""
    sql = "SELECT d.key FROM json_each(?) JOIN documents d ON d.key = value ORDER BY published, n"
    return catalog.column(sql, pack(documents))


def _batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch
