"""The N-Quads export loads into Virtuoso by the steps in docs/scaling.md, and answers the example queries alike."""

import re
import socket
import subprocess
from collections import Counter
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from urllib.parse import urlencode

import pytest
from pyoxigraph import Literal, QueryResultsFormat, QueryTriples, RdfFormat, parse, parse_query_results

from dealgraph.endpoint.examples import examples
from dealgraph.kg.sparql import run_query
from dealgraph.kg.store import Store
from dealgraph.ontology.terms import prefixes
from tests.commands import SAMPLES, run
from tests.serving import fetch, small_store

pytestmark = pytest.mark.system

MANUAL = (Path(__file__).parent.parent / "docs" / "scaling.md").read_text(encoding="utf-8")
SETTINGS = """
[Database]
DatabaseFile = virtuoso.db
[Parameters]
ServerPort = 127.0.0.1:{sql}
DisableUnixSocket = 1
DirsAllowed = .
[HTTPServer]
ServerPort = 127.0.0.1:{http}
"""
XSD = "http://www.w3.org/2001/XMLSchema#"


@pytest.fixture(scope="module", params=["by-hand", "samples"])
def store(request, tmp_path_factory):
    """Hand-written records give every example an answer. The samples bring what the models find."""
    folder = tmp_path_factory.mktemp("stores") / request.param
    if request.param == "by-hand":
        return small_store(folder, "https://deals.example/")
    run("ingest", SAMPLES, "--store", folder)
    return Store(folder)


@pytest.fixture(scope="module")
def virtuoso(store, tmp_path_factory):
    folder = tmp_path_factory.mktemp("virtuoso")
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        sql, http = one.getsockname()[1], other.getsockname()[1]
    (folder / "virtuoso.ini").write_text(SETTINGS.format(sql=sql, http=http))
    (folder / "graph.nq").write_bytes(run("export", "--store", store.path, "--format", "nquads").stdout_bytes)
    with subprocess.Popen(["virtuoso-t", "+foreground"], cwd=folder, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert any("Server online at" in line and str(sql) in line for line in server.stderr)
            (steps,) = re.findall(r"(?s)```sql\n(.*?)```", MANUAL)
            client = ["isql-vt", f"127.0.0.1:{sql}", "dba", "dba"]
            loaded = subprocess.run(client, input=steps, text=True, capture_output=True, check=True)
            assert "Error" not in loaded.stdout + loaded.stderr
            yield f"http://127.0.0.1:{http}/sparql"
        finally:
            server.kill()


def meaning(term):
    """Each store writes numbers and times in its own way."""
    if not isinstance(term, Literal):
        return term
    kind = term.datatype.value.removeprefix(XSD)
    if kind in ("integer", "decimal", "double"):
        return Decimal(term.value)
    return datetime.fromisoformat(term.value) if kind == "dateTime" else term


def rows(result):
    return [tuple(map(meaning, row)) for row in result]


def both_answers(store, virtuoso, query):
    with store.read() as snapshot:
        result = run_query(snapshot, query)
        is_graph, ours = isinstance(result, QueryTriples), rows(result)
        declared = "".join(f"PREFIX {name}: <{iri}>\n" for name, iri in prefixes(snapshot.base).items())
    (graph,) = re.findall(r"`default-graph-uri=(\S+)`", MANUAL)
    form = urlencode({"query": declared + query, "default-graph-uri": graph})
    accept = "text/turtle" if is_graph else "application/sparql-results+xml"
    answer = fetch(virtuoso, "POST", form, Accept=accept, Content_Type="application/x-www-form-urlencoded")
    assert answer.status == 200, answer.text
    if is_graph:
        return set(ours), set(rows(quad.triple for quad in parse(answer.body, RdfFormat.TURTLE)))
    return ours, rows(parse_query_results(answer.body, QueryResultsFormat.XML))


@pytest.mark.parametrize("example", examples(), ids=lambda example: example.title)
def test_an_example_answers_alike(store, virtuoso, example):
    ours, theirs = both_answers(store, virtuoso, example.query)
    assert theirs == ours
    assert ours or store.path.name == "samples"


def test_every_statement_arrives_once_and_unchanged(store, virtuoso):
    """Blank nodes, which only the ontology has, get new names."""
    ours, theirs = both_answers(store, virtuoso, "SELECT ?s ?p ?o { ?s ?p ?o FILTER (!isBlank(?s) && !isBlank(?o)) }")
    assert ours and Counter(theirs) == Counter(ours)
