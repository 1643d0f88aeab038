"""The WSGI application: SPARQL, linked data and pages over one store."""

from flask import Flask, Response

from ..kg.store import Store
from . import linked, pages, protocol
from .context import close_snapshot
from .settings import ServerSettings

_DEFAULTS = ServerSettings()
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "font-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def create_app(store: Store, settings: ServerSettings = _DEFAULTS) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(STORE=store, SETTINGS=settings)
    app.teardown_request(close_snapshot)
    app.after_request(_secured)
    app.register_blueprint(protocol.blueprint)
    app.register_blueprint(linked.blueprint)
    pages.register(app)
    return app


def _secured(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = _POLICY
    return response
