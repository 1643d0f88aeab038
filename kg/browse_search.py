"""Finds entities by the beginnings of their names' words, and documents by those of their titles'."""

import re
from typing import NamedTuple

from .browse_entity import SOURCE_COLUMNS, Source
from .catalog import Catalog
from .identity import slug_of


class Match(NamedTuple):
    key: str
    label: str
    deals: int


def _expression(text: str) -> str:
    """Only words reach FTS5, each quoted, so that nothing typed is read as its syntax."""
    return " ".join(f'"{word}"*' for word in re.findall(r"[^\W_]+", text)) or '""'


def count_entities(catalog: Catalog, text: str) -> int:
    return catalog.value("SELECT count(*) FROM entity_search WHERE entity_search MATCH ?", _expression(text))


def find_entities(catalog: Catalog, text: str, limit: int, offset: int = 0) -> list[Match]:
    """The entity with this very name first; then those that are party to most."""
    rows = catalog.execute(
        "SELECT key, label FROM entity_search JOIN entities ON n = entity_search.rowid WHERE entity_search MATCH ? "
        "ORDER BY key IS (SELECT entity FROM names WHERE slug = ?) DESC, "
        "(SELECT count(*) FROM deal_parties WHERE entity = key) DESC, key LIMIT ? OFFSET ?",
        (_expression(text), slug_of(text), limit, offset),
    )
    return _matches(catalog, rows.fetchall())


def busiest_entities(catalog: Catalog, limit: int) -> list[Match]:
    rows = catalog.execute(
        "SELECT key, label FROM (SELECT entity FROM deal_parties GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT ?) "
        "CROSS JOIN entities ON key = entity",
        (limit,),
    )
    return _matches(catalog, rows.fetchall())


def _matches(catalog: Catalog, rows: list[tuple[str, str]]) -> list[Match]:
    shown = "SELECT count(*) FROM deal_parties CROSS JOIN deals ON key = deal WHERE entity = ? AND +shown = 1"
    return [Match(key, label, catalog.value(shown, key)) for key, label in rows]


def _titled(text: str, kind: str | None) -> tuple[str, list[str]]:
    tests = {"n IN (SELECT rowid FROM document_search WHERE document_search MATCH ?)": text and _expression(text)}
    used = {test: value for test, value in (tests | {"kind = ?": kind}).items() if value}
    return " AND ".join(used) or "1", list(used.values())


def count_documents(catalog: Catalog, text: str, kind: str | None = None) -> int:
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
