"""Runs SPARQL queries on a snapshot, with the usual prefixes declared, and never through the network."""

import re

import pyoxigraph
from pyoxigraph import NamedNode, QueryBoolean, QuerySolutions, QueryTriples

from ..ontology.terms import prefixes
from .store import Snapshot

Result = QuerySolutions | QueryBoolean | QueryTriples

_SERVICE = re.compile(r"(?i)servic(e)")


class BadQuery(ValueError):
    pass


def run_query(
    snapshot: Snapshot,
    text: str,
    default_graphs: list[NamedNode] | None = None,
    named_graphs: list[NamedNode] | None = None,
) -> Result:
    """Consume the result on this thread, while the snapshot is open."""
    declared = prefixes(snapshot.base)
    try:
        _refuse_service(text, snapshot.base, declared)
        return snapshot.graph.query(
            text, base_iri=snapshot.base, prefixes=declared, default_graph=default_graphs, named_graphs=named_graphs
        )
    except SyntaxError as error:
        raise BadQuery(f"the query is not valid SPARQL: {error.msg}") from error


def _refuse_service(text: str, base: str, declared: dict[str, str]) -> None:
    """Oxigraph has no switch for SERVICE, and the keyword needs no space around it.

    Misspelt, the word is still good in a name or a string, but no longer as a keyword.
    """
    altered = _SERVICE.sub(lambda word: word[0][:-1] + ("x" if word[1] == "e" else "X"), text)
    if altered != text:
        try:
            pyoxigraph.Store().query(altered, base_iri=base, prefixes=declared)
        except SyntaxError as error:
            raise BadQuery("SERVICE is not allowed; if the query has none, it is not valid SPARQL") from error
