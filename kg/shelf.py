"""Puts documents and their findings into the catalog, by the rules of identity, and takes them out."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from ..documents.claim import Claim
from ..documents.document import Document, DocumentKind
from .catalog import Catalog, pack
from .records import Findings, Stage, claim_key
from .uris import Uris

# In place of a stage's version, when the document's date has changed since the stage ran.
REDATED = "redated"
_STORED = (Stage.DEALS, Stage.SUMMARIES)


class Arrival(StrEnum):
    NEW = "new"
    CHANGED = "changed"
    KNOWN = "known"


@dataclass(slots=True)
class Touched:
    """What has changed since the last publication."""

    documents: set[str] = field(default_factory=set[str])
    # Those that lost a claim.
    deals: set[str] = field(default_factory=set[str])
    # Those whose blocks must be fused again, though their claims stand.
    links: set[str] = field(default_factory=set[str])
    names: bool = False
    everything: bool = False


class Shelf:
    """One run's view. A text is stored once, however many sources give it; its earliest source dates it."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self.touched = Touched()
        self._renewed: set[str] = set()
        catalog.execute("CREATE TEMP TABLE seen (identity, document, PRIMARY KEY (identity, document)) WITHOUT ROWID")

    def missing_stages(self, document: Document, versions: dict[Stage, str]) -> set[Stage]:
        """The stages of `versions` that have not run on this text and date, or ran with another model."""
        row = self._catalog.execute(
            "SELECT published, deals_version, summaries_version FROM documents WHERE key = ?", (document.key,)
        ).fetchone()
        if row is None or (document.published and str(document.published) < (row[0] or "~")):
            return set(versions)
        return {stage for stage, done in zip(_STORED, row[1:], strict=True) if versions.get(stage, done) != done}

    def outdated(
        self, versions: Callable[[DocumentKind], dict[Stage, str]], only_redated: bool
    ) -> Iterator[tuple[Document, set[Stage]]]:
        """The documents on which a stage ran with another model or date. A stage that never ran is not outdated."""
        rows = self._catalog.execute(
            "SELECT key, kind, deals_version, summaries_version FROM documents WHERE NOT ? OR deals_version = ?",
            (only_redated, REDATED),
        )
        for key, kind, *done in rows.fetchall():
            current = versions(DocumentKind(kind))
            stages = {s for s, old in zip(_STORED, done, strict=True) if old and current.get(s, old) != old}
            if stages and (document := self._catalog.document(key)):
                yield document, stages

    def documents_called(self, name: str) -> list[str]:
        """By URI, URL or id. An id that several files gave to different texts is refused."""
        catalog, prefix = self._catalog, Uris(self._catalog.meta("base")).document("").value
        keys = catalog.column("SELECT key FROM documents WHERE key = ?", name.removeprefix(prefix))
        keys = keys or catalog.column("SELECT document FROM sources WHERE identity = ?", f"url {name}")
        if not keys:
            keys = catalog.column("SELECT DISTINCT document FROM sources WHERE id = ? ORDER BY 1", name)
            if len(keys) > 1:
                choices = ", ".join(prefix + key for key in keys)
                raise ValueError(f"{len(keys)} documents have the id {name!r}; name them by URI: {choices}")
        if not keys:
            raise ValueError(f"no document has the id, URL or URI {name!r}; nothing was removed")
        return keys

    def put(self, document: Document, findings: Findings) -> Arrival:
        catalog, key, identity = self._catalog, document.key, document.identity
        earlier = catalog.column(
            "SELECT document FROM sources WHERE identity = ?1 "
            "EXCEPT SELECT document FROM seen WHERE identity = ?1 AND document != ?2",
            identity,
            key,
        )
        is_first = catalog.execute("INSERT OR IGNORE INTO seen VALUES (?, ?)", (identity, key)).rowcount
        catalog.execute(
            "INSERT INTO sources VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE SET id = ?3, published = ?5 "
            "WHERE (ifnull(?5, '~'), ?3) < (ifnull(published, '~'), id) OR (?6 AND ?5 != published)",
            (identity, key, document.id, document.url, _iso(document), is_first),
        )
        is_new = self._add_text(document, key)
        self._follow_sources(key)
        self.update(document, findings)
        if earlier and key not in earlier:
            self._renewed.add(identity)
            return Arrival.CHANGED
        return Arrival.NEW if is_new else Arrival.KNOWN

    def update(self, document: Document, findings: Findings) -> None:
        """Stores the findings of a document that is on the shelf."""
        if not findings.versions:
            return
        catalog, key = self._catalog, document.key
        self.touched.documents.add(key)
        catalog.execute(
            "UPDATE documents SET issuer = ?, fiscal_year = ? WHERE key = ?",
            (findings.issuer, findings.fiscal_year, key),
        )
        if Stage.DEALS in findings.versions:
            self._drop_claims(key)
            self._add_claims(document.text, key, findings.claims)
            catalog.execute(
                "UPDATE documents SET deals_version = iif(published IS ?, ?, ?) WHERE key = ?",
                (_iso(document), findings.versions[Stage.DEALS], REDATED, key),
            )
        if Stage.SUMMARIES in findings.versions:
            catalog.execute(
                "UPDATE documents SET summary = ?, summaries_version = ? WHERE key = ?",
                (findings.summary and pack(findings.summary), findings.versions[Stage.SUMMARIES], key),
            )
        if findings.issuer:
            catalog.execute("INSERT OR IGNORE INTO mentions VALUES (?, ?, NULL)", (key, findings.issuer))

    def retire_replaced(self) -> None:
        """Drops the texts that this run has replaced. Texts of one identity within the run are all kept."""
        for identity in sorted(self._renewed):
            for key in self._catalog.column(
                "DELETE FROM sources WHERE identity = ?1 "
                "AND document NOT IN (SELECT document FROM seen WHERE identity = ?1) RETURNING document",
                identity,
            ):
                self._follow_sources(key)
        self._renewed.clear()

    def drop(self, key: str) -> None:
        catalog = self._catalog
        self.touched.documents.add(key)
        self._drop_claims(key)
        number = catalog.value("SELECT n FROM documents WHERE key = ?", key)
        for table in ("documents", "texts", "document_search"):
            catalog.execute(f"DELETE FROM {table} WHERE rowid = ?", (number,))
        catalog.execute("DELETE FROM sources WHERE document = ?", (key,))

    def _add_text(self, document: Document, key: str) -> bool:
        added = self._catalog.execute(
            "INSERT OR IGNORE INTO documents (key, id, title, published, url, kind, length, page_starts) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (key, document.id, document.title, _iso(document), document.url, document.kind, len(document.text),
             pack(document.page_starts)),
        )  # fmt: skip
        if not added.rowcount:
            return False
        self._catalog.execute("INSERT INTO texts VALUES (?, ?)", (added.lastrowid, document.text))
        self._catalog.execute(
            "INSERT INTO document_search (rowid, title) VALUES (?, ?)", (added.lastrowid, document.title)
        )
        self.touched.documents.add(key)
        return True

    def _follow_sources(self, key: str) -> None:
        leading = self._catalog.execute(
            "SELECT id, url, published FROM sources WHERE document = ? "
            "ORDER BY published NULLS LAST, url NULLS LAST, identity LIKE 'text %', id LIMIT 1",
            (key,),
        ).fetchone()
        if leading is None:
            self.drop(key)
        elif self._catalog.execute(
            "UPDATE documents SET id = ?1, url = ?2, published = ?3, "
            "deals_version = iif(published IS ?3 OR deals_version IS NULL, deals_version, ?4) "
            "WHERE key = ?5 AND NOT (id IS ?1 AND url IS ?2 AND published IS ?3)",
            (*leading, REDATED, key),
        ).rowcount:
            self.touched.documents.add(key)

    def _add_claims(self, text: str, key: str, claims: tuple[Claim, ...]) -> None:
        self._catalog.executemany(
            "INSERT INTO claims VALUES (?, ?, ?, ?, ?, ?, NULL)",
            (
                (claim_key(key, claim.anchor), key, claim.deal_number, position, claim.evidence.of(text), pack(claim))
                for position, claim in enumerate(claims)
            ),
        )
        parties = [party for claim in claims for party in claim.parties]
        self._catalog.executemany(
            "INSERT OR IGNORE INTO mentions VALUES (?, ?, ?)", ((key, party.name, party.ticker) for party in parties)
        )
        self._catalog.executemany(
            "INSERT OR IGNORE INTO aliases VALUES (?, ?, ?)",
            ((key, party.name, alias) for party in parties for alias in party.aliases),
        )

    def _drop_claims(self, key: str) -> None:
        self.touched.deals.update(
            filter(None, self._catalog.column("DELETE FROM claims WHERE document = ? RETURNING deal", key))
        )
        for table in ("mentions", "aliases"):
            self._catalog.execute(f"DELETE FROM {table} WHERE document = ?", (key,))


def _iso(document: Document) -> str | None:
    return document.published.isoformat() if document.published else None
