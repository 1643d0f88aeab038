"""The SQLite file beside the graph: documents' texts, the records that the graph is written from, and search.

Its `meta` table names the current snapshot of the graph, so one commit publishes both.
"""

import sqlite3
from collections.abc import Iterator
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from ..documents.claim import Claim
from ..documents.document import Document, DocumentKind
from ..documents.summary import Summary
from .records import Deal, DealParty, Decision, Entity, Testimony

FORMAT = 1
Record = TypeVar("Record")

_SCHEMA = """
CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- What was read.
CREATE TABLE documents (
    n INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, id TEXT NOT NULL, title TEXT, published TEXT, url TEXT,
    kind TEXT NOT NULL, length INTEGER NOT NULL, page_starts TEXT NOT NULL,
    issuer TEXT, fiscal_year INTEGER, summary TEXT, deals_version TEXT, summaries_version TEXT);
CREATE INDEX documents_by_published ON documents (published);
CREATE TABLE texts (n INTEGER PRIMARY KEY, text TEXT NOT NULL);
CREATE TABLE sources (
    identity TEXT, document TEXT, id TEXT NOT NULL, url TEXT, published TEXT,
    PRIMARY KEY (identity, document)) WITHOUT ROWID;
CREATE INDEX sources_by_document ON sources (document);
CREATE TABLE claims (
    key TEXT NOT NULL UNIQUE, document TEXT NOT NULL, story INTEGER NOT NULL, position INTEGER NOT NULL,
    sentence TEXT NOT NULL, record TEXT NOT NULL, deal TEXT);
CREATE INDEX claims_by_document ON claims (document, story);
CREATE TABLE mentions (document TEXT, name TEXT, ticker TEXT, PRIMARY KEY (document, name)) WITHOUT ROWID;
CREATE INDEX mentions_by_name ON mentions (name, ticker);
CREATE TABLE aliases (document TEXT, name TEXT, alias TEXT, PRIMARY KEY (document, name, alias)) WITHOUT ROWID;

-- What users gave.
CREATE TABLE listed (n INTEGER PRIMARY KEY, list TEXT NOT NULL, record TEXT NOT NULL);
CREATE TABLE listed_names (handle TEXT, listed INTEGER, PRIMARY KEY (handle, listed)) WITHOUT ROWID;
CREATE TABLE decisions (key TEXT PRIMARY KEY, record TEXT NOT NULL) WITHOUT ROWID;

-- What is derived.
CREATE TABLE names (name TEXT PRIMARY KEY, slug TEXT NOT NULL, entity TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX names_by_slug ON names (slug);
CREATE INDEX names_by_entity ON names (entity);
CREATE TABLE entities (n INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, label TEXT NOT NULL, record TEXT NOT NULL);
CREATE TABLE links (link TEXT, document TEXT, story INTEGER, PRIMARY KEY (link, document, story)) WITHOUT ROWID;
CREATE INDEX links_by_story ON links (document, story);
CREATE TABLE deals (
    key TEXT NOT NULL UNIQUE, shown INTEGER NOT NULL, kind TEXT NOT NULL, status TEXT NOT NULL, date TEXT,
    year INTEGER, dollars REAL, confidence REAL NOT NULL, claims INTEGER NOT NULL, record TEXT NOT NULL);
CREATE INDEX deals_by_dollars ON deals (shown, dollars, key, kind, status, year, confidence);
CREATE INDEX deals_by_date ON deals (shown, date, key);
-- `sole` is 0 where others hold the same role, so that the amount is not this party's alone.
CREATE TABLE deal_parties (
    entity TEXT, deal TEXT, role TEXT, sole INTEGER NOT NULL, PRIMARY KEY (entity, deal)) WITHOUT ROWID;
CREATE INDEX deal_parties_by_deal ON deal_parties (deal);

-- Rows share their `n` with the document or the entity.
CREATE VIRTUAL TABLE document_search USING fts5 (title, tokenize = 'unicode61 remove_diacritics 2');
CREATE VIRTUAL TABLE entity_search USING fts5 (names, tokenize = 'unicode61 remove_diacritics 2', prefix = '2 3');
"""


def pack(record: object) -> str:
    return msgspec.json.encode(record).decode()


