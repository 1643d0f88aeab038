"""Relations in the store: their entities, the ties that they imply, and browsing them."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from dealgraph.app import open_store
from dealgraph.documents.relation import Tie
from dealgraph.kg import browse, browse_entity, browse_relations, browse_search
from dealgraph.kg.records import Action, Decision, Findings, Stage, State
from dealgraph.ontology.terms import declared_names
from tests.stores import Said, Told, deals, put, quads

BID = Said("2008-06-11", "Acme bids $46 billion.", "Acme Corp=AC@ACM", "Bolt Inc")


def rows(store, query):
    found = open_store(store.path).query(query)
    return sorted(tuple(str(value).rpartition("/")[2].rpartition("#")[2] for value in row.values()) for row in found)


def facts(store):
    return rows(store, f"SELECT ?s ?p ?o {{ VALUES ?p {{ {' '.join(f'oee:{tie}' for tie in Tie)} }} ?s ?p ?o }}")


def types(store):
    query = "SELECT ?e ?type { ?e a ?type VALUES ?type { oee:Organisation oee:Person oee:Place } }"
    return dict(rows(store, query))


def chief(published, stance="affirmed", person="Ada King"):
    return Told(published, f"person:{person}", f"is the {stance} chief of", "Acme", "executiveOf", stance)


def test_each_tie_is_a_property():
    assert set(Tie) <= declared_names()


def test_a_relation_is_in_its_documents_graph_on_the_deals_entities(tmp_path):
    store = put(tmp_path, BID, Told("2008-01-01", "AC", "flirts with", "Bolt"))
    query = """SELECT ?s ?phrase ?o ?stance ?words { ?deal oee:payer ?s ; oee:target ?o . GRAPH ?g {
        ?r a oee:Relation ; oee:subject ?s ; oee:object ?o ; oee:phrase ?phrase ; oee:stance ?stance ;
           oee:evidence [ oa:hasSource ?g ; oa:hasSelector/oa:exact ?words ] } }"""
    assert rows(store, query) == [("acme-corp", "flirts with", "bolt-inc", "affirmed", "AC flirts with Bolt.")]
    assert facts(store) == rows(store, "SELECT * { ?tie a oee:Tie }") == []


def test_symmetric_and_mirrored_ties_are_stated_both_ways_and_held_once(tmp_path):
    store = put(
        tmp_path,
        Told("2008-01-01", "Acme", "owns", "Bolt", "owns"),
        Told("2008-01-02", "Bolt", "é uma unidade da", "Acme", "subsidiaryOf"),
        Told("2008-01-03", "Cask", "partners", "Acme", "partnerOf"),
        Told("2008-01-04", "Acme", "partners", "Cask", "partnerOf"),
    )
    assert facts(store) == [
        ("acme", "owns", "bolt"), ("acme", "partnerOf", "cask"), ("bolt", "subsidiaryOf", "acme"),
        ("cask", "partnerOf", "acme"),
    ]  # fmt: skip
    supports = rows(store, "SELECT ?tie (COUNT(*) AS ?n) { ?tie a oee:Tie . ?r oee:supports ?tie } GROUP BY ?tie")
    assert supports == [("acme.owns.bolt", "2"), ("acme.partnerOf.cask", "2")]


@pytest.mark.parametrize(
    ("reports", "tie"),
    [
        ("2008 affirmed, 2009 affirmed", ("True", "2008", "2009", "None")),
        ("2008 affirmed, 2009 former, 2010 former", ("False", "2008", "2010", "2009")),
        ("2008 affirmed, 2009 denied", ("False", "2008", "2008", "2009")),
        ("2008 affirmed, 2008 former", ("False", "2008", "2008", "2008")),
        ("2007 former, 2008 affirmed, 2009 possible", ("True", "2007", "2008", "None")),
        ("2008 former", ("False", "2008", "2008", "2008")),
        ("2008 affirmed, - former", ("False", "2008", "2008", "None")),
        ("- affirmed, 2008 denied", ("False", "None", "None", "2008")),
        ("- affirmed", ("True", "None", "None", "None")),
        ("2008 possible, 2009 denied", None),
    ],
)
def test_a_tie_is_current_until_it_is_reported_as_former_or_denied(tmp_path, reports, tie):
    for year, stance in map(str.split, reversed(reports.split(", "))):
        store = put(tmp_path, chief(None if year == "-" else f"{year}-05-01", stance))
    query = """SELECT ?current (YEAR(?a) AS ?first) (YEAR(?b) AS ?last) (YEAR(?c) AS ?end) { ?t oee:current ?current
        OPTIONAL { ?t oee:firstReported ?a } OPTIONAL { ?t oee:lastReported ?b } OPTIONAL { ?t oee:endReported ?c } }"""
    assert rows(store, query) == ([tie] if tie else [])
    assert facts(store) == ([("ada-king_person", "executiveOf", "acme")] if tie and tie[0] == "True" else [])


def test_people_and_places_stay_apart_from_organisations_of_their_names(tmp_path):
    store = put(
        tmp_path,
        Said("2008-01-01", "It pays $1 billion.", "Ada King Corp", "Fizz"),
        Said("2008-01-02", "It pays $2 billion.", "Ada King", "Dyne"),
        Told("2008-01-03", "person:Ada King", "founded", "Ada King Corp", "founderOf"),
        Told("2008-01-04", "Fizz", "is in", "place:Fizz", "locatedIn"),
    )
    assert types(store) == {
        "ada-king-corp": "Organisation", "ada-king_person": "Person", "fizz": "Organisation", "fizz_place": "Place",
    }  # fmt: skip
    assert rows(store, "SELECT ?e { ?e a oee:Place, oee:EconomicAgent }") == []


def test_a_deals_party_may_be_a_person_or_a_country(tmp_path):
    store = put(
        tmp_path,
        Said("2008-01-01", "She lends $1 billion.", "Ada King", payee="Brazil", kind="loan"),
        Told("2008-01-03", "person:Ms. Ada B. King", "lives in", "place:Brasil"),
    )
    assert types(store) == {"ada-king": "Person", "brazil": "Place"}
    assert rows(store, "SELECT ?s ?o { ?r oee:phrase ?p ; oee:subject ?s ; oee:object ?o }") == [("ada-king", "brazil")]


@pytest.mark.parametrize("name", ["King", "Ada", "Mr. King", "da Silva", "A. King", "King Jr."])
def test_a_bare_name_joins_nobody_across_documents(tmp_path, name):
    store = put(tmp_path, chief("2008-01-01", person=name), chief("2008-01-02", person=name), chief("2008-01-03"))
    assert len({person for person, _, _ in facts(store)}) == 3


def test_relations_change_no_deal(tmp_path):
    news = BID, Said("2008-06-12", "It is $46 billion.", "Delta", "Bolt"), replace(BID, payer="Delta Lloyd NV")
    told = [Told(f"2008-01-0{n}", "Delta Lloyd NV=Delta", "sues", "Bolt Systems Inc=Bolt") for n in range(1, 9)]
    assert deals(put(tmp_path / "with", *news, *told)) == deals(put(tmp_path / "without", *news))


def test_an_editor_can_merge_two_people(tmp_path):
    store = put(tmp_path, chief("2008-01-01"), chief("2009-01-01", "former", "Augusta King"))
    with store.write() as writer:
        keys = "ada-king_person", "augusta-king_person"
        names = tuple(name for key in keys for name in browse_entity.names_of(writer.catalog, key))
        writer.decide(Decision(Action.MERGE, datetime(2024, 1, 1, tzinfo=UTC), "editor", names=names))
    assert rows(store, "SELECT ?current { ?tie oee:current ?current }") == [("False",)]


def test_removing_or_replacing_a_document_takes_its_relations_out(tmp_path):
    ending = replace(chief("2009-01-01", "former"), url="http://example.org/ending")
    other = replace(chief("2009-01-01", person="Bo Lund"), url=ending.url)
    store = put(tmp_path / "a", chief("2008-01-01"), ending)
    assert quads(put(store.path, other)) == quads(put(tmp_path / "b", chief("2008-01-01"), other))
    open_store(store.path).remove(ending.url)
    assert quads(store) == quads(put(tmp_path / "c", chief("2008-01-01")))
    assert b"lund" not in b"".join(path.read_bytes() for path in store.path.rglob("*") if path.is_file()).lower()


def test_a_stage_that_never_ran_is_missing_but_not_outdated(tmp_path):
    versions, document = {Stage.DEALS: "by-hand", Stage.RELATIONS: "new"}, BID.document()
    with put(tmp_path, BID).write() as writer:
        shelf = writer.shelf
        assert shelf.missing_stages(document, versions) == {Stage.RELATIONS}
        assert list(shelf.outdated(lambda _: versions, False)) == []
        assert [stages for _, stages in shelf.outdated(lambda _: versions, False, {*Stage})] == [{Stage.RELATIONS}]
        shelf.update(document, Findings({Stage.RELATIONS: "old"}))
        assert [stages for _, stages in shelf.outdated(lambda _: versions, False)] == [{Stage.RELATIONS}]
        assert len(writer.catalog.testimonies(document.key)) == 1


def test_browsing_an_entitys_relations(tmp_path):
    store = put(
        tmp_path,
        *(chief(f"200{n}-01-01", "former", "Bo Lund") for n in range(3)),
        chief("2008-01-01"),
        chief("2008-01-02", "possible", "Cy Dunn"),
        Told("2008-01-03", "Acme", "partners", "Zed", "partnerOf"),
        Told("2008-01-03", "Able", "partners", "Acme", "partnerOf"),
        left := Told("2008-01-04", "Acme", "has left", "place:São Luís"),
    )
    with store.read() as snapshot:
        catalog = snapshot.catalog
        found = browse_relations.headings(catalog, "acme")
        assert [(one.title, one.count) for one in found] == [("Executives", 3), ("Partners", 2), ("Other relations", 1)]
        chiefs = browse_relations.related(catalog, "acme", found[0], 9)
        assert [(one.entity.label, one.state, one.connection.reports) for one in chiefs] == [
            ("Ada King", State.CURRENT, 1), ("Bo Lund", State.ENDED, 3), ("Cy Dunn", State.UNCONFIRMED, 1),
        ]  # fmt: skip
        assert browse_relations.related(catalog, "acme", found[0], 1, 1) == chiefs[1:2]
        reports = browse_relations.reports_of(catalog, chiefs[1].connection.ends, 2)
        assert [one.source.published for one in reports] == ["2002-01-01", "2001-01-01"]
        (own,) = browse_relations.relations_in(catalog, left.document().key)
        assert (own.phrase, own.sentence) == ("has left", "Acme has left São Luís.")
        assert browse_relations.relation_called(catalog, own.key) == own
        assert [match.key for match in browse_search.find_entities(catalog, "sao lu", 9)] == ["sao-luis_place"]
        assert [match.type for match in browse_search.find_entities(catalog, "lund", 9)] == ["person"]
        assert browse_entity.count_sources(catalog, "acme") == browse.count_relations(catalog) == 8
        assert browse.count_ties(catalog) == 4
