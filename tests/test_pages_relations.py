from urllib.parse import parse_qs, urldefrag, urlsplit

import pytest

from dealgraph.kg.sparql import run_query
from tests.browsing import MARKUP, TOLD, client_of, link, read, texts, wider_world, words
from tests.serving import BROWSER
from tests.stores import Told, put

ADA_AT_ACME = "ada-king_person.executiveOf.acme-corp"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return wider_world(tmp_path_factory.mktemp("relations"))


@pytest.fixture(scope="module")
def client(store):
    return client_of(store)


def under(page, heading, path="p[@class='who']"):
    return texts(page, f"//*[@id='under-{heading}']//li/{path}")


def answers(store, page):
    (query,) = parse_qs(urlsplit(link(page, "Show as SPARQL")).query)["query"]
    with store.read() as snapshot:
        return [row["relation"].value.rpartition("/")[2] for row in run_query(snapshot, query)]


def test_current_ties_come_first_and_the_others_say_what_they_are(client):
    page = read(client, "/page/entity/acme-corp")
    assert under(page, "executives") == [
        "Ada King first reported 4 Mar 2008, last 1 Jun 2009",
        "Bo Lund former first reported 5 Jan 2006, last 5 Mar 2008; end reported 5 Mar 2008",
        "Cy Moor unconfirmed: possible reported 6 Mar 2008",
    ]
    assert texts(page, "//*[@id='under-executives']/h3") == ["Executives 1 current 1 former 1 unconfirmed"]
    assert under(page, "partners") == [
        "Usina Sol reported 1 May 2008",
        "Crane Bank since denied reported 1 Apr 2008; end reported 2 Apr 2008",
        "Elm Foods unconfirmed: denied reported 3 Apr 2008",
    ]
    assert under(page, "located-in") == ["São Luís reported with no date"]
    assert under(page, "other-relations") == [f"Fjord AS might sue {MARKUP} Acme Corp possible reported 1 Jul 2008"]


def test_each_count_leads_to_the_connections_in_that_state(client):
    links = read(client, "/page/entity/acme-corp").xpath("//*[@id='under-executives']/h3//@href")
    found = [texts(read(client, url), "//p[@class='who']/a") for url in links]
    assert found == [["Ada King"], ["Bo Lund"], ["Cy Moor"]]
    assert "None of them is former" in words(read(client, "/page/entity/acme/relations?under=owns&state=former"))
    assert "one of current, former" in words(read(client, "/page/entity/acme/relations?state=gone", 400))


def test_a_tie_shows_the_sentence_that_bears_it_out_and_leads_to_its_place(client):
    page = read(client, "/page/entity/acme-corp")
    sentence = "Ada King is chief executive of Acme Corp."  # not the later "may stay on"
    assert under(page, "executives", "/blockquote")[0] == sentence
    url, anchor = urldefrag(page.xpath("//*[@id='under-executives']//p[@class='source']/a/@href")[0])
    passage = read(client, url).get_element_by_id(anchor).getparent()
    assert words(passage) == sentence
    assert texts(passage, "mark") == ["Ada King", "is chief executive of", "Acme Corp"]


@pytest.mark.parametrize(
    ("key", "type", "headings"),
    [("ada-king_person", "person", ["executive-of", "founder-of"]), ("sao-luis_place", "place", ["located-here"])],
)
def test_people_and_places_have_no_empty_deals(client, key, type, headings):
    page = read(client, f"/page/entity/{key}")
    assert texts(page, "//p[@class='kicker']") == [type]
    assert [group.get("id").removeprefix("under-") for group in page.find_class("group")] == headings
    assert not any(word in words(page.find(".//main")).lower() for word in ("deal", "paid", "candidates", "‹"))


def test_a_connection_has_all_its_reports_and_the_uri_of_its_tie(client):
    assert client.get(f"/tie/{ADA_AT_ACME}", headers={"Accept": BROWSER}).location == f"/page/connection/{ADA_AT_ACME}"
    page = read(client, f"/page/connection/{ADA_AT_ACME}")
    assert texts(page, "//*[@id='standing']") == ["Current. As last reported, Ada King is an executive of Acme Corp."]
    assert texts(page, "//article//span[contains(@class, 'tag')]") == ["possible", "affirmed", "affirmed"]
    assert texts(page, "//*[@id='others']//a") == ["Ada King · founder of · Acme Corp"]
    assert "oee:firstReported" in client.get(link(page, "Turtle")).text
    assert link(page, "Turtle") in str(client.get(f"/page/connection/{ADA_AT_ACME}").headers)
    relation = read(client, link(page, "Relation"))
    assert '"may stay on at"' in client.get(link(relation, "Turtle")).text
    assert link(relation, "3 reports") == f"/page/connection/{ADA_AT_ACME}"


