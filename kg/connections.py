"""Keeps what holds between two entities equal to what all the stored relations between them imply."""

from collections.abc import Iterable

from ..documents.relation import Relation, Stance, Tie
from .catalog import Catalog, pack, unpack
from .changes import Changes, Touched
from .records import Connection, Ends, State
from .senses import stored_name


def ends_of(catalog: Catalog, relation: Relation, document: str) -> tuple[str, str]:
    """The keys of its subject's and its object's entities."""
    return (
        catalog.party(stored_name(relation.subject, document)).key,
        catalog.party(stored_name(relation.object, document)).key,
    )


def connection_of(subject: str, tie: Tie | None, target: str) -> Ends:
    """The same for the two ways of saying one thing."""
    if tie == Tie.SUBSIDIARY_OF:
        return target, Tie.OWNS, subject
    if (tie is None or tie.is_symmetric) and target < subject:
        subject, target = target, subject
    return subject, tie or "", target


def drop_reports(catalog: Catalog, touched: Touched, number: int) -> None:
    touched.connections.update(
        catalog.execute("DELETE FROM reports WHERE n = ? RETURNING subject, tie, object", (number,)).fetchall()
    )


def update_connections(catalog: Catalog, changes: Changes) -> None:
    touched = changes.touched
    for key, number, published, record in catalog.execute(
        "SELECT d.key, n, published, record FROM json_each(?) JOIN documents d ON d.key = value "
        "JOIN relations USING (n)",
        (pack(touched.related),),
    ):
        if key not in touched.fresh:
            drop_reports(catalog, touched, number)
        rows = []
        for position, relation in enumerate(unpack(record, list[Relation])):
            subject, target = ends_of(catalog, relation, key)
            if subject != target:  # two names of one entity say nothing of it
                touched.connections.add(ends := connection_of(subject, relation.tie, target))
                rows.append((number, position, *ends, relation.stance, published))
        catalog.executemany("INSERT INTO reports VALUES (?, ?, ?, ?, ?, ?, ?)", rows)

    ties = 0
    for ends in sorted(touched.connections):
        old, new = catalog.connection_at(ends), _settled(catalog, ends)
        if new is None:
            catalog.execute("DELETE FROM connections WHERE subject = ? AND tie = ? AND object = ?", ends)
        elif new != old:
            catalog.execute("REPLACE INTO connections VALUES (?, ?, ?, ?, ?, ?, ?, ?)", new)
        if ends[1] and new != old:
            changes.connections[ends] = old
            ties += bool(new and new.is_tie) - bool(old and old.is_tie)
    catalog.add_to_meta("ties", ties)


def _settled(catalog: Catalog, ends: Ends) -> Connection | None:
    sql = "SELECT published, stance FROM reports WHERE subject = ? AND tie = ? AND object = ? ORDER BY published"
    reports: list[tuple[str | None, str]] = catalog.execute(sql, ends).fetchall()
    if not reports:
        return None
    supporting = [day for day, stance in reports if stance in ("affirmed", "former")]
    if not ends[1] or not supporting:
        state = State.UNCONFIRMED if ends[1] else State.OPEN
        return Connection(*ends, state, len(reports), *_span(day for day, _ in reports), None)
    # An undated report may be the latest: as an ending it holds, and as an affirmation it does not undo one.
    affirmed = [day or "" for day, stance in reports if stance == Stance.AFFIRMED]
    last = affirmed[-1] if affirmed else ""
    endings = [day for day, stance in reports if stance in ("former", "denied") and (day is None or day >= last)]
    state = State.ENDED if endings else State.CURRENT
    return Connection(*ends, state, len(reports), *_span(supporting), _span(endings)[0])


def _span(days: Iterable[str | None]) -> tuple[str | None, str | None]:
    """The first and the last of sorted days."""
    known = list(filter(None, days))
    return (known[0], known[-1]) if known else (None, None)
