from decimal import Decimal
from urllib.parse import quote, urldefrag, urljoin

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dealgraph.documents.money import Money
from dealgraph.endpoint.pages.documents import PART
from dealgraph.endpoint.pages.wording import share_price
from dealgraph.kg.browse import candidates
from dealgraph.kg.sparql import run_query
from dealgraph.ontology.terms import declared_names
from tests.browsing import MARKUP, OUTLOOK, REPORT, client_of, link, listed, read, texts, wider_world, words, world
from tests.stores import Said, deals, put

BOLT_DEAL = "Acquisition of Bolt Labs by Acme Corp"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return world(tmp_path_factory.mktemp("pages"))


@pytest.fixture(scope="module")
def client(store):
    return client_of(store)


def figures(page):
    return {words(pair[0]): pair[1].text for pair in page.xpath("//dl[contains(@class, 'figures')]/div")}


def test_home_totals_only_what_is_shown_and_agreed_or_completed(client, store):
    page, (euros,) = read(client, "/"), deals(store, party="Fjord AS")
    assert round(1355e6 + float(euros.dollars.value), -7) == 1.62e9
    assert figures(page) == {"Deals": "7", "Agreed or completed": "$1.62bn", "Entities": "11", "Documents": "11"}
    assert listed(page)[0] == BOLT_DEAL  # not the larger proposal, nor the larger doubtful deal
    assert not any("Ivy Media" in label for label in listed(page))
    assert texts(page, "//figure//tbody/tr")[:2] == ["2008 $1bn", "2009 $300m"]


def test_a_shared_amount_is_kept_apart_and_a_proposal_is_not_counted(client):
    page = read(client, "/page/entity/acme-corp")
    assert texts(page, "//dd[@id='paid']") == ["$1bnand a share of $300m paid with others"]
    assert figures(page)["Received"] == "$314m"
    rows = {words(row[0][0]): texts(row, "td")[1:] for row in page.xpath("//*[@id='counterparts']//tbody/tr")}
    assert rows["Bolt Labs"] == ["1", "$1bn", "–", "–"]
    assert rows["Dune Solar"] == ["1", "–", "–", "$300m"]
    assert rows["Crane Bank"] == ["1", "–", "$50m", "–"]  # as a fellow investor it is no counterpart
    assert rows["Elm Foods"] == ["1", "–", "–", "–"]
    assert sorted(texts(page, "//figure[@class='network']//text")) == sorted(rows)
    assert "Ivy Media" not in rows
    assert figures(read(client, "/page/entity/dune-solar"))["Received"] == "$300m"


def test_a_target_does_not_receive_its_own_price(client):
    page = read(client, "/page/entity/bolt-labs")
    assert texts(page, "//dd[@id='received']/span") == ["–"]
    assert "$" not in words(page.get_element_by_id("counterparts"))


def test_an_entity_shows_its_names_links_and_summaries(client):
    page = read(client, "/page/entity/acme")
    assert texts(page, "//h1") == ["Acme Corp"]
    assert "Also called Acme" in words(page)
    assert page.xpath("//p[contains(., 'Same as')]/a/@href") == ["https://example.org/acme"]
    assert texts(page, "//*[@id='summaries']//li") == ["Sales are up 10%.", "Margins to widen."]


def test_a_deal_shows_its_timeline_and_each_candidate_with_its_marked_sentence(client):
    page = read(client, link(read(client, "/deals"), BOLT_DEAL))
    assert texts(page, "//ol/li") == ["1 Feb 2008 Proposed at $900m", "3 Mar 2008 Agreed at $1bn"]
    *_, last = cards = page.xpath("//article")
    assert len(cards) == 3
    assert texts(last, ".//dd") == ["Acme Corp", "acquire", "Bolt Labs", "$900m", "1 Feb 2008"]
    marks = [(mark.get("class"), mark.text) for mark in last.iter("mark")]
    assert marks == [("payer", "Acme Corp"), ("amount", "$900 million"), ("target", "Bolt Labs")]


