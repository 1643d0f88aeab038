"""The home page and search."""

from collections import Counter

from flask import Response, jsonify, render_template, request
from werkzeug.exceptions import BadRequest

from ...kg import browse, browse_search
from ...kg.listing import DealFilter, find_deals
from ..context import snapshot
from .charts import year_chart
from .links import page_of
from .paging import Paging

LONGEST_NAME = 300


def typed(parameter: str) -> str:
    text = request.args.get(parameter, "").strip()
    if len(text) > LONGEST_NAME:
        raise BadRequest(f"The parameter “{parameter}” may have at most {LONGEST_NAME} characters.")
    return text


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
        entities=browse_search.find_entities(catalog, text, entities.size, entities.offset),
        document_paging=documents,
        documents=browse_search.find_documents(catalog, text, None, documents.size, documents.offset) if text else [],
    )


def suggestions() -> Response:
    matches = browse_search.find_entities(snapshot().catalog, typed("q"), 8)
    return jsonify([{"label": one.label, "deals": one.deals, "url": page_of("entity", one.key)} for one in matches])
