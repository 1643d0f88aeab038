import shutil
from datetime import timedelta

import lxml.html
import pytest

from dealgraph.kg.sparql import run_query
from dealgraph.kg.store import Store
from tests.browsing import ACME, BOLT, NEWS, client_of, link, listed, read, texts, words, world
from tests.stores import Said, Told, deals, put, quads

BOLT_DEAL = "Acquisition of Bolt Labs by Acme Corp"
FIGURE = "/candidates?party=Acme&kind=acquisition"
FIRST_BID = "//article[contains(., '$900m')]"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return world(tmp_path_factory.mktemp("curation"))


@pytest.fixture
def store(original, tmp_path):
    return Store(shutil.copytree(original.path, tmp_path / "store"))


@pytest.fixture
def client(store):
    return client_of(store, curate=True)


def submit(client, page, button, within="", headers=None, **changes):
    form = page.xpath(f"{within}//form[button = $text]", text=button)[0]
    return client.post(form.action, data=dict(form.form_values()) | changes, headers=headers)


def click(client, page, button, within="", **changes):
    response = submit(client, page, button, within, **changes)
    assert response.status_code == 303, response.text
    return read(client, response.location)


def price(store):
    (deal,) = deals(store, party=BOLT)
    return deal.amount.value


def decisions(store):
    with store.read() as snapshot:
        return snapshot.catalog.decisions()


def test_accepting_a_candidate_changes_the_deal_and_undoing_restores_the_graph(client, store):
    before = quads(store)
    page = click(client, read(client, FIGURE), "Accept", FIRST_BID)
    assert price(store) == 900e6
    assert texts(page, "//h1") == ["Candidates"] and texts(page, f"{FIRST_BID}//*[@class='tag accepted']")
    (made,) = decisions(store)
    assert len(made.claims) == 1 and made.made_at.utcoffset() == timedelta(0)
    with store.read() as snapshot:
        provenance = "?d a oee:Decision; oee:editor ?who; prov:endedAtTime ?when; oee:concerns/oee:amount 900000000.0"
        assert run_query(snapshot, f"ASK {{ {provenance} }}")
    assert "$900m" in words(read(client, link(page, "Accepted a candidate")))
    assert "undone" in words(click(client, page, "Undo"))
    assert quads(store) == before


def test_decisions_outlive_ingest_and_fusion(client, store):
    click(client, read(client, FIGURE), "Accept", FIRST_BID)
    click(client, read(client, link(read(client, "/deals"), "Loan to Acme Corp from Crane Bank")), "Reject deal")
    earlier = Said("2008-01-20", "Acme Corp wants Bolt Labs for $1 billion.", ACME, BOLT, status="proposed")
    put(store.path, earlier, *NEWS, deal_threshold=0.2)
    assert price(store) == 900e6
    assert not deals(store, kind="loan")


def test_a_rejected_deal_is_neither_listed_nor_counted_and_can_be_restored(client, store):
    assert texts(read(client, "/page/ontology"), "//*[@id='Deal']/*[@class='count']") == ["7"]
    page = click(client, read(client, link(read(client, "/deals"), BOLT_DEAL)), "Reject deal")
    assert texts(read(client, "/page/ontology"), "//*[@id='Deal']/*[@class='count']") == ["6"]
    assert "An editor rejected this deal" in words(page)
    assert len(decisions(store)[0].claims) == 3
    reader = client_of(store)
    assert BOLT_DEAL not in listed(read(reader, "/deals"))
    assert "$1bn" not in words(read(reader, "/page/entity/acme-corp"))
    assert "rejected" in words(read(reader, link(page, "Claim")))
    click(client, read(client, "/hidden"), "Restore")
    assert BOLT_DEAL in listed(read(reader, "/deals"))


def test_an_editor_sees_a_doubtful_deal_and_can_accept_it(client, store):
    assert "Ivy Media" in words(read(client, FIGURE))
    assert "Ivy Media" not in words(read(client_of(store), FIGURE))
    assert "Every deal is listed" in words(click(client, read(client, "/hidden"), "Accept"))
    assert len(deals(store, party="Ivy Media")) == 1


def test_merging_names_every_name_and_splitting_takes_one_out(client, store):
    before = quads(store)
    page = click(client, read(client, "/page/entity/fjord-as"), "Merge", other="acme")
    assert texts(page, "//h1") == ["Acme Corp"]
    assert decisions(store)[0].names == ("Acme", "Acme Corp", "Fjord AS")
    page = click(client, page, "Split", "//li[contains(., 'Fjord AS')]")
    assert decisions(store)[1].names == ("Fjord AS",)
    assert texts(read(client, "/page/entity/fjord-as"), "//h1") == ["Fjord AS"]
    page = click(client, read(client, link(page, "Split off “Fjord AS”")), "Undo")
    assert "No decisions yet" in words(click(client, page, "Undo"))
    assert quads(store) == before


