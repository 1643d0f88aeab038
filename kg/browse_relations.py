"""One entity's relations under their headings, and one document's."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from ..documents.relation import Relation, Tie
from .browse_entity import SOURCE_COLUMNS, Source
from .catalog import Catalog
from .connections import connection_of, ends_of
from .records import Connection, Ends, Entity, State, relation_key

# In each direction, in the order shown.
_TITLES: dict[Tie | None, tuple[str, str]] = {
    Tie.EXECUTIVE_OF: ("Executive of", "Executives"),
    Tie.FOUNDER_OF: ("Founder of", "Founders"),
    Tie.OWNS: ("Owns", "Owned by"),
    Tie.SHAREHOLDER_OF: ("Shareholder of", "Shareholders"),
    Tie.PARTNER_OF: ("Partners", ""),
    Tie.COMPETES_WITH: ("Competitors", ""),
    Tie.SUPPLIES: ("Customers", "Suppliers"),
    Tie.WORKS_FOR: ("Works for", "Staff"),
    Tie.LOCATED_IN: ("Located in", "Located here"),
    Tie.OPERATES_IN: ("Operates in", "Operating here"),
    None: ("Other relations", ""),
}
_SIDES = ("subject", "object")


@dataclass(frozen=True, slots=True)
class Heading:
    """One tie in one direction, or with no tie the open relations. `key` names it in an address."""

    key: str
    title: str
    tie: Tie | None
    sides: tuple[str, ...]
    count: int


@dataclass(frozen=True, slots=True)
class Reported:
    """A stored relation, with its entities and where it was read."""

    key: str
    relation: Relation
    subject: Entity
    object: Entity
    phrase: str
    sentence: str
    source: Source


class Related(NamedTuple):
    """An entity at the other end. `latest` is the last report of the connection."""

    entity: Entity
    connection: Connection
    latest: Reported

    @property
    def state(self) -> State:
        return State(self.connection.state)


def headings(catalog: Catalog, entity: str) -> list[Heading]:
    """Those that have something under them. `count` is of the entities at the other end."""
    counts = {
        side: dict(catalog.execute(f"SELECT tie, count(*) FROM connections WHERE {side} = ? GROUP BY tie", (entity,)))
        for side in _SIDES
    }
    found = []
    for tie, titles in _TITLES.items():
        for title, sides in zip(titles, (_SIDES[:1], _SIDES[1:]) if titles[1] else (_SIDES,), strict=False):
            if count := sum(counts[side].get(tie or "", 0) for side in sides):
                found.append(Heading(title.lower().replace(" ", "-"), title, tie, sides, count))
    return found


def related(catalog: Catalog, entity: str, heading: Heading, limit: int, offset: int = 0) -> list[Related]:
    """The current ties first, then the ended and the unconfirmed; within each, the most reported first."""
    chosen = " UNION ALL ".join(
        f"SELECT subject, tie, object, state, reports FROM connections WHERE {side} = ?1 AND tie = ?2"
        for side in heading.sides
    )
    rows = catalog.execute(
        f"SELECT subject, tie, object FROM ({chosen}) ORDER BY state, reports DESC, subject, object LIMIT ?3 OFFSET ?4",
        (entity, heading.tie or "", limit, offset),
    )
    connections = [found for ends in rows.fetchall() if (found := catalog.connection_at(ends))]
    latest = _reported(catalog, (place for one in connections for place in _places(catalog, one.ends, 1, 0)))
    return [
        Related(last.object if last.subject.key == entity else last.subject, connection, last)
        for connection, last in zip(connections, latest, strict=True)
    ]


def reports_of(catalog: Catalog, ends: Ends, limit: int, offset: int = 0) -> list[Reported]:
    """Of every stance, the latest first. There are `Connection.reports` of them."""
    return _reported(catalog, _places(catalog, ends, limit, offset))


def count_relations_in(catalog: Catalog, document: str) -> int:
    sql = "SELECT json_array_length(record) FROM documents JOIN relations USING (n) WHERE key = ?"
    return catalog.value(sql, document) or 0


def relations_in(catalog: Catalog, document: str, limit: int | None = None, offset: int = 0) -> list[Reported]:
    """In the extractor's order."""
    positions = range(count_relations_in(catalog, document))[offset:][:limit]
    return _reported(catalog, ((document, position) for position in positions))


def relation_called(catalog: Catalog, key: str) -> Reported | None:
    document = key.partition("-")[0]
    places = [(document, n) for n, one in enumerate(catalog.relations(document)) if relation_key(document, one) == key]
    return next(iter(_reported(catalog, places)), None)


def tie_called(catalog: Catalog, key: str) -> Connection | None:
    """By the key in its URI, in which any name of the two entities will do."""
    if key.count(".") != 2 or (name := key.split(".")[1]) not in set(Tie):
        return None
    subject, target = (catalog.value("SELECT entity FROM names WHERE slug = ?", slug) for slug in key.split(".")[::2])
    found = catalog.connection_at(connection_of(subject, Tie(name), target)) if subject and target else None
    return found if found and found.is_tie else None


def _places(catalog: Catalog, ends: Ends, limit: int, offset: int) -> list[tuple[str, int]]:
    return catalog.execute(
        "SELECT (SELECT key FROM documents d WHERE d.n = r.n), position FROM reports r "
        "WHERE subject = ? AND tie = ? AND object = ? "
        "ORDER BY published DESC, stance DESC, n DESC, position DESC LIMIT ? OFFSET ?",
        (*ends, limit, offset),
    ).fetchall()


def _reported(catalog: Catalog, places: Iterable[tuple[str, int]]) -> list[Reported]:
    @cache
    def read(document: str) -> tuple[list[Relation], str, Source]:
        text, *source = catalog.execute(
            f"SELECT text, {SOURCE_COLUMNS} FROM documents d JOIN texts USING (n) WHERE key = ?", (document,)
        ).fetchone()
        return catalog.relations(document), text, Source(*source)

    found, entity = [], cache(catalog.entity)
    for document, position in places:
        relations, text, source = read(document)
        relation = relations[position]
        subject, target = map(entity, ends_of(catalog, relation, document))
        assert subject and target
        words = relation.phrase.of(text), relation.evidence.of(text)
        found.append(Reported(relation_key(document, relation), relation, subject, target, *words, source))
    return found
