"""The SQLite file beside the graph: documents' texts, the records that the graph is written from, and search.

Its `meta` table names the current snapshot of the graph, so one commit publishes both.
"""

import re
import sqlite3
from collections.abc import Collection, Iterator
from datetime import date
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from ..documents.claim import Claim
from ..documents.document import Document, DocumentKind
from ..documents.relation import Relation
from ..documents.summary import Summary
from . import schema
from .records import Connection, Deal, DealParty, Decision, Ends, Entity, Testimony

Record = TypeVar("Record")


def pack(record: object) -> str:
    import msgspec  # a query reads no record

    return msgspec.json.encode(record).decode()


def unpack(text: str, kind: type[Record]) -> Record:
    return _decoder(kind).decode(text)


@cache
def _decoder(kind: Any) -> Any:
    import msgspec

    return msgspec.json.Decoder(kind)


class Bearer(NamedTuple):
    """As much of a name's entity as its claims and relations depend on."""

    key: str
    label: str
    listed: bool


class Catalog:
    """One connection, for one thread at a time. Transactions are begun by hand."""

    def __init__(self, path: Path, frozen: bool = False) -> None:
        """A `frozen` catalog is read without locks, which a read-only folder has no room for."""
        address = f"{path.absolute().as_uri()}?immutable=1" if frozen else path
        self.connection = sqlite3.connect(address, isolation_level=None, timeout=60, uri=frozen)
        self.execute, self.executemany = self.connection.execute, self.connection.executemany
        self.party = lru_cache(maxsize=1 << 18)(self._bearer)

    def create(self) -> None:
        """Leaves a transaction open, so that a store without its first snapshot never exists."""
        self.execute("PRAGMA journal_mode = WAL")
        self.execute("BEGIN")
        self.run(f"{schema.SOURCES} PRAGMA user_version = {schema.FORMAT}")

    def upgrade(self) -> None:
        if self.format == 1:
            self.run(f"{schema.UPGRADE_FROM_1} PRAGMA user_version = {schema.FORMAT}")

    def clear_derived(self) -> None:
        for table in re.findall(r"TABLE (\w+)", schema.DERIVED):
            self.execute(f"DROP TABLE IF EXISTS {table}")
        self.run(schema.DERIVED)
        self.execute("UPDATE claims SET deal = NULL")
        self.set_meta("ties", "0")

    def run(self, script: str) -> None:
        """Within the open transaction, which `executescript` would commit."""
        for statement in script.split(";"):
            self.execute(statement)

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

    def add_to_meta(self, name: str, change: int) -> None:
        """For the totals that would be slow to count."""
        if change:
            self.set_meta(name, str(int(self.meta(name) or 0) + change))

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

    def relations(self, document: str) -> list[Relation]:
        record = self.value("SELECT record FROM documents JOIN relations USING (n) WHERE key = ?", document)
        return unpack(record, list[Relation]) if record else []

    def entity(self, key: str) -> Entity | None:
        record = self.value("SELECT record FROM entities WHERE key = ?", key)
        return unpack(record, Entity) if record else None

    def deal(self, key: str) -> Deal | None:
        record = self.value("SELECT record FROM deals WHERE key = ?", key)
        return unpack(record, Deal) if record else None

    def connection_at(self, ends: Ends) -> Connection | None:
        row = self.execute("SELECT * FROM connections WHERE subject = ? AND tie = ? AND object = ?", ends).fetchone()
        return row and Connection(*row)

    def decisions(self) -> list[Decision]:
        """The oldest first."""
        found = (unpack(record, Decision) for record in self.column("SELECT record FROM decisions"))
        return sorted(found, key=lambda decision: (decision.made_at, decision.key))

    def testimony(self, claim: str) -> Testimony | None:
        return next(self._testimonies("claims c", "c.key = ?", claim), None)

    def testimonies(self, document: str) -> list[Testimony]:
        """In the extractor's order, in which a story's first claim speaks for it."""
        return list(self._testimonies("claims c", "c.document = ? ORDER BY position", document))

    def stories(self, column: Literal["key", "document"], values: Collection[str]) -> list[list[Testimony]]:
        """The claims that have these keys or documents. A story is one document's claims about one deal."""
        chosen = f"json_each(?) CROSS JOIN claims c ON c.{column} = value"
        claims = self._testimonies(chosen, "1 ORDER BY c.document, story, position", pack(values))
        return [list(story) for _, story in groupby(claims, lambda one: (one.document, one.claim.deal_number))]

    def _testimonies(self, claims: str, clauses: str, *arguments: object) -> Iterator[Testimony]:
        rows = self.execute(
            "SELECT c.key, c.document, d.published, ifnull(d.title, ''), d.length, c.sentence, c.record "
            f"FROM {claims} CROSS JOIN documents d ON d.key = c.document WHERE {clauses}",
            arguments,
        )
        for key, document, published, title, length, sentence, record in rows.fetchall():
            claim = unpack(record, Claim)
            parties: dict[str, DealParty] = {}
            listed = frozenset[str]()
            for party in claim.parties:
                entity = self.party(party.name)
                # Two names that prove to be one entity keep the first role: nobody buys from itself.
                parties.setdefault(entity.key, DealParty(party.role, entity.key, entity.label))
                if entity.listed:
                    listed |= {entity.key}
            yield Testimony(
                key, document, _day(published), title, length, sentence, claim, tuple(parties.values()), listed
            )

    def entity_named(self, name: str) -> Entity:
        """The entity of a name that a stored document uses."""
        return unpack(self.value("SELECT record FROM names JOIN entities ON key = entity WHERE name = ?", name), Entity)

    def _bearer(self, name: str) -> Bearer:
        entity = self.entity_named(name)
        return Bearer(entity.key, entity.label, entity.listed)

    def forget_names(self) -> None:
        """`party` remembers its answers until this is called."""
        self.party.cache_clear()


def _day(text: str | None) -> date | None:
    return date.fromisoformat(text) if text else None
