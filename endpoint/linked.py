"""Linked data: each minted URI answers 303, to its page or to its description in RDF."""

import re
from collections.abc import Iterable
from itertools import islice

from flask import Blueprint, Response, redirect, request, url_for
from pyoxigraph import NamedNode, RdfFormat, Triple, parse, serialize
from werkzeug.exceptions import BadRequest, NotFound
from werkzeug.wrappers import Response as BaseResponse

from ..ontology.terms import ontology_triples, ontology_xml, prefixes, shapes_turtle
from .context import local_url, snapshot
from .descriptions import links_to, statements
from .formats import GRAPH_FORMATS, HTML, RDF_TYPES, extension_of
from .negotiation import graph_type_or_html
from .resources import TYPES, current_key, shown_on

blueprint = Blueprint("linked", __name__)

LINKS_PER_PAGE = 1000
_HYDRA = "http://www.w3.org/ns/hydra/core#"
_TYPE = f"<any({', '.join(TYPES)}):type>"
_EXTENSION = f"<any({', '.join(RDF_TYPES)}):extension>"


@blueprint.get(f"/{_TYPE}/<key>")
def resource(type: str, key: str) -> BaseResponse:
    key, wanted = _known(type, key), graph_type_or_html()
    if wanted == HTML:
        page, shown = shown_on(type, key)
        return redirect(url_for(f"pages.{page}", key=shown), 303)
    return redirect(url_for(".data", type=type, key=key, extension=extension_of(wanted)), 303)


@blueprint.get(f"/data/{_TYPE}/<key>.{_EXTENSION}")
def data(type: str, key: str, extension: str) -> BaseResponse:
    """The first page has the resource's own statements. The links to it run on over as many pages as they need."""
    if (current := _known(type, key)) != key:
        return redirect(url_for(".data", type=type, key=current, extension=extension), 303)
    graph, uri, page = snapshot().graph, getattr(snapshot().uris, type)(key), _page()
    links = list(islice(links_to(graph, uri), (page - 1) * LINKS_PER_PAGE, page * LINKS_PER_PAGE + 1))
    triples = [*(statements(graph, uri) if page == 1 else ()), *links[:LINKS_PER_PAGE]]
    if not triples:
        raise NotFound(f"This {type} is doubtful or rejected, and not in the graph." if page == 1 else "No such page.")

    def address(number: int) -> NamedNode:
        path = url_for(".data", type=type, key=key, extension=extension, page=number if number > 1 else None)
        return NamedNode(snapshot().base + path.split("/", request.script_root.count("/") + 1)[-1])

    neighbours = {"previous": address(page - 1)} if page > 1 else {}
    neighbours |= {"next": address(page + 1)} if len(links) > LINKS_PER_PAGE else {}
    triples += (Triple(address(page), NamedNode(_HYDRA + name), target) for name, target in neighbours.items())
    response = rdf_response(triples, RDF_TYPES[extension])
    for name, target in neighbours.items():
        response.headers.add("Link", f'<{local_url(target)}>; rel="{name[:4]}"')
    return response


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


@blueprint.get("/ontology/shapes")
def shapes() -> Response:
    wanted, turtle = graph_type_or_html(), shapes_turtle(snapshot().base)
    if wanted in (HTML, RDF_TYPES["ttl"]):
        return Response(turtle, mimetype="text/plain" if wanted == HTML else wanted)
    return rdf_response((quad.triple for quad in parse(turtle, RdfFormat.TURTLE)), wanted)


def rdf_response(triples: Iterable[Triple], media_type: str) -> Response:
    body = serialize(triples, format=GRAPH_FORMATS[media_type], prefixes=prefixes(snapshot().base))
    return Response(body, mimetype=media_type)


def _known(type: str, key: str) -> str:
    if current := current_key(snapshot().catalog, type, key):
        return current
    raise NotFound(f"The store has no such {type}.")


def _page() -> int:
    text = request.args.get("page", "1")
    if not re.fullmatch(r"[1-9][0-9]{0,8}", text):
        raise BadRequest("The page must be a number, from 1.")
    return int(text)
