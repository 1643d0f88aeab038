"""Every URI that the graph mints dereferences."""

import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from urllib.parse import urldefrag, urljoin

import pytest
from pyoxigraph import DefaultGraph, NamedNode, RdfFormat, parse

from dealgraph.app.api import open_store
from dealgraph.documents.cleaning import make_document
from dealgraph.endpoint.app import create_app
from dealgraph.endpoint.formats import RDF_TYPES
from dealgraph.kg.records import Findings, Stage
from dealgraph.ontology.terms import DEFAULT_BASE, ontology_triples, ontology_xml
from tests import owlapi
from tests.serving import BROWSER, PROTEGE, fetch, serving, small_store
from tests.stores import Said, deals, put

PUBLIC = "https://deals.example/news/graph/"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return small_store(tmp_path_factory.mktemp("store"))


@pytest.fixture(scope="module")
def server(store):
    with serving(store.path) as server:
        yield server


def triples(answer):
    assert answer.status == 200
    return {quad.triple for quad in parse(answer.body, RdfFormat.from_media_type(answer.headers.get_content_type()))}


def links(headers, relation):
    found = (re.fullmatch(r'<(.*)>; rel="(\w+)"(?:; type="(.*)")?', link) for link in headers.get_all("Link") or ())
    return {link[3]: link[1] for link in found if link[2] == relation}


def dereference(url, accept, **headers):
    answer = fetch(url, Accept=accept, **headers)
    assert answer.headers["Vary"] == "Accept", url
    if url.endswith("/ontology") and accept != BROWSER:
        return answer
    assert answer.status == 303, url
    return fetch(urljoin(url, answer.headers["Location"]), Accept=accept, **headers)


def crawl(store, root, media_types, **headers):
    """Each minted URI has a page, and RDF that holds all that the graph says of it. Returns their number."""
    with store.read() as snapshot:
        base, said = snapshot.base, {}
        for quad in snapshot.graph.quads_for_pattern(None, None, None, DefaultGraph()):
            for term in quad.triple:
                if isinstance(term, NamedNode) and term.value.startswith(base):
                    said.setdefault(urldefrag(term.value).url, {}).setdefault(term, set())
            if quad.subject.value.startswith(base):
                said[urldefrag(quad.subject.value).url][quad.subject].add(quad.triple)
    for uri, terms in said.items():
        url = root + uri.removeprefix(base)
        page = dereference(url, BROWSER, **headers)
        assert (page.status, page.headers.get_content_type()) == (200, "text/html"), uri
        for media_type in media_types:
            answer = dereference(url, media_type, **headers)
            found = triples(answer)
            assert answer.headers.get_content_type() == media_type
            assert set(terms) <= {triple.subject for triple in found}, uri
            assert uri == base + "ontology" or set().union(*terms.values()) <= found, uri
    return len(said)


def test_a_crawl_finds_no_dead_uri_in_any_format(store, server):
    assert crawl(store, server.url, RDF_TYPES.values()) == 1 + 6 + 7 + 17 + 14 + 1 + 7 + 4


def test_a_crawl_of_the_demo_finds_no_dead_uri(tmp_path):
    with serving(tmp_path, command="demo") as server:
        assert crawl(open_store(tmp_path).store, server.url, ["text/turtle"]) > 50


def test_a_description_has_the_links_to_it(store, server):
    (deal,) = deals(store, party="Yahoo Inc")
    found = triples(server.fetch("data/entity/yahoo-inc.nt"))
    assert NamedNode(f"{DEFAULT_BASE}deal/{deal.key}") in {triple.subject for triple in found}


def test_any_members_uri_leads_to_the_resource(tmp_path):
    store = put(
        tmp_path,
        Said("2008-01-02", "Acme Corp will buy Bolt Inc for $5 million.", "Acme Corp", "Bolt Inc"),
        Said("2008-01-03", "Acme Corporation is buying Bolt Inc for $5 million.", "Acme Corporation", "Bolt Inc"),
        selector="latest",
    )
    (deal,), client = deals(store), create_app(store).test_client()
    (buyer,) = (party.entity for party in deal.named("payer"))
    assert len(deal.claims) == 2
    for type, key, members in [("deal", deal.key, deal.claims), ("entity", buyer, ["acme-corp", "acme-corporation"])]:
        for member in members:
            assert client.get(f"/{type}/{member}").location == f"/data/{type}/{key}.ttl"
            assert client.get(f"/{type}/{member}", headers={"Accept": BROWSER}).location == f"/page/{type}/{key}"
            assert client.get(f"/data/{type}/{member}.nt", follow_redirects=True).request.path.endswith(f"/{key}.nt")


@pytest.mark.parametrize(
    ("path", "accept", "status", "media_type"),
    [
        ("deal/none", "text/turtle", 404, "text/plain"),
        ("deal/none", BROWSER, 404, "text/html"),
        ("data/deal/none.ttl", BROWSER, 404, "text/plain"),
        ("data/entity/intel-corp.pdf", BROWSER, 404, "text/plain"),
        ("data/entity/intel-corp.ttl?page=2", "*/*", 404, "text/plain"),
        ("data/entity/intel-corp.ttl?page=0", "*/*", 400, "text/plain"),
        ("entity/intel-corp", "image/png", 406, "text/plain"),
    ],
)
def test_errors(server, path, accept, status, media_type):
    answer = server.fetch(path, Accept=accept)
    assert (answer.status, answer.headers.get_content_type()) == (status, media_type)