def test_a_connection_answers_to_other_names_and_to_the_other_direction(client):
    assert client.get("/page/connection/bolt-labs.subsidiaryOf.acme").location.endswith("/acme-corp.owns.bolt-labs")
    assert client.get("/page/connection/fjord-as..acme").location.endswith("/acme-corp..fjord-as")
    assert client.get("/page/entity/acme/relations?under=owns").location.endswith("/acme-corp/relations?under=owns")
    read(client, "/page/connection/bolt-labs.owns.acme-corp", 404)


def test_what_no_report_affirms_is_no_fact_and_has_no_uri(client):
    page = read(client, "/page/connection/cy-moor_person.executiveOf.acme-corp")
    assert words(page.get_element_by_id("standing")).startswith("Unconfirmed. No report affirms that Cy Moor")
    assert not page.find_class("data") and not page.xpath("//link[@rel='alternate']")


def test_the_sparql_of_each_heading_and_connection_gives_the_same_relations(client, store):
    seen = []
    for url in read(client, "/page/entity/acme-corp/relations").xpath("//nav[@class='tabs']/a/@href"):
        listing, own = read(client, url), []
        for address in listing.xpath("//a[contains(@href, '/connection/')]/@href"):
            page = read(client, address)
            keys = [href.rpartition("/")[2] for href in page.xpath("//a[. = 'Relation']/@href")]
            assert sorted(answers(store, page)) == sorted(keys)
            own += keys
        assert sorted(answers(store, listing)) == sorted(own)
        seen += own
    assert len(set(seen)) == len(TOLD)


def test_a_document_lists_its_relations_with_their_stances(client):
    page = read(client, f"/page/document/{TOLD[7].document().key}")
    assert texts(page, "//*[@id='relations']//li") == [
        "Cy Moor executive of Acme Corp possible could lead · Passage · Relation"
    ]


def test_portuguese_words_say_so_wherever_they_stand(client):
    (told,) = (told for told in TOLD if told.subject == "Usina Sol")
    sentence = f"Usina Sol {told.phrase} Acme Corp."
    document = read(client, f"/page/document/{told.document().key}")
    assert texts(document, "//*[@lang='pt']") == [told.title, told.phrase, f"{told.title} {sentence}"]
    assert texts(read(client, "/page/entity/usina-sol"), "//*[@lang='pt']") == [sentence, told.title, told.title]
    assert read(client, "/page/entity/ada-king_person").xpath("//@lang") == ["en"]


def test_home_search_and_the_list_of_entities_give_types_and_counts(client):
    home = read(client, "/")
    assert texts(home, "//dt[. = 'Relations']/../dd") == [f"{len(TOLD)}7 current or former ties"]
    people = texts(read(client, link(home, "3 people")), "//main//li")
    assert people == ["Ada King person2 connections", "Bo Lund person1 connection", "Cy Moor person1 connection"]
    assert texts(read(client, "/search?q=sao"), "//*[@id='entities']//li") == ["São Luís place1 connection"]
    assert texts(read(client, "/search?q=acm"), "//*[@id='entities']//li") == ["Acme Corp5 deals, 10 connections"]


def test_many_connections_and_reports_lose_nothing_between_pages(tmp_path):
    told = [Told("2008-01-01", f"Firm{n} Ltd", "backs", "Hub SA", "partnerOf", id=str(n)) for n in range(60)]
    told += [Told("2008-01-01", "Twin Ltd", f"fights round {n} with", "Hub SA", id=f"r{n}") for n in range(60)]
    client = client_of(put(tmp_path, *told))
    entity = read(client, "/page/entity/hub-sa")
    assert len(under(entity, "partners")) == 10
    for url, path in (
        (link(entity, "All 60"), "//blockquote"),
        (link(entity, "60 reports"), "//blockquote"),
        ("/entities", "//main//li[contains(., 'Firm')]"),
    ):
        seen = []
        while url:
            page = read(client, url)
            seen += texts(page, path)
            url = next(iter(page.xpath("//a[@rel='next']/@href")), None)
        assert len(seen) == len(set(seen)) == 60
