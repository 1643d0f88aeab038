"""Linked data: each minted URI answers 303, to its page or to its description in RDF."""

from collections.abc import Iterable

from flask import Blueprint, Response, redirect, url_for
from pyoxigraph import Triple, serialize
from werkzeug.exceptions import NotFound
from werkzeug.wrappers import Response as BaseResponse

from ..ontology.terms import ontology_triples, ontology_xml, prefixes
from .context import snapshot
from .descriptions import describe
from .negotiation import GRAPH_FORMATS, HTML, RDF_TYPES, extension_of, graph_type_or_html
from .resources import TYPES, current_key

blueprint = Blueprint("linked", __name__)

_TYPE = f"<any({', '.join(TYPES)}):type>"
_EXTENSION = f"<any({', '.join(RDF_TYPES)}):extension>"


@blueprint.get(f"/{_TYPE}/<key>")
def resource(type: str, key: str) -> BaseResponse:
    key, wanted = _known(type, key), graph_type_or_html()
    if wanted == HTML:
        return redirect(url_for(f"pages.{type}", key=key), 303)
    return redirect(url_for(".data", type=type, key=key, extension=extension_of(wanted)), 303)


@blueprint.get(f"/data/{_TYPE}/<key>.{_EXTENSION}")
def data(type: str, key: str, extension: str) -> BaseResponse:
    if (current := _known(type, key)) != key:
        return redirect(url_for(".data", type=type, key=current, extension=extension), 303)
    return rdf_response(describe(snapshot(), getattr(snapshot().uris, type)(key)), RDF_TYPES[extension])


@blueprint.get("/ontology")
def ontology() -> BaseResponse:
    wanted = graph_type_or_html()
    if wanted == HTML:
        return redirect(url_for("pages.ontology"), 303)
    return ontology_data(extension_of(wanted))


@blueprint.get(f"/data/ontology.{_EXTENSION}")
def ontology_data(extension: str) -> Response:
    """From the OWL file, whose literals the store would rewrite."""
    if extension == "rdf":
        return Response(ontology_xml(snapshot().base), mimetype=RDF_TYPES[extension])
    return rdf_response(ontology_triples(snapshot().base), RDF_TYPES[extension])


def rdf_response(triples: Iterable[Triple], media_type: str) -> Response:
    body = serialize(triples, format=GRAPH_FORMATS[media_type], prefixes=prefixes(snapshot().base))
    return Response(body, mimetype=media_type)


def _known(type: str, key: str) -> str:
    if current := current_key(snapshot().catalog, type, key):
        return current
    raise NotFound(f"The store has no such {type}.")
