"""Where the server stands: the host names that it answers to, and the path of its store's base."""

import time
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import SplitResult, unquote, urlsplit
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask
from werkzeug.urls import iri_to_uri

from ..kg.store import Store, StoreError
from .settings import ServerSettings

_FRESH_SECONDS = 1


def is_loopback(host: str) -> bool:
    address = _ip_address(host)
    return address.is_loopback if address else host == "localhost"


def _ip_address(host: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        return ip_address(host)


def _host_name(authority: str) -> str:
    with suppress(ValueError):
        return (urlsplit(f"//{authority}").hostname or "").removesuffix(".")
    return ""


class Address:
    """WSGI middleware. Links always have the base's path, and a request may come with it or without.

    So a reverse proxy needs no header to tell of its prefix, and may strip it or not.
    """

    def __init__(self, app: Flask, store: Store, settings: ServerSettings) -> None:
        self._inner, self._routes, self._store, self._settings = app.wsgi_app, app.url_map, store, settings
        self._known, self._expires = urlsplit(""), 0.0

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        prefix = unquote(self._base().path, "latin-1").rstrip("/")  # WSGI's spelling of bytes
        if prefix and not environ.get("SCRIPT_NAME"):
            path = environ.get("PATH_INFO", "")
            # A path that is already one of ours has been stripped: under /data, /data/deal/1.ttl is a description.
            if f"{path}/".startswith(f"{prefix}/") and not self._routes.bind("").allowed_methods(path):
                path = path.removeprefix(prefix) or "/"
            environ.update(SCRIPT_NAME=prefix, PATH_INFO=path)
        return self._inner(environ, start_response)

    def refusal(self, authority: str) -> str | None:
        """Keeps out a web page that has pointed its own name at this machine. An IP address cannot be repointed."""
        host = _host_name(authority)
        if is_loopback(host):
            return None
        if self._settings.curate:
            return "With --curate the server answers only to localhost."
        names = map(_host_name, (self._base().netloc, *self._settings.allowed_hosts))
        if host and (host in names or _ip_address(host)):
            return None
        return "The server does not answer to this Host; `dealgraph serve --allow-host NAME` adds one."

    def _base(self) -> SplitResult:
        """Follows a rebase within a second, which spares each query a look at the catalog."""
        if time.monotonic() > self._expires:
            with suppress(StoreError), self._store.read() as snapshot:  # the view will report it
                self._known, self._expires = urlsplit(iri_to_uri(snapshot.base)), time.monotonic() + _FRESH_SECONDS
        return self._known
