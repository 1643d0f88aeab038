"""The pages for people: rendered on the server, from the catalog of the request's snapshot."""

from flask import Blueprint, Flask


def register(app: Flask) -> None:
    pages = Blueprint("pages", __name__)
    for rule, name in (("/", "home"), ("/deals", "deals"), ("/page/ontology", "ontology"), ("/query", "query")):
        pages.add_url_rule(rule, name, lambda: "Dealgraph")
    for name in ("deal", "claim", "entity", "document", "decision"):
        pages.add_url_rule(f"/page/{name}/<key>", name, lambda key: "Dealgraph")
    app.register_blueprint(pages)
