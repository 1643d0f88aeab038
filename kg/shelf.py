"""Puts documents and their findings into the catalog, by the rules of identity, and takes them out."""

from collections.abc import Callable, Collection, Iterator
from enum import StrEnum
from functools import cache

from ..documents.claim import Claim
from ..documents.document import Document, DocumentKind
from ..documents.relation import Relation
from .catalog import Catalog, pack, unpack
from .changes import Touched
from .connections import drop_reports
from .records import Findings, Stage, claim_key, relation_key
from .uris import Uris
from .usage import Uses

# In place of a stage's version, when the document's date has changed since the stage ran.
REDATED = "redated"
_VERSIONS = ", ".join(f"{stage}_version" for stage in Stage)


class Arrival(StrEnum):
    NEW = "new"
    CHANGED = "changed"
    KNOWN = "known"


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
            f"SELECT published, {_VERSIONS} FROM documents WHERE key = ?", (document.key,)
        ).fetchone()
        if row is None or (document.published and str(document.published) < (row[0] or "~")):
            return set(versions)
        return {stage for stage, done in zip(Stage, row[1:], strict=True) if versions.get(stage, done) != done}

    def outdated(
        self, versions: Callable[[DocumentKind], dict[Stage, str]], only_redated: bool, adding: Collection[Stage] = ()
    ) -> Iterator[tuple[Document, set[Stage]]]:
        """The documents on which a stage ran with another model or date.

        A stage that never ran is left alone, unless it is among `adding`.
        """
        where = f"WHERE deals_version = '{REDATED}'" if only_redated else ""
        rows, current = self._catalog.execute(f"SELECT key, kind, {_VERSIONS} FROM documents {where}"), cache(versions)
        for key, kind, *done in rows.fetchall():
            now = current(DocumentKind(kind))
            stages = {s for s, old in zip(Stage, done, strict=True) if (old or s in adding) and now.get(s, old) != old}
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
        if not is_new:
            self._follow_sources(key)
        self._store(document, key, findings, is_new)
        if earlier and key not in earlier:
            self._renewed.add(identity)
            return Arrival.CHANGED
        return Arrival.NEW if is_new else Arrival.KNOWN

    def update(self, document: Document, findings: Findings) -> None:
        """Stores the findings of a document that is on the shelf."""
        self._store(document, document.key, findings, is_new=False)

    def _store(self, document: Document, key: str, findings: Findings, is_new: bool) -> None:
        catalog, versions = self._catalog, findings.versions
        if not versions:
            return
        self.touched.documents.add(key)
        number, published, issuer, year = catalog.execute(
            "SELECT n, published, issuer, fiscal_year FROM documents WHERE key = ?", (key,)
        ).fetchone()
        before, claims, relations = Uses() if is_new else self._uses(key), (), []
        columns: dict[str, object] = {f"{stage}_version": version for stage, version in versions.items()}
        if Stage.DEALS in versions:
            columns["deals_version"] = versions[Stage.DEALS] if published == _iso(document) else REDATED
            self._drop_claims(key)
            self._add_claims(document.text, key, claims := findings.claims)
        if Stage.RELATIONS in versions:
            relations = list({relation_key(key, one): one for one in findings.relations}.values())
            self._drop_relations(number)
            self._add_relations(number, key, relations)
        if Stage.SUMMARIES in versions:
            columns["summary"] = findings.summary and pack(findings.summary)
            issuer, year = None, findings.summary and findings.summary.period and findings.summary.period.year
        # The summariser knows the company and the period best, so the other stages only fill a gap.
        columns |= {"issuer": issuer or findings.issuer, "fiscal_year": year or findings.fiscal_year}
        assignments = ", ".join(f"{column} = ?" for column in columns)
        catalog.execute(f"UPDATE documents SET {assignments} WHERE n = ?", (*columns.values(), number))
        self._count(number, before, Uses.of(key, claims, findings.issuer, relations) if is_new else self._uses(key))

    def recount(self) -> None:
        """Touches every document, for derived tables that are empty."""
        for key, number in self._catalog.execute("SELECT key, n FROM documents").fetchall():
            self._count(number, Uses(), self._uses(key))
            self.touched.claimed.add(key)
            self.touched.related.add(key)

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
        number = catalog.value("SELECT n FROM documents WHERE key = ?", key)
        if number is None:
            return
        self._count(number, self._uses(key), Uses())
        self._drop_claims(key)
        self._drop_relations(number)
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
        if key not in self.touched.documents:
            self.touched.fresh.add(key)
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
            for keys in (self.touched.documents, self.touched.claimed, self.touched.related):
                keys.add(key)

    def _add_claims(self, text: str, key: str, claims: tuple[Claim, ...]) -> None:
        self._catalog.executemany(
            "INSERT INTO claims VALUES (?, ?, ?, ?, ?, ?, NULL)",
            (
                (claim_key(key, claim.anchor), key, claim.deal_number, position, claim.evidence.of(text), pack(claim))
                for position, claim in enumerate(claims)
            ),
        )
        if claims:
            self.touched.claimed.add(key)

    def _drop_claims(self, key: str) -> None:
        self.touched.deals.update(
            filter(None, self._catalog.column("DELETE FROM claims WHERE document = ? RETURNING deal", key))
        )

    def _add_relations(self, number: int, key: str, relations: list[Relation]) -> None:
        if relations:
            self._catalog.execute("INSERT INTO relations VALUES (?, ?)", (number, pack(relations)))
            self._catalog.add_to_meta("relations", len(relations))
            self.touched.related.add(key)

    def _drop_relations(self, number: int) -> None:
        counts = self._catalog.column("DELETE FROM relations WHERE n = ? RETURNING json_array_length(record)", number)
        self._catalog.add_to_meta("relations", -sum(counts))
        drop_reports(self._catalog, self.touched, number)

    def _uses(self, key: str) -> Uses:
        catalog = self._catalog
        records = catalog.column("SELECT record FROM claims WHERE document = ? ORDER BY position", key)
        issuer = catalog.value("SELECT issuer FROM documents WHERE key = ?", key)
        return Uses.of(key, (unpack(record, Claim) for record in records), issuer, catalog.relations(key))

    def _count(self, number: int, before: Uses, after: Uses) -> None:
        if before.names:
            gone = ((use.name, number) for use in before.names)
            self._catalog.executemany("DELETE FROM mentions WHERE name = ? AND n = ?", gone)
            self.touched.uses.add(before, -1)
        if after.names:
            # A name's use as a party comes first.
            rows = ((use.name, number, use.in_deal) for use in after.names)
            self._catalog.executemany("INSERT OR IGNORE INTO mentions VALUES (?, ?, ?)", rows)
            self.touched.uses.add(after, 1)


def _iso(document: Document) -> str | None:
    return document.published.isoformat() if document.published else None
