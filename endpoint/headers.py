"""The headers of every response: security, caching, alternate forms, and CORS where it is asked for."""

from flask import Response, g, request, url_for

from .context import settings
from .formats import HTML, RDF_TYPES
from .resources import TYPES, shown_on

_SECURITY = {
    # The query editor sets styles inline.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
        "font-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
_FOR_PROGRAMS = ("protocol", "linked")


def finish(response: Response) -> Response:
    response.headers.extend(_SECURITY)
    response.headers.setdefault("Cache-Control", "no-cache")  # the next commit may change any answer
    if "negotiated" in g:
        response.vary.add("Accept")
    if settings().cors_origins and request.blueprint in _FOR_PROGRAMS:
        _allow_origin(response)
    if response.status_code == 200 and request.method in ("GET", "HEAD"):
        for url, media_type in _forms():
            if media_type != response.mimetype:
                response.headers.add("Link", f'<{url}>; rel="alternate"; type="{media_type}"')
        if response.is_sequence:
            response.add_etag()
            response.make_conditional(request)
    return response


def _forms() -> list[tuple[str, str]]:
    """The address and the media type of each form of what was asked for."""
    area, _, name = (request.endpoint or "").partition(".")
    given = request.view_args or {}
    if area in ("pages", "linked") and name.startswith("ontology"):
        page, data, resource = url_for("pages.ontology"), "linked.ontology_data", {}
    elif (type := given.get("type") if area == "linked" else name) in TYPES and "key" in given:
        resource = {"type": type, "key": given["key"]}
        shown, key = shown_on(type, given["key"])
        page, data = url_for(f"pages.{shown}", key=key), "linked.data"
    else:
        return []
    return [(page, HTML), *((url_for(data, **resource, extension=one), own) for one, own in RDF_TYPES.items())]


def _allow_origin(response: Response) -> None:
    allowed, origin = settings().cors_origins, request.headers.get("Origin", "")
    response.vary.add("Origin")
    if "*" in allowed or origin in allowed:
        response.access_control_allow_origin = "*" if "*" in allowed else origin
        response.headers["Access-Control-Expose-Headers"] = "ETag, Link, Retry-After"
        if request.method == "OPTIONS":
            response.headers["Access-Control-Allow-Methods"] = "GET, POST"
            response.headers["Access-Control-Allow-Headers"] = "Accept, Content-Type, If-None-Match"
