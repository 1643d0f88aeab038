"""The SPARQL 1.1 Protocol, against the real server."""

import csv
import io
import json
from urllib.parse import urlencode

import pytest
import rdflib
from pyoxigraph import QueryResultsFormat, parse_query_results

from dealgraph.ontology.terms import prefixes
from tests.serving import BROWSER, serving, small_store

FORM, DIRECT = "application/x-www-form-urlencoded", "application/sparql-query"
LENDER = "SELECT ?name { ?deal a oee:Loan ; oee:payer/rdfs:label ?name }"
LABELS = "CONSTRUCT { ?agent rdfs:label ?name } { ?deal a oee:Loan ; oee:payee ?agent . ?agent rdfs:label ?name }"
SD, VOID, OEE = (rdflib.Namespace(prefixes()[name]) for name in ("sd", "void", "oee"))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(small_store(tmp_path_factory.mktemp("store")).path) as server:
        yield server


def get(server, query, *others, **headers):
    return server.fetch("sparql?" + urlencode([("query", query), *others]), **headers)


def test_get_and_both_posts_agree_and_ignore_unknown_parameters(server):
    query = 'SELECT ?name { ?agent rdfs:label ?name FILTER (?name = "中国铝业") }'
    form = urlencode({"query": query, "format": "xml", "output": "xml", "default-graph-uri": ""})
    answers = get(server, query, ("results", "x")), server.fetch("sparql", "POST", form, Content_Type=FORM)
    assert [answer.rows for answer in (*answers, server.query(query))] == [[{"name": "中国铝业"}]] * 3


@pytest.mark.parametrize(
    "media_type", ["application/sparql-results+json", "application/sparql-results+xml", "text/tab-separated-values"]
)
def test_tables_and_booleans(server, media_type):
    answer, result_format = server.query(LENDER, media_type), QueryResultsFormat.from_media_type(media_type)
    assert answer.headers.get_content_type() == media_type
    assert [row["name"].value for row in parse_query_results(answer.body, result_format)] == ["Société Générale"]
    assert bool(parse_query_results(server.query("ASK { ?deal a oee:Loan }", media_type).body, result_format))


def test_csv_keeps_numbers_and_disarms_formulas(server):
    query = "SELECT ?title (-1.5 AS ?n) ?unbound { ?d dcterms:title ?title FILTER STRSTARTS(?title, '=') }"
    rows = list(csv.reader(io.StringIO(server.query(query, "text/csv").text)))
    assert rows == [["title", "n", "unbound"], ['\'=HYPERLINK("x") < &', "-1.5", ""]]
    assert server.query("ASK {}", "text/csv").text == "true"


@pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")
@pytest.mark.parametrize(
    "media_type", ["text/turtle", "application/n-triples", "application/rdf+xml", "application/ld+json"]
)
def test_graphs(server, media_type):
    answer = server.query(LABELS, media_type)
    assert answer.headers.get_content_type() == media_type
    assert list(rdflib.Graph().parse(data=answer.body, format=media_type).objects()) == [rdflib.Literal("中国铝业")]


@pytest.mark.parametrize(
    ("query", "accept", "chosen"),
    [
        (LENDER, "*/*", "application/sparql-results+json"),
        (LENDER, "", "application/sparql-results+json"),
        (LENDER, "text/csv;q=0.4, application/sparql-results+xml;q=0.5", "application/sparql-results+xml"),
        (LENDER, "text/turtle, text/csv;q=0.1", "text/csv"),
        (LENDER, "*/*, application/sparql-results+json;q=0", "application/sparql-results+xml"),
        (LENDER, "*/*, TEXT/CSV; charset=utf-8", "text/csv"),
        (LENDER, "text/*", "text/csv"),
        (LENDER, "application/json", "application/json"),
        (LENDER, "text/html, image/gif, image/jpeg, *; q=.2, */*; q=.2", "application/sparql-results+json"),
        (LABELS, "*/*", "text/turtle"),
        (LABELS, "application/sparql-results+json, application/rdf+xml;q=0.2", "application/rdf+xml"),
        (LABELS, 'application/ld+json;profile="http://www.w3.org/ns/json-ld#expanded"', "application/ld+json"),
    ],
)
def test_formats_are_chosen_by_quality(server, query, accept, chosen):
    answer = server.query(query, accept)
    assert (answer.status, answer.headers.get_content_type(), answer.headers["Vary"]) == (200, chosen, "Accept")


