"""The W3C's protocol tests. Those that update are left out, but for the ones that must be refused."""

import rdflib
from pyoxigraph import (
    NamedNode,
    QueryBoolean,
    QueryResultsFormat,
    QuerySolutions,
    RdfFormat,
    parse,
    parse_query_results,
)
from rdflib import RDF, RDFS

from dealgraph.kg.snapshots import Snapshots
from tests.serving import serving
from tests.stores import put

MF = rdflib.Namespace("http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#")
HT = rdflib.Namespace("http://www.w3.org/2011/http#")
CNT = rdflib.Namespace("http://www.w3.org/2011/content#")
UT = rdflib.Namespace("http://www.w3.org/2009/sparql/tests/test-update#")


def store_with_graphs(path, files):
    store = put(path)

    def load(graph):
        for name, file in files.items():
            graph.load(path=file, to_graph=NamedNode(name))

    with store.write() as writer:
        writer.catalog.set_meta("snapshot", Snapshots(path / "graphs").make(None, load))
    return store


def check(server, manifest, request):
    value = manifest.value
    headers = manifest.items(value(request, HT.headers) or RDF.nil)
    body = value(request, HT.body)
    answer = server.fetch(
        str(value(request, HT.absolutePath)).replace("/sparql/", "/sparql"),
        str(value(request, HT.methodName)),
        body and value(body, CNT.chars).encode(value(body, CNT.characterEncoding)),
        **{str(value(header, HT.fieldName)): str(value(header, HT.fieldValue)) for header in headers},
    )
    expected = value(request, HT.resp)
    assert f"{answer.status // 100}xx" in {status[-3:] for status in manifest.objects(expected, MF.expectedStatus)}
    form, media_type = str(value(expected, MF.expectedFormat)), answer.headers.get_content_type()
    if form == "RDF":
        list(parse(answer.body, RdfFormat.from_media_type(media_type)))
    elif form != "None":
        result = parse_query_results(answer.body, QueryResultsFormat.from_media_type(media_type))
        assert isinstance(result, {"boolean": QueryBoolean, "tabular": QuerySolutions}[form])
        if (boolean := value(expected, MF.expectedBoolean)) is not None:
            assert bool(result) is boolean.value


def test_the_query_tests_pass_and_bad_updates_are_refused(data, tmp_path):
    folder = data / "w3c" / "protocol"
    manifest = rdflib.Graph().parse(folder / "manifest.ttl")
    files = {
        str(manifest.value(one, RDFS.label)): folder / manifest.value(one, UT.graph).rpartition("/")[2]
        for one in manifest.objects(None, UT.graphData)
    }
    tests = [test for test in manifest.subjects(RDF.type, MF.ProtocolTest) if not test.fragment.startswith("update")]
    assert sum("update" not in test.fragment for test in tests) == 20
    with serving(store_with_graphs(tmp_path, files).path) as server:
        for test in tests:
            (request,) = manifest.items(manifest.value(manifest.value(test, MF.action), HT.requests))
            print(test.fragment)  # shown when it fails
            check(server, manifest, request)