def unpack(text: str, kind: type[Record]) -> Record:
    return _decoder(kind).decode(text)


@cache
def _decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind)


class Catalog:
    """One connection, for one thread at a time. Transactions are begun by hand."""

    def __init__(self, path: Path) -> None:
        self.connection = sqlite3.connect(path, isolation_level=None, timeout=60)
        self.execute, self.executemany = self.connection.execute, self.connection.executemany

    def create(self) -> None:
        """Leaves a transaction open, so that a store without its first snapshot never exists."""
        self.execute("PRAGMA journal_mode = WAL")
        self.connection.executescript(f"BEGIN; {_SCHEMA} PRAGMA user_version = {FORMAT};")

    @property
    def format(self) -> int:
        return self.value("PRAGMA user_version")

    def value(self, sql: str, *arguments: object) -> Any:
        """The first column of the first row, or None."""
        row = self.execute(sql, arguments).fetchone()
        return row and row[0]

    def column(self, sql: str, *arguments: object) -> list[Any]:
        return [row[0] for row in self.execute(sql, arguments)]

    def meta(self, name: str) -> str:
        return self.value("SELECT value FROM meta WHERE name = ?", name) or ""

    def set_meta(self, name: str, value: str) -> None:
        self.execute("REPLACE INTO meta VALUES (?, ?)", (name, value))

    def document(self, key: str) -> Document | None:
        row = self.execute(
            "SELECT id, text, title, published, url, kind, page_starts "
            "FROM documents JOIN texts USING (n) WHERE key = ?",
            (key,),
        ).fetchone()
        if row is None:
            return None
        name, text, title, published, url, kind, pages = row
        return Document(
            name, text, title, _day(published), url, DocumentKind(kind), None, unpack(pages, tuple[int, ...])
        )

    def summary(self, document: str) -> Summary | None:
        record = self.value("SELECT summary FROM documents WHERE key = ?", document)
        return unpack(record, Summary) if record else None

    def entity(self, key: str) -> Entity | None:
        record = self.value("SELECT record FROM entities WHERE key = ?", key)
        return unpack(record, Entity) if record else None

    def deal(self, key: str) -> Deal | None:
        record = self.value("SELECT record FROM deals WHERE key = ?", key)
        return unpack(record, Deal) if record else None

    def decisions(self) -> list[Decision]:
        """The oldest first."""
        found = (unpack(record, Decision) for record in self.column("SELECT record FROM decisions"))
        return sorted(found, key=lambda decision: (decision.made_at, decision.key))

    def testimony(self, claim: str) -> Testimony | None:
        return next(self._testimonies("c.key = ?", claim), None)

    def testimonies(self, document: str, story: int | None = None) -> list[Testimony]:
        """In the extractor's order, in which a story's first claim speaks for it."""
        return list(self._testimonies("c.document = ?1 AND (?2 IS NULL OR story = ?2)", document, story))

    def _testimonies(self, condition: str, *arguments: object) -> Iterator[Testimony]:
        rows = self.execute(
            "SELECT c.key, c.document, d.published, ifnull(d.title, ''), d.length, c.sentence, c.record "
            f"FROM claims c JOIN documents d ON d.key = c.document WHERE {condition} ORDER BY position",
            arguments,
        )
        for key, document, published, title, length, sentence, record in rows.fetchall():
            claim = unpack(record, Claim)
            parties: dict[str, DealParty] = {}
            listed = set[str]()
            for party in claim.parties:
                entity = self.entity_named(party.name)
                # Two names that prove to be one entity keep the first role: nobody buys from itself.
                parties.setdefault(entity.key, DealParty(party.role, entity.key, entity.label))
                listed.update([entity.key] if entity.listed else [])
            yield Testimony(
                key,
                document,
                _day(published),
                title,
                length,
                sentence,
                claim,
                tuple(parties.values()),
                frozenset(listed),
            )

    def entity_named(self, name: str) -> Entity:
        """The entity of a name that a stored document gives to a party."""
        return unpack(self.value("SELECT record FROM names JOIN entities ON key = entity WHERE name = ?", name), Entity)


def _day(text: str | None) -> date | None:
    return date.fromisoformat(text) if text else None
