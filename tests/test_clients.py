"""Real SPARQL and linked-data clients against the real server."""

import json
import subprocess
from pathlib import Path

import pytest
import rdflib
import SPARQLWrapper as wrapper
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper.SPARQLExceptions import QueryBadFormed

from dealgraph.ontology.terms import DEFAULT_BASE, prefixes
from tests.serving import serving, small_store

# rdflib warns of its own deprecated classes.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:(rdflib|SPARQLWrapper)")

OEE = rdflib.Namespace(prefixes()["oee"])
LENDER = f"SELECT ?name {{ ?deal a <{OEE.Loan}> ; <{OEE.payer}> ?lender . ?lender <{rdflib.RDFS.label}> ?name }}"
INTEL = rdflib.URIRef(DEFAULT_BASE + "entity/intel-corp")
COMUNICA = Path(__file__).with_name("comunica")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(small_store(tmp_path_factory.mktemp("store")).path) as server:
        yield server


@pytest.mark.parametrize(
    ("method", "encoding"),
    [(wrapper.GET, wrapper.URLENCODED), (wrapper.POST, wrapper.URLENCODED), (wrapper.POST, wrapper.POSTDIRECTLY)],
)
def test_sparqlwrapper(server, method, encoding):
    def ask(query, result_format):
        client = wrapper.SPARQLWrapper(server.url + "sparql", returnFormat=result_format)
        client.setMethod(method)
        client.setRequestMethod(encoding)
        client.setQuery(query)
        return client.queryAndConvert()

    assert ask(LENDER, wrapper.JSON)["results"]["bindings"][0]["name"]["value"] == "Société Générale"
    assert ask(LENDER, wrapper.XML).getElementsByTagName("literal")[0].firstChild.data == "Société Générale"
    assert ask(LENDER, wrapper.CSV).decode() == "name\r\nSociété Générale\r\n"
    assert ask(LENDER, wrapper.TSV).decode() == '?name\n"Société Générale"\n'
    for graph in (
        ask(f"DESCRIBE <{INTEL}>", wrapper.RDFXML),
        ask(f"DESCRIBE <{INTEL}>", wrapper.JSONLD),
        rdflib.Graph().parse(data=ask(f"DESCRIBE <{INTEL}>", wrapper.TURTLE)),
    ):
        assert str(graph.value(INTEL, rdflib.RDFS.label)) == "Intel Corp"
    with pytest.raises(QueryBadFormed, match="not valid SPARQL"):
        ask("SELECT {", wrapper.JSON)


@pytest.mark.parametrize(("method", "result_format"), [("GET", "xml"), ("POST", "json"), ("POST_FORM", "xml")])
def test_rdflibs_sparql_store(server, method, result_format):
    store = SPARQLStore(server.url + "sparql", method=method, returnFormat=result_format)
    graph = rdflib.Graph(store, rdflib.graph.DATASET_DEFAULT_GRAPH_ID)
    assert [str(row.name) for row in graph.query(LENDER)] == ["Société Générale"]
    fine = graph.value(None, OEE.payer, INTEL)
    assert graph.value(fine, OEE.amount).toPython() == 1_450_000_000
    document = graph.value(graph.value(fine, OEE.bestClaim), rdflib.PROV.wasDerivedFrom)
    assert list(rdflib.Graph(store, document).subjects(rdflib.RDF.type, OEE.Document)) == [document]


def test_rdflib_follows_its_nose(server):
    assert str(rdflib.Graph().parse(server.url + "entity/intel-corp").value(INTEL, rdflib.RDFS.label)) == "Intel Corp"


@pytest.mark.system
def test_comunica(server):
    if not (COMUNICA / "node_modules").is_dir():
        subprocess.run(["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=COMUNICA, check=True)

    def ask(query, *sources):
        command = [COMUNICA / "node_modules/.bin/comunica-sparql", *(server.url + one for one in sources), "-q", query]
        return json.loads(subprocess.check_output(command, timeout=300))

    # It knows the endpoint by its service description, and joins it with a document that it dereferences.
    assert ask(LENDER, "sparql") == [{"name": '"Société Générale"'}]
    assert ask(LENDER, "sparql", "entity/intel-corp") == [{"name": '"Société Générale"'}]
    assert ask(f"SELECT ?name {{ <{INTEL}> <{rdflib.RDFS.label}> ?name }}", "entity/intel-corp") == [
        {"name": '"Intel Corp"'}
    ]