@pytest.mark.parametrize("path", ["page/entity/intel-corp", "data/entity/intel-corp.rdf", "ontology", "page/ontology"])
def test_each_form_has_a_tag_and_links_to_the_others(server, path):
    answer = server.fetch(path)
    others = links(answer.headers, "alternate")
    assert {*others, answer.headers.get_content_type()} == {"text/html", *RDF_TYPES.values()}
    for media_type, url in others.items():
        assert server.fetch(url).headers.get_content_type() == media_type
    assert server.fetch(path, If_None_Match=answer.headers["ETag"]).status == 304
    assert server.fetch(path, "HEAD").headers["ETag"] == answer.headers["ETag"]


def test_ten_thousand_links_come_in_pages(tmp_path):
    store = put(tmp_path, base=PUBLIC)
    with store.write() as writer:
        for number in range(10_000):
            writer.shelf.put(
                make_document(f"Note {number}.", id=str(number)), Findings({Stage.SUMMARIES: "-"}, issuer="Acme")
            )
    client, url, pages = create_app(store).test_client(), "/news/graph/data/entity/acme.nt", []
    while url:
        response = client.get(url)
        pages.append(list(parse(response.data, RdfFormat.N_TRIPLES)))
        url = links(response.headers, "next").get(None)
        stated = [quad.object.value for quad in pages[-1] if quad.predicate.value.endswith("#next")]
        assert stated == ([urljoin(PUBLIC, url)] if url else [])
        assert bool(links(response.headers, "prev")) == (len(pages) > 1)
    sources = [quad.subject for page in pages for quad in page if quad.object == NamedNode(PUBLIC + "entity/acme")]
    assert (len(pages), len(sources), len(set(sources))) == (10, 10_000, 10_000)


def test_the_ontology_is_its_file(server):
    answer = server.fetch("ontology", Accept=PROTEGE)
    assert (answer.headers.get_content_type(), answer.body) == ("application/rdf+xml", ontology_xml())
    assert triples(server.fetch("ontology", Accept="application/ld+json")) == set(ontology_triples())
    assert len(triples(server.fetch("ontology/shapes", Accept="application/n-triples"))) > 100


@pytest.mark.system
def test_owlapi_loads_the_served_ontology_and_an_export(store, server, tmp_path):
    open_store(store.path).export(tmp_path / "all.owl", "rdfxml")
    served, exported = owlapi.check_all([server.url + "ontology", tmp_path / "all.owl"])
    assert (served.iri, served.violations, exported.violations) == (DEFAULT_BASE + "ontology", [], [])
    outside = "FILTER (!STRSTARTS(STR(?thing), STR(<ontology>)) && STRSTARTS(STR(?thing), STR(<>)))"
    things = server.query(f"SELECT DISTINCT ?thing {{ ?thing a ?class {outside} }}").rows
    assert exported.individuals - served.individuals == len(things) > len(deals(store))


@pytest.mark.parametrize("prefix", ["/deals", "/data", "/a/b%20c", "/n%C3%A9"])
def test_a_path_may_come_with_the_bases_prefix_or_without(tmp_path, prefix):
    client = create_app(small_store(tmp_path, f"https://deals.example{prefix}/")).test_client()
    for lead in ("", prefix):
        assert client.get(f"{lead}/entity/intel-corp").location == f"{prefix}/data/entity/intel-corp.ttl"
        for path in ("/", "/deals", "/sparql", "/ontology", "/data/entity/intel-corp.ttl"):
            assert client.get(lead + path).status_code == 200


@contextmanager
def nginx(folder, location):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    temporary = "".join(f"{name}_temp_path {folder};" for name in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off; {temporary} "
        f"server {{ listen 127.0.0.1:{port}; location /news/graph/ {{ {location} }} }} }}"
    )
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    with subprocess.Popen([program, "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            while not (folder / "pid").exists():  # written once it listens
                assert process.poll() is None
                time.sleep(0.02)
            yield f"http://127.0.0.1:{port}/news/graph/"
        finally:
            process.terminate()


@pytest.mark.system
@pytest.mark.parametrize("location", ["proxy_pass URL/;", "proxy_pass URL; proxy_set_header Host $host;"])
def test_a_rebased_store_behind_nginx(tmp_path, location):
    store = small_store(tmp_path / "store")
    open_store(store.path).rebase(PUBLIC)
    (folder := tmp_path / "nginx").mkdir()
    with serving(store.path) as server, nginx(folder, location.replace("URL", server.url[:-1])) as root:
        assert crawl(store, root, ["text/turtle"], Host="deals.example") == 57
        assert f"sd:endpoint <{PUBLIC}sparql>" in fetch(root + "sparql", Host="deals.example").text
        (row,) = fetch(root + "sparql?query=SELECT*{?deal+a+oee:Loan}", Host="deals.example").rows
        assert row["deal"].startswith(PUBLIC + "deal/")
        paths = set(re.findall(r'(?:href|src|action)="(/[^"#&]*)', fetch(root, Host="deals.example").text))
        assert len(paths) > 5
        assert {fetch(urljoin(root, path), Host="deals.example").status for path in paths} == {200}
