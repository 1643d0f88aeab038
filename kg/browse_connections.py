"""How connections stand: their counts by state, and the reports that decide it."""

from collections import Counter
from copy import copy
from functools import cache

from ..documents.relation import EntityType, Stance, Tie
from .browse_relations import Heading, Related, Reported, relations_in
from .catalog import Catalog
from .connections import connection_of
from .records import Connection, Ends, State

_DECIDING = {State.CURRENT: (Stance.AFFIRMED, Stance.AFFIRMED), State.ENDED: (Stance.FORMER, Stance.DENIED)}


def remembering(catalog: Catalog) -> Catalog:
    """For one page. An annual report may be behind every heading, and its relations are then decoded once."""
    view = copy(catalog)
    view.relations = cache(catalog.relations)
    return view


def states_under(catalog: Catalog, entity: str, heading: Heading) -> Counter[State]:
    if heading.tie is None:
        return Counter({State.OPEN: heading.count})
    counts = Counter[State]()
    for side in heading.sides:
        # Sums, as grouping would sort.
        row = catalog.execute(
            f"SELECT total(state = {State.ENDED:d}), total(state = {State.UNCONFIRMED:d}) FROM connections "
            f"WHERE {side} = ? AND tie = ?",
            (entity, heading.tie),
        ).fetchone()
        counts.update({State.ENDED: int(row[0]), State.UNCONFIRMED: int(row[1])})
    return Counter({State.CURRENT: heading.count - counts.total()}) + counts


def count_connections(catalog: Catalog, entity: str) -> int:
    sql = "SELECT count(*) FROM connections WHERE {} = ?"
    return sum(catalog.value(sql.format(side), entity) for side in ("subject", "object"))


def stances_of(catalog: Catalog, ends: Ends) -> Counter[Stance]:
    sums = ", ".join(f"count(*) FILTER (WHERE stance = '{stance}')" for stance in Stance)
    row = catalog.execute(f"SELECT {sums} FROM reports WHERE subject = ? AND tie = ? AND object = ?", ends).fetchone()
    return +Counter(dict(zip(Stance, row, strict=True)))


def deciding_report(catalog: Catalog, related: Related) -> Reported:
    """The latest that bears out the state. A rumour that follows an affirmation is no evidence of the tie."""
    stances = _DECIDING.get(related.state)
    if stances is None or related.latest.relation.stance in stances:
        return related.latest
    document, position = catalog.execute(
        "SELECT (SELECT key FROM documents d WHERE d.n = r.n), position FROM reports r "
        "WHERE subject = ? AND tie = ? AND object = ? AND stance IN (?, ?) ORDER BY published DESC LIMIT 1",
        (*related.connection.ends, *stances),
    ).fetchone()
    return relations_in(catalog, document, 1, position)[0]


def connections_between(catalog: Catalog, one: str, other: str) -> list[Connection]:
    possible = (connection_of(a, tie, b) for tie in (*Tie, None) for a, b in ((one, other), (other, one)))
    return [found for ends in dict.fromkeys(possible) if (found := catalog.connection_at(ends))]


def count_by_type(catalog: Catalog) -> dict[EntityType | None, int]:
    counts = dict(catalog.execute("SELECT type, count(*) FROM entity_ranks GROUP BY type"))
    return {kind: counts[kind] for kind in (*EntityType, None) if kind in counts}


def most_named(catalog: Catalog, kind: EntityType | None, limit: int, offset: int) -> list[str]:
    """The keys of one type's entities, or of all. Those that most documents name come first."""
    return catalog.column(
        "SELECT key FROM (SELECT n, mentions FROM entity_ranks WHERE ?1 IS NULL OR type = ?1 "
        "ORDER BY mentions DESC, n LIMIT ?2 OFFSET ?3) CROSS JOIN entities USING (n) ORDER BY mentions DESC, n",
        kind,
        limit,
        offset,
    )
