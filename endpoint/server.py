"""Serves a store with waitress."""

import logging
import socket
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import urlsplit

from waitress.server import create_server

from ..kg.store import Store
from .address import is_loopback
from .app import create_app
from .settings import DEFAULT_HOST, DEFAULT_PORT, ServerSettings

_DEFAULTS = ServerSettings()
# Beyond one for each query that runs or waits, so that pages are served and a full queue can say so.
_SPARE_THREADS = 8


def serve(
    store: Store,
    settings: ServerSettings = _DEFAULTS,
    host: str = DEFAULT_HOST,
    port: int = DEFAULT_PORT,
    on_ready: Callable[[str], object] = print,
) -> None:
    """Runs until Ctrl-C. `on_ready` gets the server's URL; port 0 takes a free one."""
    if settings.curate and (settings.allowed_hosts or not is_loopback(host)):
        raise ValueError("--curate is for this machine alone, so it takes no --allow-host, and only a loopback --host")
    with store.read() as snapshot:
        path = urlsplit(snapshot.base).path
    name = f"[{host}]" if ":" in host else host
    with _listening(host, port) as listener:
        app = create_app(store, replace(settings, allowed_hosts=(*settings.allowed_hosts, name)))
        app.extensions["queries"].warm_up()
        for shared in ("layout.html", "parts.html", "charts.html"):  # or the first visitor waits for them
            app.jinja_env.get_template(shared)
        threads = settings.query_workers + settings.queue + _SPARE_THREADS
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        server = create_server(
            app,
            sockets=[listener],
            threads=threads,
            connection_limit=threads + 400,
            asyncore_use_poll=True,
            clear_untrusted_proxy_headers=False,  # nothing trusts them, and curation refuses requests that have them
            channel_request_lookahead=1,  # notices a client that has gone
            max_request_body_size=settings.request_bytes,
            max_request_header_size=settings.request_bytes,
            ident="Dealgraph",
        )
        on_ready(f"http://{name}:{listener.getsockname()[1]}{path}")
        server.run()


def _listening(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise OSError(f"cannot listen on {host}, port {port}: {cause}; --host and --port choose another") from error