def test_a_share_price_is_in_its_deals_currency():
    assert share_price(Decimal("14.50"), Money(Decimal(450_000_000), "EUR")) == "€14.50"
    assert share_price(Decimal("14.50"), None) == "14.50"


def test_a_deal_answers_to_each_of_its_claims(client, store):
    (deal,) = deals(store, party="Bolt Labs")
    for claim in set(deal.claims) - {deal.key}:
        assert client.get(f"/page/deal/{claim}").location == f"/page/deal/{deal.key}"


def test_quintuples_are_those_of_the_graph(store):
    with store.read() as snapshot:
        for candidate in candidates(snapshot.catalog, snapshot.catalog.column("SELECT key FROM claims")):
            for name, parties in (("subject", candidate.subjects), ("object", candidate.objects)):
                claim = snapshot.uris.claim(candidate.testimony.key)
                in_graph = {row[0] for row in run_query(snapshot, f"SELECT ?party {{ {claim} oee:{name} ?party }}")}
                assert in_graph == {snapshot.uris.entity(party.entity) for party in parties}


def test_candidates_stand_under_each_counterpart(client):
    page = read(client, "/candidates?party=ACM&kind=acquisition")
    found = {words(s.find("h2/a")): len(s.xpath(".//article")) for s in page.find_class("counterpart")}
    assert found == {"Bolt Labs": 3, "Elm Foods": 1, "Fjord AS": 1, "Gale Wind": 1}
    assert not page.xpath("//form[@method='post']")


def test_a_long_document_comes_in_parts_and_each_line_leads_to_its_passage(client):
    page = read(client, f"/page/document/{REPORT.key}")
    assert len(REPORT.text) > PART
    assert texts(page, "//details//span[@class='passage']") == ["Sales rose by a tenth.", OUTLOOK]
    url, anchor = urldefrag(page.xpath("//details[@id='line-2']/a/@href")[0])
    second = read(client, url)
    assert words(second.get_element_by_id(anchor).getparent()) == OUTLOOK
    first, last = (part.find_class("text")[0].text_content() for part in (page, second))
    assert REPORT.text.startswith(first) and REPORT.text.endswith(last) and len(first + last) >= len(REPORT.text)
    assert client.get(link(page, "Plain text")).text == REPORT.text


def test_search_finds_entities_and_titles_by_the_beginnings_of_words(client):
    page = read(client, "/search?q=acm")
    assert texts(page, "//*[@id='entities']//li") == ["Acme Corp5 deals"]
    assert texts(page, "//*[@id='documents']//li//a") == ["Acme Corp Annual Report"]
    assert client.get("/suggestions?q=cra+b").json == [
        {"label": "Crane Bank", "type": None, "deals": 3, "note": "3 deals", "url": "/page/entity/crane-bank"}
    ]
    assert "Nothing matches “zebra”" in words(read(client, "/search?q=zebra"))


def test_the_ontology_has_an_anchor_for_each_term_and_the_counts_of_the_graph(client, store):
    page = read(client, "/page/ontology")
    assert declared_names() <= set(page.xpath("//@id"))
    with store.read() as snapshot:
        for term in page.xpath("//*[@id='all-classes']//div"):
            query = f"SELECT DISTINCT ?member {{ ?member a/rdfs:subClassOf* oee:{term.get('id')} }}"
            assert int(words(term[-1])) == len(list(run_query(snapshot, query))), term.get("id")


