"""The query operation of the SPARQL 1.1 Protocol."""

from urllib.parse import parse_qs

from flask import Blueprint, Response, current_app, redirect, request, url_for
from werkzeug.exceptions import BadRequest, Forbidden, NotAcceptable, RequestEntityTooLarge, UnsupportedMediaType
from werkzeug.wrappers import Response as BaseResponse

from .context import settings
from .formats import GRAPH_FORMATS, HTML, TABLE_FORMATS, none_of
from .linked import rdf_response
from .negotiation import graph_type_or_html, preferred
from .service import service_description
from .worker import Job

blueprint = Blueprint("protocol", __name__)

_FORM, _DIRECT, _UPDATE = "application/x-www-form-urlencoded", "application/sparql-query", "application/sparql-update"
# A form's empty field, and what rdflib sends when it means the default graph.
_NO_GRAPH = {"", "urn:x-rdflib:default"}


@blueprint.route("/sparql", methods=["GET", "POST"], strict_slashes=False)
def sparql() -> BaseResponse:
    parameters = _parameters()
    if "update" in parameters:
        raise Forbidden("Updates are not allowed: this endpoint only reads.")
    if "query" not in parameters and request.method != "POST":
        return description()
    is_abandoned = request.environ.get("waitress.client_disconnected", lambda: False)
    outcome = current_app.extensions["queries"].run(_job(parameters), is_abandoned)
    return Response(outcome.body, outcome.status, mimetype=outcome.media_type)


@blueprint.get("/.well-known/void")
def description() -> BaseResponse:
    wanted = graph_type_or_html()
    if wanted == HTML:
        return redirect(url_for("pages.query"), 303)
    return rdf_response(service_description(), wanted)


def _parameters() -> dict[str, list[str]]:
    """Those of the URL and of the body. Werkzeug's own would put U+FFFD in place of bytes that are not UTF-8."""
    try:
        found = parse_qs(request.query_string.decode(), keep_blank_values=True, errors="strict")
        if request.method == "POST":
            for name, values in _posted().items():
                found.setdefault(name, []).extend(values)
    except UnicodeDecodeError:
        raise BadRequest("The request is not valid UTF-8.") from None
    return found


def _posted() -> dict[str, list[str]]:
    if request.mimetype not in (_FORM, _DIRECT, _UPDATE):
        raise UnsupportedMediaType(f"A POST must have the Content-Type {_DIRECT} or {_FORM}.")
    charset = request.mimetype_params.get("charset", "utf-8")
    if charset.lower() not in ("utf-8", "utf8", "us-ascii") and request.mimetype != _FORM:
        raise UnsupportedMediaType("A query must be encoded in UTF-8.")
    text = request.get_data().decode("utf-8-sig")
    if request.mimetype == _FORM:
        return parse_qs(text, keep_blank_values=True, errors="strict")
    return {"query" if request.mimetype == _DIRECT else "update": [text]}


def _job(parameters: dict[str, list[str]]) -> Job:
    queries, limit = parameters.get("query", []), settings().query_length
    if len(queries) != 1:
        raise BadRequest(f"The request must have one query, and it has {len(queries)}.")
    if len(queries[0]) > limit:
        raise RequestEntityTooLarge(f"The query is longer than the limit of {limit:,} characters.")
    job = Job(queries[0], preferred(TABLE_FORMATS), preferred(GRAPH_FORMATS))
    if not (job.table_type or job.graph_type):
        raise NotAcceptable(none_of(TABLE_FORMATS | GRAPH_FORMATS))
    # A graph named twice would count twice. Either parameter replaces the whole dataset, FROM and FROM NAMED too.
    default, named = (sorted(set(parameters.get(f"{kind}-graph-uri", ())) - _NO_GRAPH) for kind in ("default", "named"))
    return job._replace(default_graphs=default, named_graphs=named) if default or named else job
