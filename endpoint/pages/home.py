"""The home page, search, and the list of entities."""

from collections import Counter

from flask import Response, jsonify, render_template
from werkzeug.exceptions import BadRequest

from ...documents.relation import EntityType
from ...kg import browse, browse_connections, browse_search
from ...kg.browse_search import Match
from ...kg.listing import DealFilter, count_deals, find_deals
from ..context import snapshot
from .charts import year_chart
from .links import page_of, typed
from .paging import Paging
from .wording import count


def home() -> str:
    catalog = snapshot().catalog
    deals, dollars = Counter[str](), Counter[str]()
    by_year: dict[int, dict[str, float]] = {}
    undated = 0.0
    for volume in browse.volumes(catalog):
        deals[volume.kind] += volume.deals
        dollars[volume.kind] += round(volume.dollars)
        if volume.year is None:
            undated += volume.dollars
        else:
            by_year.setdefault(volume.year, {"volume": 0})["volume"] += volume.dollars
    return render_template(
        "home.html",
        holdings=browse.holdings(catalog),
        types=browse_connections.count_by_type(catalog),
        relations=browse.count_relations(catalog),
        ties=browse.count_ties(catalog),
        deals=deals,
        dollars=dollars,
        undated=undated,
        chart=year_chart(by_year, [["volume"]]),
        largest=browse.largest_deals(catalog, 8),
        latest=list(find_deals(catalog, DealFilter(), "-date", 8)),
    )


def search() -> str:
    catalog, text = snapshot().catalog, typed("q")
    entities = Paging.asked(browse_search.count_entities(catalog, text), 20, "entities")
    documents = Paging.asked(browse_search.count_documents(catalog, text) if text else 0, 20, "documents")
    return render_template(
        "search.html",
        text=text,
        entity_paging=entities,
        entities=_noted(browse_search.find_entities(catalog, text, entities.size, entities.offset)),
        document_paging=documents,
        documents=browse_search.find_documents(catalog, text, None, documents.size, documents.offset) if text else [],
    )


def suggestions() -> Response:
    matches = browse_search.find_entities(snapshot().catalog, typed("q"), 8)
    return jsonify(
        [
            {"label": one.label, "type": one.type, "deals": one.deals, "note": note, "url": page_of("entity", one.key)}
            for one, note in _noted(matches)
        ]
    )


def entities() -> str:
    catalog, asked = snapshot().catalog, typed("type")
    if asked and asked not in list(EntityType):
        raise BadRequest(f"An entity's type is one of {', '.join(EntityType)}.")
    kind, types = EntityType(asked) if asked else None, browse_connections.count_by_type(catalog)
    paging = Paging.asked(types.get(kind, 0) if kind else sum(types.values()), 50)
    found = filter(None, map(catalog.entity, browse_connections.most_named(catalog, kind, paging.size, paging.offset)))
    matches = [Match(one.key, one.label, count_deals(catalog, DealFilter(party=one.key)), one.type) for one in found]
    return render_template("entities.html", kind=kind, types=types, paging=paging, entities=_noted(matches))


def _noted(matches: list[Match]) -> list[tuple[Match, str]]:
    """Each with what the store has on it."""

    def note(match: Match) -> str:
        counts = {
            "deal": match.deals,
            "connection": browse_connections.count_connections(snapshot().catalog, match.key),
        }
        return ", ".join(count(number, noun) for noun, number in counts.items() if number)

    return [(match, note(match)) for match in matches]
