"""The pages for people: rendered on the server, from the catalog of the request's snapshot."""

from flask import Blueprint, Flask
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException

from ...documents.claim import Kind, Status
from ..context import settings
from . import (
    curation,
    deals,
    documents,
    entities,
    errors,
    figures,
    home,
    links,
    marking,
    ontology,
    query,
    relations,
    wording,
)

_VIEWS = {
    "/": home.home,
    "/search": home.search,
    "/suggestions": home.suggestions,
    "/deals": deals.deals,
    "/deals.csv": deals.deals_csv,
    "/candidates": entities.candidates,
    "/entities": home.entities,
    "/documents": documents.documents,
    "/decisions": curation.decisions,
    "/hidden": curation.hidden,
    "/query": query.query,
    "/page/ontology": ontology.ontology,
    "/page/deal/<key>": deals.deal,
    "/page/claim/<key>": deals.claim,
    "/page/entity/<key>": entities.entity,
    "/page/entity/<key>/relations": relations.relations,
    "/page/entity/<key>/figures": figures.figures,
    "/page/entity/<key>/figures.csv": figures.figures_csv,
    "/page/connection/<key>": relations.connection,
    "/page/relation/<key>": relations.relation,
    "/page/document/<key>": documents.document,
    "/page/document/<key>/text": documents.document_text,
    "/page/decision/<key>": curation.decision,
}


def register(app: Flask) -> None:
    pages = Blueprint("pages", __name__, template_folder="templates", static_folder="static")
    for rule, view in _VIEWS.items():
        pages.add_url_rule(rule, view_func=view)
    pages.add_url_rule(
        "/curate/<any(accept, reject, merge, split, undo):action>", None, curation.curate, methods=["POST"]
    )
    curation.guard(app)
    app.register_error_handler(HTTPException, errors.error_page)
    app.register_blueprint(pages)

    jinja = app.jinja_env
    jinja.undefined, jinja.trim_blocks, jinja.lstrip_blocks = StrictUndefined, True, True
    jinja.filters.update(wording.FILTERS, sentence=marking.sentence, reported_sentence=marking.reported_sentence)
    jinja.tests.update(web_address=links.is_web_address)
    jinja.globals.update(  # pyright: ignore[reportCallIssue]
        settings=settings,
        deal_kinds=list(Kind),
        statuses=list(Status),
        page_of=links.page_of,
        here=links.here,
        passage_url=documents.passage_url,
        lang=documents.lang,
        connection_url=relations.connection_url,
        token=curation.token,
        just_decided=curation.just_decided,
    )
