"""Content negotiation: which format a request's Accept header prefers."""

from collections.abc import Iterable
from functools import lru_cache

from flask import g, request
from werkzeug.datastructures import MIMEAccept
from werkzeug.exceptions import NotAcceptable
from werkzeug.http import parse_accept_header

from .formats import GRAPH_FORMATS, HTML, none_of


def preferred(offers: Iterable[str]) -> str | None:
    """Asking makes the response vary by Accept."""
    g.negotiated = True
    return _best(request.headers.get("Accept", ""), tuple(offers))


def graph_type_or_html() -> str:
    """A client that takes anything gets Turtle; browsers ask for HTML by name."""
    offers = (*GRAPH_FORMATS, HTML)
    if chosen := preferred(offers):
        return chosen
    raise NotAcceptable(none_of(offers))


@lru_cache(maxsize=32)
def _best(header: str, offers: tuple[str, ...]) -> str | None:
    # Werkzeug drops Java's "q=.2", and matches "text/csv; charset=utf-8" only with an offer that has that parameter.
    asked = [(value.partition(";")[0], q) for value, q in parse_accept_header(header.replace("q=.", "q=0."))]
    return MIMEAccept(asked or [("*/*", 1)]).best_match(offers)
