"""Finds entities by the beginnings of their names' words, and documents by those of their titles'."""

import re
from typing import NamedTuple

from ..documents.relation import EntityType
from .browse_entity import SOURCE_COLUMNS, Source
from .catalog import Catalog
from .senses import slug_of

_MATCHING = "document_search WHERE document_search MATCH ?"


class Match(NamedTuple):
    key: str
    label: str
    deals: int
    type: EntityType | None = None


def _expression(text: str) -> str:
    """Only words reach FTS5, each quoted, so that nothing typed is read as its syntax."""
    return " ".join(f'"{word}"*' for word in re.findall(r"[^\W_]+", text)) or '""'


def count_entities(catalog: Catalog, text: str) -> int:
    return catalog.value("SELECT count(*) FROM entity_search WHERE entity_search MATCH ?", _expression(text))


def find_entities(catalog: Catalog, text: str, limit: int, offset: int = 0) -> list[Match]:
    """Organisations, people and places: the one with this very name first, then those that most documents name."""
    slug = slug_of(text)
    rows = catalog.execute(
        "SELECT r.n FROM entity_search CROSS JOIN entity_ranks r "
        "ON r.n = entity_search.rowid WHERE entity_search MATCH ? "
        "ORDER BY r.n IN (SELECT n FROM names JOIN entities ON key = entity WHERE slug IN (?, ?, ?)) DESC, "
        "mentions DESC, r.n LIMIT ? OFFSET ?",
        (_expression(text), slug, f"{slug}_{EntityType.PERSON}", f"{slug}_{EntityType.PLACE}", limit, offset),
    )
    return [_match(catalog, catalog.value("SELECT key FROM entities WHERE n = ?", n)) for (n,) in rows.fetchall()]


def busiest_entities(catalog: Catalog, limit: int) -> list[Match]:
    keys = catalog.column("SELECT entity FROM deal_parties GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT ?", limit)
    return [_match(catalog, key) for key in keys]


def _match(catalog: Catalog, key: str) -> Match:
    entity = catalog.entity(key)
    assert entity
    shown = "SELECT count(*) FROM deal_parties CROSS JOIN deals ON key = deal WHERE entity = ? AND +shown = 1"
    return Match(key, entity.label, catalog.value(shown, key), entity.type)


def _titled(text: str, kind: str | None) -> tuple[str, list[str]]:
    """The plus has SQLite go back through an index of all documents, which is quicker than sorting many matches."""
    tests = {f"+n IN (SELECT rowid FROM {_MATCHING})": text and _expression(text), "kind = ?": kind}
    used = {test: value for test, value in tests.items() if value}
    return " AND ".join(used) or "1", list(used.values())


def count_documents(catalog: Catalog, text: str, kind: str | None = None) -> int:
    if text and not kind:
        return catalog.value(f"SELECT count(*) FROM {_MATCHING}", _expression(text))
    where, arguments = _titled(text, kind)
    return catalog.value(f"SELECT count(*) FROM documents WHERE {where}", *arguments)


def find_documents(catalog: Catalog, text: str, kind: str | None, limit: int, offset: int = 0) -> list[Source]:
    """The latest first. Without `text`, every document matches."""
    where, arguments = _titled(text, kind)
    rows = catalog.execute(
        f"SELECT {SOURCE_COLUMNS} FROM documents d WHERE {where} ORDER BY published DESC, n DESC LIMIT ? OFFSET ?",
        [*arguments, limit, offset],
    )
    return [Source(*row) for row in rows]