def test_entities_that_share_the_first_word_are_one_click_from_a_merge(client, store):
    put(store.path, Said("2012-02-01", "Crane Holdings bought Craneware Inc.", "Crane Holdings", "Craneware Inc"))
    page = read(client, "/page/entity/crane-bank")
    assert texts(page, "//*[@id='identity']//li/a") == ["Crane Holdings"]
    click(client, page, "Merge", "//li")
    assert decisions(store)[0].names == ("Crane Bank", "Crane Holdings")


def test_people_merge_with_people_and_split_under_their_plain_names(client, store):
    put(
        store.path,
        Told("2012-02-01", "person:Robert Crane", "heads", "Crane Bank", "executiveOf"),
        Told("2012-02-02", "person:Bob Crane", "runs", "Crane Bank", "executiveOf"),
        Told("2012-02-03", "Crane Bank", "is based in", "place:Crane", "locatedIn"),
    )
    page = read(client, "/page/entity/robert-crane_person")
    assert texts(page, "//*[@id='identity']//li/a") == ["Bob Crane"]
    page = click(client, page, "Merge", other="Bob Crane")
    assert "Merged “Bob Crane”, “Robert Crane”" in words(page) and "‹" not in words(page)
    assert link(page, "2 reports")
    click(client, page, "Split", "//li[contains(., 'Bob Crane')]")
    executives = texts(read(client, "/page/entity/crane-bank"), "//*[@id='under-executives']//p[@class='who']/a")
    assert executives == ["Bob Crane", "Robert Crane"]


@pytest.mark.parametrize(
    ("url", "button", "changes", "status", "message"),
    [
        (FIGURE, "Accept", {"claim": "gone"}, 404, "no such claim"),
        (FIGURE, "Reject deal", {"deal": "gone"}, 404, "no such deal"),
        ("/page/entity/acme", "Merge", {"other": "Nobody"}, 400, "No entity is called"),
        ("/page/entity/acme", "Merge", {"other": "ACM"}, 400, "one entity already"),
        ("/page/entity/acme", "Split", {"name": "Bolt Labs"}, 400, "not one of several names"),
    ],
)
def test_a_senseless_decision_is_refused(client, store, url, button, changes, status, message):
    response = submit(client, read(client, url), button, **changes)
    assert response.status_code == status and message in response.text
    assert not decisions(store)


def test_a_running_ingest_is_reported_and_the_decision_can_be_tried_again(client, store):
    with store.write():
        response = submit(client, read(client, FIGURE), "Accept", FIRST_BID)
    assert response.status_code == 503 and "an ingest is running" in response.text
    assert not decisions(store)
    click(client, lxml.html.fromstring(response.text), "Try again")
    assert price(store) == 900e6


@pytest.mark.parametrize(
    ("headers", "changes"),
    [
        ({}, {"token": ""}),
        ({}, {"token": "gue§§"}),
        ({"Origin": "https://elsewhere.example"}, {}),
        ({"Origin": "null"}, {}),
        ({"Origin": "http://localhost:9"}, {}),
        ({"Sec-Fetch-Site": "same-site"}, {}),
        ({"X-Forwarded-For": "192.0.2.1"}, {}),
    ],
)
def test_a_forged_or_forwarded_form_is_refused(client, store, headers, changes):
    assert submit(client, read(client, FIGURE), "Accept", headers=headers, **changes).status_code == 403
    assert not decisions(store)


def test_only_a_local_post_to_a_curating_server_decides(client, store):
    page = read(client, FIGURE)
    assert client.get("/curate/accept").status_code == 405
    assert client.get(FIGURE, environ_overrides={"REMOTE_ADDR": "192.0.2.1"}).status_code == 403
    assert client.get(FIGURE, headers={"Via": "1.1 proxy"}).status_code == 403
    refusal = submit(client_of(store), page, "Accept")
    assert refusal.status_code == 403 and "read-only" in refusal.text
    assert not decisions(store)


@pytest.mark.parametrize("back", ["https://elsewhere.example/", "//elsewhere.example", "/\\x", "//[", "/curate/undo"])
def test_the_way_back_never_leaves_the_site(client, back):
    location = submit(client, read(client, FIGURE), "Accept", back=back).location
    assert location.startswith(("/?decided=", "/decisions?decided="))


def test_a_store_with_a_public_base_is_curated_under_its_path(tmp_path):
    client = client_of(world(tmp_path, "https://example.org/kg/"), curate=True)
    location = submit(client, read(client, f"/kg{FIGURE}"), "Accept").location
    assert location.startswith(f"/kg{FIGURE}&decided=")
