"""Links between pages, their parameters, and the way from a page's key to its record."""

from typing import Any
from urllib.parse import urlencode

from flask import abort, redirect, request, url_for
from werkzeug.exceptions import BadRequest, NotFound

from ..context import snapshot
from ..resources import current_key

# They describe the request before, so no link carries them on.
_PASSING = ("decided", "undone")
LONGEST_NAME = 300


def typed(parameter: str) -> str:
    text = request.args.get(parameter, "").strip()
    if len(text) > LONGEST_NAME:
        raise BadRequest(f"The parameter “{parameter}” may have at most {LONGEST_NAME} characters.")
    return text


def page_of(type: str, key: str, **values: Any) -> str:
    return url_for(f"pages.{type}", key=key, **values)


def here(endpoint: str | None = None, **changes: object) -> str:
    """This page, or `endpoint`, with this request's parameters and `changes` to them. None takes one out."""
    path = url_for(endpoint) if endpoint else url_for(request.endpoint or "pages.home", **(request.view_args or {}))
    return with_parameters(path, request.args.to_dict() | dict.fromkeys(_PASSING) | changes)


def with_parameters(path: str, parameters: dict[str, Any]) -> str:
    # Not through url_for, which would obey a parameter called _external or _method.
    query = urlencode({name: value for name, value in parameters.items() if value not in (None, "")})
    return f"{path}?{query}" if query else path


def is_web_address(url: str | None) -> bool:
    """An address from a document or a list is linked only if following it cannot run a script."""
    return bool(url and url.lower().startswith(("http://", "https://")))


def require(type: str, key: str) -> None:
    """Ends the request unless `key` is the resource's present key: with a redirect if it has another."""
    current = current_key(snapshot().catalog, type, key)
    if current is None:
        raise NotFound(f"The store has no such {type}. It may have been removed, or the address may be mistyped.")
    if current != key:
        abort(redirect(with_parameters(url_for(request.endpoint or "", key=current), request.args.to_dict()), 303))
