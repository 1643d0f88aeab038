import csv
import io
from urllib.parse import urlencode

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from dealgraph.documents.claim import Kind, Status
from dealgraph.kg.listing import SORTS
from dealgraph.kg.sparql import run_query
from tests.browsing import client_of, link, listed, read, words, world


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return world(tmp_path_factory.mktemp("filters"))


@pytest.fixture(scope="module")
def client(store):
    return client_of(store)


def rows(client, url):
    return list(csv.DictReader(io.StringIO(client.get(url).text)))


@pytest.mark.parametrize(
    ("query", "parties"),
    [
        ("party=ACM&kind=acquisition", ["Elm Foods", "Bolt Labs", "Gale Wind"]),
        ("status=completed", ["Dune Solar"]),
        ("year=2010&sort=amount", ["Loan to Acme", "Elm Foods"]),
        ("min_amount=$300 million&max_amount=1bn", ["Bolt Labs", "Dune Solar"]),
        ("party=crane+bank&sort=date", ["Dune Solar", "Loan to Acme", "Heath Trust"]),
        ("party=Ivy+Media", []),
    ],
)
def test_filters(client, query, parties):
    labels = listed(read(client, f"/deals?{query}"))
    assert all(party in label for party, label in zip(parties, labels, strict=True))


SUMS = st.sampled_from(["0", "1e9", "300m", "50000000", "50000000.01", "0.0000000000000000000000001", "1e18"])
FIELDS = {
    "party": st.sampled_from(["Acme", "ACM", "crane-bank", "<b>Kiln</b> Inc", 'x" } DROP', "Ivy Media"]),
    "kind": st.sampled_from(Kind),
    "status": st.sampled_from(Status),
    "year": st.integers(2008, 2012),
    "min_amount": SUMS,
    "max_amount": SUMS,
    "min_confidence": st.floats(0, 1) | st.sampled_from([0.7, 0.95]),
}
FILTERS = st.lists(st.sampled_from(list(FIELDS)), max_size=3).flatmap(
    lambda names: st.fixed_dictionaries({name: FIELDS[name] for name in names})
)


@given(FILTERS, st.sampled_from([sign + name for name in SORTS for sign in ("", "-")]))
@example({}, "claims")
@example({}, "date")
def test_the_page_the_csv_and_the_sparql_give_the_same_deals_in_the_same_order(client, store, filters, sort):
    query = urlencode(filters | {"sort": sort})
    page = read(client, f"/deals?{query}")
    urls = [f"/deals.csv?{query}", f"/query?show=deals&{query}"]
    if shown := page.xpath("//td[@class='name']/a/@href"):
        urls = [link(page, "Download CSV"), link(page, "Show as SPARQL")]
    with store.read() as snapshot:
        selected = [row["deal"].value for row in run_query(snapshot, read(client, urls[1]).findtext(".//textarea"))]
    assert [row["uri"] for row in rows(client, urls[0])] == selected
    assert [url[-16:] for url in shown] == [uri[-16:] for uri in selected]


def test_a_formula_stays_text_in_csv(client):
    (row,) = rows(client, "/deals.csv?kind=payment")
    assert row["payers"] == "'+SUM(A1) Ltd"
    assert row["evidence"].startswith("'+SUM(A1) Ltd paid <img")


@pytest.mark.parametrize(
    "query",
    ["min_amount=lots", "max_amount=1e40", "year=0", "min_confidence=nan", "kind=gift", "status=x", "sort=--date"],
)
def test_a_bad_filter_is_named_and_never_ignored(client, query):
    page = read(client, f"/deals?party=Acme&{query}", 400)
    assert f"“{query.partition('=')[2]}” is not" in words(page)
    assert page.xpath("//input[@name='party']/@value") == ["Acme"]
    assert not listed(page)
    assert client.get(f"/deals.csv?{query}").status_code == 400
    assert client.get(f"/query?show=deals&{query}").status_code == 400


def test_an_unknown_party_gets_suggestions(client):
    page = read(client, "/deals?party=Cra&kind=loan")
    assert listed(read(client, link(page, "Crane Bank"))) == ["Loan to Acme Corp from Crane Bank"]