@pytest.mark.parametrize(
    ("query", "accept", "offer"),
    [(LENDER, "image/png", "text/csv"), (LENDER, "text/turtle", "text/csv"), (LABELS, "text/csv", "text/turtle")],
)
def test_no_acceptable_format_is_406_with_the_offers(server, query, accept, offer):
    answer = server.query(query, accept)
    assert answer.status == 406
    assert offer in answer.text


def test_dataset_parameters_replace_the_querys_dataset(server):
    first, second = (row["d"] for row in server.query("SELECT ?d { ?d a oee:NewsArticle } LIMIT 2").rows)
    both = "{ { ?d a oee:Document } UNION { GRAPH ?g { ?any a oee:Document } } }"
    query = f"SELECT ?d ?g FROM <{second}> FROM NAMED <{second}> {both}"
    assert get(server, query).rows == [{"d": second}, {"g": second}]
    assert get(server, query, ("default-graph-uri", first), ("default-graph-uri", first)).rows == [{"d": first}]
    assert get(server, query, ("named-graph-uri", first)).rows == [{"g": first}]


@pytest.mark.parametrize(
    ("method", "target", "content_type", "body", "status", "words"),
    [
        ("GET", "?query=ASK%7B", None, None, 400, "not valid SPARQL: error at 1:5"),
        ("GET", "?query=", None, None, 400, "not valid SPARQL"),
        ("GET", "?query=ASK{}&query=ASK{}", None, None, 400, "it has 2"),
        ("GET", "?query=ASK{}%FF", None, None, 400, "UTF-8"),
        ("GET", "?query=ASK{}&named-graph-uri=x", None, None, 400, "absolute IRI"),
        ("GET", "?update=CLEAR+ALL", None, None, 403, "only reads"),
        ("PUT", "?query=ASK{}", None, None, 405, "not allowed"),
        ("POST", "", FORM, "other=1", 400, "it has 0"),
        ("POST", "", FORM, "update=CLEAR+ALL", 403, "only reads"),
        ("POST", "", "application/sparql-update", "CLEAR ALL", 403, "only reads"),
        ("POST", "", DIRECT, "INSERT DATA { <a> <b> <c> }", 400, "Updates are not allowed"),
        ("POST", "", DIRECT, "ASK { FILTER (<urn:x:f>(1)) }", 400, "urn:x:f"),
        ("POST", "", DIRECT, b"ASK {} #\xff", 400, "UTF-8"),
        ("POST", "", f"{DIRECT}; charset=utf-16", "ASK {}".encode("utf-16"), 415, "UTF-8"),
        ("POST", "", "text/plain", "ASK {}", 415, DIRECT),
    ],
)
def test_a_bad_request_gets_its_cause_as_text(server, method, target, content_type, body, status, words):
    headers = {"Content_Type": content_type} if content_type else {}
    answer = server.fetch(f"sparql{target}", method, body, Accept=BROWSER, **headers)
    assert (answer.status, answer.headers.get_content_type()) == (status, "text/plain")
    assert words in answer.text


def test_an_unchanged_result_is_304(server):
    tag = get(server, "ASK {}").headers["ETag"]
    assert get(server, "ASK {}", If_None_Match=tag).status == 304
    assert json.loads(get(server, "ASK { FILTER (false) }", If_None_Match=tag).body)["boolean"] is False


@pytest.mark.parametrize("path", ["sparql", ".well-known/void"])
def test_the_service_and_its_dataset_are_described(server, path):
    graph = rdflib.Graph().parse(data=server.fetch(path).body, format="turtle")
    service = graph.value(None, SD.endpoint, rdflib.URIRef(server.url + "sparql"))
    assert set(graph.objects(service, SD.supportedLanguage)) == {SD.SPARQL11Query}
    assert len(set(graph.objects(service, SD.resultFormat))) == 8
    dataset = graph.value(graph.value(service, SD.defaultDataset), SD.defaultGraph)
    partitions = list(graph.objects(dataset, VOID.classPartition))
    counts = {graph.value(one, VOID["class"]): graph.value(one, VOID.entities).value for one in partitions}
    assert counts[OEE.Deal] == 6
    for kind, count in counts.items():
        assert server.query(f"SELECT (COUNT(*) AS ?n) {{ ?thing a <{kind}> }}").rows == [{"n": str(count)}]


def test_a_browser_is_sent_to_the_editor(server):
    answer = server.fetch("sparql", Accept=BROWSER)
    assert (answer.status, answer.headers["Location"], answer.headers["Vary"]) == (303, "/query", "Accept")
