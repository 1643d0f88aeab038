"""No query reaches the network. A listener on loopback stands for the world."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import NamedNode

from dealgraph.documents.claim import Terms
from dealgraph.kg.sparql import BadQuery, run_query
from dealgraph.ontology.terms import prefixes
from tests.stores import Said, put

CALLS = [
    "ASK { SERVICE <URL> {} }",
    "ASK { sErViCe SILENT <URL> {} }",
    "ASK{SERVICESILENT<URL>{}}",
    "PREFIX p: <URL> ASK{SERVICEp:x{}}",
    "PREFIX : <URL> ASK{?s ?p ?o.SERVICE:x{}}",
    "ASK { SERVICE # a comment\n <URL> {} }",
    "BASE <URL> ASK { SERVICE <x> {} }",
    "ASK { VALUES ?u { <URL> } LATERAL { SERVICE ?u {} } }",
    "ASK { FILTER EXISTS { SERVICE <URL> {} } }",
    "ASK { { SELECT * { OPTIONAL { SERVICE <URL> {} } } } }",
    "ASK { BIND ('''a''' AS ?service) SERVICE <URL> {} BIND ('service' AS ?b) }",
    "PREFIX : <URL> ASK { ?s ?p trueSERVICE:x {} }",
    *(
        f"PREFIX : <URL> PREFIX true{word}: <urn:x:> ASK {{ ?s ?p trueSERVICE:x {{}} }}"
        for word in ("SERQICE", "SERVICX")
    ),
]


@pytest.fixture(scope="module")
def listener():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.calls += 1
            self.send_error(500)

        do_GET = do_POST

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.calls, server.url = 0, f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    said = Said(
        "2008-01-02",
        "Acme Corp bought Bolt Inc for $5 million.",
        "Acme Corp",
        "Bolt Inc",
        terms=Terms(includes_debt=True),
    )
    with put(tmp_path_factory.mktemp("store"), said, selector="latest").read() as snapshot:
        yield snapshot


def calls_made(listener, run, text):
    before = listener.calls
    with suppress(BadQuery, SyntaxError, OSError, RuntimeError):
        run(text.replace("URL", listener.url))
    return listener.calls - before


@pytest.mark.parametrize("text", CALLS)
def test_service_is_refused_however_it_is_written(listener, snapshot, text):
    assert calls_made(listener, lambda text: snapshot.graph.query(text, prefixes=prefixes()), text) > 0
    assert calls_made(listener, lambda text: run_query(snapshot, text), text) == 0
    with pytest.raises(BadQuery, match="SERVICE is not allowed"):
        run_query(snapshot, text.replace("URL", listener.url))


@pytest.mark.parametrize(
    "word", [r"\u0053ERVICE", r"SER\u0056ICE", r"SERVIC\U00000045", "ſERVICE", "SERVİCE", "SER\u200bVICE", "%53ERVICE"]
)
def test_escapes_and_look_alikes_are_no_keyword(listener, snapshot, word):
    with pytest.raises(BadQuery, match="not valid SPARQL"):
        run_query(snapshot, f"ASK {{ {word} <{listener.url}> {{}} }}")


def test_a_dataset_is_never_fetched(listener, snapshot):
    before, graph = listener.calls, [NamedNode(listener.url)]
    assert not run_query(snapshot, f"ASK FROM <{listener.url}> {{ ?s ?p ?o }}")
    assert not run_query(snapshot, "ASK { ?s ?p ?o }", graph, graph)
    assert list(run_query(snapshot, f"DESCRIBE <{listener.url}>")) == []
    with pytest.raises(BadQuery, match="updates are not allowed"):
        run_query(snapshot, f"LOAD <{listener.url}>")
    assert listener.calls == before


def test_the_word_is_free_in_names_strings_and_comments(snapshot):
    text = """PREFIX service: <urn:service:> # SERVICE <x> {}
    SELECT ?service ?serqice ?SERVICE {
    VALUES (?service ?serqice ?SERVICE) { ("SERVICE <x> {}" service:Service 1) } }"""
    (row,) = run_query(snapshot, text)
    assert [term.value for term in row] == ["SERVICE <x> {}", "urn:service:Service", "1"]


@pytest.mark.parametrize("text", ["SELECT ?NAME { ?NAME ?p }", "SELECT ?NAME { ?NAME ?p ?o", "SELECT ?NAME ?NAME {}"])
def test_the_word_does_not_change_a_syntax_error(snapshot, text):
    def message(name):
        with pytest.raises(BadQuery, match="not valid SPARQL") as error:
            run_query(snapshot, text.replace("NAME", name))
        return str(error.value)

    assert message("service") == message("company")


@given(
    declared=st.lists(st.sampled_from(["SERVICE", "SERQICE", "SERZICE", "serqice", "SERVICX"]), unique=True),
    before=st.sampled_from(["", "?s ?p true", "?s ?p ?o.", "?s ?p ?o;", "{}", "#\r", "FILTER(1<2)", "BIND('#'AS?x)"]),
    word=st.sampled_from(["SERVICE", "service", "SERVICESILENT", "SERVICE\t"]),
    target=st.sampled_from([":x", "<URL>", ":"]),
)
def test_no_spelling_makes_a_call(listener, snapshot, declared, before, word, target):
    prologue = "".join(f"PREFIX {lead}{name}: <urn:x:> " for name in declared for lead in ("", "true"))
    text = f"PREFIX : <URL> {prologue} ASK {{ {before}{word}{target}{{}} }}"
    assert calls_made(listener, lambda text: run_query(snapshot, text), text) == 0
