"""The WSGI application: SPARQL, linked data and pages over one store."""

from typing import Any

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException

from ..kg.store import Store, StoreError
from . import headers, linked, pages, protocol
from .address import Address
from .context import close_snapshot
from .formats import GRAPH_FORMATS, HTML
from .negotiation import preferred
from .pool import QueryPool
from .settings import ServerSettings

_DEFAULTS = ServerSettings()


class _Application(Flask):
    def handle_http_exception(self, e: HTTPException) -> Any:
        """Programs get their errors as a line of text, and people as a page."""
        is_negotiated = request.blueprint == "linked" or request.path.startswith("/.well-known/")
        if request.path.startswith(("/sparql", "/data/")) or (
            is_negotiated and preferred([*GRAPH_FORMATS, HTML]) != HTML
        ):
            return _plain(e)
        return super().handle_http_exception(e)


def create_app(store: Store, settings: ServerSettings = _DEFAULTS) -> Flask:
    app = _Application(__name__, static_folder=None)
    app.config.update(STORE=store, SETTINGS=settings, MAX_CONTENT_LENGTH=settings.request_bytes)
    app.extensions["queries"] = QueryPool(store.path, settings)
    app.wsgi_app = address = Address(app, store, settings)  # pyright: ignore[reportAttributeAccessIssue]

    @app.before_request
    def check_host() -> Response | None:
        """Refuses without a page, which might show something of the store."""
        refusal = address.refusal(request.host)
        return Response(f"{refusal}\n", 400, mimetype="text/plain") if refusal else None

    app.after_request(headers.finish)
    app.teardown_request(close_snapshot)
    app.register_error_handler(StoreError, lambda error: Response(f"{error}\n", 503, mimetype="text/plain"))
    app.register_blueprint(protocol.blueprint)
    app.register_blueprint(linked.blueprint)
    pages.register(app)
    return app


def _plain(error: HTTPException) -> Response:
    return Response(f"{error.description}\n", error.code, error.get_headers(), content_type="text/plain; charset=utf-8")
