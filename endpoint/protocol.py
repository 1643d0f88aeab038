"""The query operation of the SPARQL 1.1 Protocol."""

from flask import Blueprint, Response, request

from ..kg.sparql import run_query
from .context import snapshot
from .negotiation import TABLE_FORMATS

blueprint = Blueprint("protocol", __name__)


@blueprint.route("/sparql", methods=["GET", "POST"])
def sparql() -> Response:
    media_type = "application/sparql-results+json"
    result = run_query(snapshot(), request.values["query"])
    return Response(result.serialize(format=TABLE_FORMATS[media_type]), mimetype=media_type)
