"""Runs SPARQL queries on a snapshot, with the usual prefixes declared, and never through the network."""

import re
from contextlib import suppress

import pyoxigraph
from pyoxigraph import NamedNode, QueryBoolean, QuerySolutions, QueryTriples

from ..ontology.terms import prefixes
from .store import Snapshot

Result = QuerySolutions | QueryBoolean | QueryTriples

_SERVICE = re.compile(r"(?i)(ser)(v)(ice)")
_UPDATE = re.compile(r"(?i)\b(INSERT|DELETE|LOAD|CLEAR|CREATE|DROP|COPY|MOVE|ADD)\b")
# No query ends like this, so one that is given this ending is parsed and never run.
_DEAD_END = "\n" + " " * 40 + "!"


class BadQuery(ValueError):
    pass


def run_query(
    snapshot: Snapshot,
    text: str,
    default_graphs: list[NamedNode] | None = None,
    named_graphs: list[NamedNode] | None = None,
) -> Result:
    """Consume the result on this thread, while the snapshot is open."""
    try:
        _refuse_service(text, snapshot.base)
        return snapshot.graph.query(
            text,
            base_iri=snapshot.base,
            prefixes=prefixes(snapshot.base),
            default_graph=None if default_graphs is None else [*default_graphs],
            named_graphs=None if named_graphs is None else [*named_graphs],
        )
    except SyntaxError as error:
        raise _invalid(text, error.msg) from error
    except RuntimeError as error:  # such as a function that Oxigraph lacks
        raise BadQuery(f"the query cannot be run: {error}") from error


def _refuse_service(text: str, base: str) -> None:
    """Oxigraph has no switch for SERVICE, and the keyword needs no space around it.

    Misspelt, the word is still good in a name or a string, but no longer as a keyword. The misspelling must be new
    to the text: were `trueSERQICE:` a declared prefix, `trueSERVICE:x {}` would pass for a name.
    """
    if not _SERVICE.search(text):
        return
    letter = next((one for one in "qzjkxywghlmnoprstu" if not re.search(f"(?i)ser{one}ice", text)), None)
    if letter is None:
        raise BadQuery('the query misspells "service" in too many ways to be checked for SERVICE')
    altered = _SERVICE.sub(lambda word: word[1] + (letter if word[2] == "v" else letter.upper()) + word[3], text)
    if fault := _syntax_fault(altered, base):
        if _syntax_fault(altered + _DEAD_END, base) == _syntax_fault(text + _DEAD_END, base):
            raise _invalid(text, fault)
        raise BadQuery("SERVICE is not allowed: queries cannot reach other endpoints")


def _syntax_fault(text: str, base: str) -> str | None:
    """A text that has none is run, on an empty store."""
    try:
        with suppress(RuntimeError):
            pyoxigraph.Store().query(text, base_iri=base, prefixes=prefixes(base))
    except SyntaxError as error:
        return error.msg
    return None


def _invalid(text: str, fault: str) -> BadQuery:
    if fault.endswith("expected CONSTRUCT") and _UPDATE.search(text):  # the parser's words for "no query form"
        return BadQuery("updates are not allowed: a query is a SELECT, ASK, CONSTRUCT or DESCRIBE")
    # The parser goes on to list every range of characters that a name may have.
    return BadQuery(f"the query is not valid SPARQL: {fault.partition(', [')[0]}")