@pytest.mark.parametrize(("base", "curate"), [(None, True), ("https://example.org/kg/", False)])
def test_no_link_is_dead_or_leaves_the_prefix_and_markup_stays_text(tmp_path, base, curate):
    client, start = client_of(wider_world(tmp_path, base), curate), "/kg/" if base else "/"
    waiting, pages, anchors = [start], {}, set()
    while waiting:
        if (url := waiting.pop()) in pages:
            continue
        assert url.startswith(start)
        with client.get(url, follow_redirects=True) as response:
            assert response.status_code == 200, url
            pages[url] = page = read(client, url) if response.mimetype == "text/html" else None
        if page is None:
            continue
        assert not page.xpath("//*[@onerror] | //script[not(@src)] | //b[. = 'Kiln']")
        assert len(page.xpath("//h1")) == 1 and len(set(page.xpath("//@id"))) == len(page.xpath("//@id"))
        assert all(action.startswith(start) for action in page.xpath("//@action"))
        for target in page.xpath("//@href | //@src"):
            path, anchor = urldefrag(urljoin(url, target))
            anchors |= {(path, anchor)} if anchor else set()
            is_variant = "sort=" in path and "&" in path  # every filter in every order would be thousands
            if path != "https://example.org/acme" and not path.endswith("/sparql") and not is_variant:
                waiting.append(path)
    assert all(pages[path].xpath("//*[@id = $id]", id=anchor) for path, anchor in anchors)
    assert sum(page is not None and MARKUP in words(page) for page in pages.values()) >= 5


def test_an_empty_store_says_what_to_do(tmp_path):
    client = client_of(put(tmp_path), curate=True)
    for url in ("/", "/deals", "/entities", "/documents"):
        assert "dealgraph ingest" in words(read(client, url))
    for url in ("/search", "/candidates", "/decisions", "/hidden", "/page/ontology", "/query"):
        read(client, url)


def test_long_lists_lose_nothing_between_pages(tmp_path):
    names = [f"Firm{number} Ltd" for number in range(60)]
    client = client_of(put(tmp_path, *(Said("2008-01-01", f"Hub SA buys {name}.", "Hub SA", name) for name in names)))
    for url, path, pager in (
        ("/deals", "//td[@class='name']", "//main"),
        ("/candidates?party=Hub+SA", "//h3", "//main"),
        ("/page/entity/hub-sa", "//*[@id='counterparts']//td[1]", "//*[@id='counterparts']"),
        ("/search?q=firm", "//*[@id='entities']//li", "//*[@id='entities']"),
    ):
        seen = []
        while url:
            page = read(client, url)
            seen += texts(page, path)
            url = next(iter(page.xpath(f"{pager}//a[@rel='next']/@href")), None)
        assert len(seen) == len(set(seen)) == 60
    assert len(listed(read(client, "/deals?page=99"))) == 10


@pytest.mark.parametrize(
    ("url", "status", "message"),
    [
        *(
            (f"/page/{type}/nope", 404, f"no such {type}")
            for type in ("deal", "claim", "entity", "document", "decision", "relation", "connection")
        ),
        ("/nowhere", 404, "browse the deals"),
        ("/deals?page=0", 400, "whole number"),
        ("/documents?kind=poem", 400, "one of news, call, report"),
        ("/entities?type=ship", 400, "one of organisation, person, place"),
        ("/page/entity/acme/relations", 404, "has no relations"),
        ("/search?q=" + "a" * 301, 400, "at most 300"),
        ("/query?example=999", 404, "examples"),
        ("/hidden", 403, "--curate"),
    ],
)
def test_errors_are_pages_that_name_the_cause(client, url, status, message):
    assert message in words(read(client, url, status))


@given(
    st.sampled_from(["/search?q=", "/suggestions?q=", "/documents?q=", "/deals?party=", "/candidates?party=",
                     "/deals?min_amount=", "/deals?year=", "/deals?page=", "/deals?min_confidence=", "/page/entity/",
                     "/query?show=deals&party=", "/?decided=", "/deals?_external=", "/entities?type=",
                     "/page/connection/", "/page/connection/acme.", "/page/relation/",
                     "/page/entity/acme-corp/relations?under=", "/page/entity/acme-corp/figures?metric="]),
    st.text(max_size=12) | st.text('"*^:()-.\'\0 aN1e', max_size=6),
)  # fmt: skip
def test_nothing_typed_breaks_a_page(client, url, text):
    assert client.get(url + quote(text, safe="")).status_code in (200, 308, 400, 404)
