"""An entity's page, and its candidates by counterpart."""

import re
from collections import Counter
from dataclasses import asdict
from itertools import groupby

from flask import render_template

from ...documents.relation import EntityType
from ...kg import browse, browse_connections, browse_entity, browse_relations
from ...kg.browse_search import Match, busiest_entities, find_entities
from ...kg.catalog import Catalog
from ...kg.listing import DealFilter, entities_called, find_deals
from ...kg.records import Entity
from ..context import settings, snapshot
from .charts import network, year_chart
from .figures import grid, issued_by, stated_in
from .filters import DealForm
from .links import require, typed
from .paging import Paging
from .relations import first_under

_NEIGHBOURS = 12
# About as many as the relations panel shows, over all its headings.
_CONNECTIONS = 20
CANDIDATES_A_DEAL = 10


def entity(key: str) -> str:
    require("entity", key)
    catalog = browse_connections.remembering(snapshot().catalog)
    record = catalog.entity(key)
    assert record
    parts = browse_entity.parts_of(catalog, key)
    ledger, by_year = browse_entity.ledgers(parts)
    counterparts = [counterpart for counterpart in browse_entity.counterparts(catalog, key) if counterpart.key]
    neighbours = counterparts[:_NEIGHBOURS]
    source_paging = Paging.asked(browse_entity.count_sources(catalog, key), 10, "documents")
    issued = issued_by(catalog, key)
    summary_paging, stated = Paging.asked(len(issued), 4, "summaries"), stated_in(issued)
    headings = browse_relations.headings(catalog, key)
    a_heading = max(_CONNECTIONS // max(len(headings), 2), 3)
    return render_template(
        "entity.html",
        entity=record,
        uri=snapshot().uris.entity(key).value,
        roles=Counter(part.role for part in parts),
        ledger=ledger,
        undated=by_year.get(None),
        chart=year_chart(
            {year: asdict(sums) for year, sums in by_year.items() if year},
            [["paid", "paid_shared"], ["received", "received_shared"]],
        ),
        deals=list(find_deals(catalog, DealFilter(party=key), "-amount", 6)),
        counterparts=counterparts,
        counterpart_paging=Paging.asked(len(counterparts), _NEIGHBOURS, "counterparts"),
        network=network(neighbours, browse_entity.ties_among(catalog, [neighbour.key for neighbour in neighbours])),
        groups=[first_under(catalog, key, heading, a_heading) for heading in headings],
        sources=browse_entity.sources_naming(catalog, key, source_paging.size, source_paging.offset),
        source_paging=source_paging,
        stated=stated,
        grid=grid(stated),
        summaries=summary_paging.of(issued),
        summary_paging=summary_paging,
        decisions=browse.decisions_on(catalog, names=browse_entity.names_of(catalog, key)),
        separable=browse_entity.separable_names(catalog, key),
        lookalikes=_lookalikes(catalog, record) if settings().curate else [],
    )


def _lookalikes(catalog: Catalog, entity: Entity) -> list[Match]:
    """Those of no other type that share its first word, or a person's last."""
    words = entity.key.removeprefix("the-").partition("_")[0].split("-")
    word = words[-1 if entity.type == EntityType.PERSON else 0]
    matches = [match for match in find_entities(catalog, word, 20) if len({match.type, entity.type} - {None}) < 2]
    return [match for match in matches if match.key != entity.key and word in re.split("[-_]", match.key)][:6]


def candidates() -> str:
    """For one company and kind: each counterpart, its deals, and each deal's quintuples."""
    catalog, wanted = snapshot().catalog, DealForm.submitted().checked().wanted
    found = entities_called(catalog, wanted.party) if wanted.party else []
    company = found[0] if len(found) == 1 else None
    counterparts = browse_entity.counterparts(catalog, company.key, wanted.kind, settings().curate) if company else []
    only = typed("counterpart")
    pairs = [(other, key) for other in counterparts if only in ("", other.key) for key in other.deals]
    paging = Paging.asked(len(pairs), 10)
    sections = []
    for counterpart, own in groupby(paging.of(pairs), key=lambda pair: pair[0]):
        deals = filter(None, (catalog.deal(key) for _, key in own))
        sections.append((counterpart, [(d, browse.candidates(catalog, d.claims[:CANDIDATES_A_DEAL])) for d in deals]))
    return render_template(
        "candidates.html",
        wanted=wanted,
        company=company,
        alike=[] if company else found or _suggested(catalog, wanted.party),
        counterparts=sum(bool(counterpart.key) for counterpart in counterparts),
        sections=sections,
        paging=paging,
    )


def _suggested(catalog: Catalog, party: str | None) -> list[Match]:
    return find_entities(catalog, party, 8) if party else busiest_entities(catalog, 5)
