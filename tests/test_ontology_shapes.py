"""Small graphs against the SHACL shapes, OWLAPI's DL profile and HermiT."""

import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pyshacl
import pytest
import rdflib
from pyoxigraph import RdfFormat, parse

from dealgraph.app import open_store
from dealgraph.ontology import vocabulary
from dealgraph.ontology.lexicon import predicates
from dealgraph.ontology.terms import OWL_FILE, declared_names, ontology_xml, prefixes, shapes_turtle
from tests import owlapi
from tests.serving import small_store

BASE = "https://deals.example/"
PREFIXES = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in (prefixes(BASE) | {"": BASE}).items())
PARTICULARS = """
    oee:predicate oee:to_buy ; oee:confidence 0.9 ; oee:amount 5000000.0 ; oee:amountMax 6000000.0 ;
    oee:currency "EUR" ; oee:qualifier "about" ; oee:includesDebt true ; oee:stakePercent 51.0 ;
    oee:pricePerShare 14.5 ; oee:paidIn "cash" ; oee:round "Series B" ; oee:date "2011-03" ;
    oee:datePrecision "month" ; oee:year 2011 ; oee:earliest "2011-03-01T00:00:00Z"^^xsd:dateTime ;
    oee:latest "2011-03-31T23:59:59Z"^^xsd:dateTime"""
GOOD = f"""
:acme a oee:EconomicAgent ; rdfs:label "Acme Holdings" ; skos:altLabel "Acme" ; oee:identifier "ticker:ACM" ;
    owl:sameAs <https://companies.example/acme> .
:bolt a oee:EconomicAgent, oee:Organisation ; rdfs:label "Bolt" ; oee:subsidiaryOf :cole ; oee:locatedIn :ohio .
:cole a oee:EconomicAgent, oee:Person ; rdfs:label "Cole" ; oee:owns :bolt ; oee:partnerOf :acme .
:ohio a oee:Place ; rdfs:label "Ohio" .
:deal a oee:Deal, oee:Acquisition ; rdfs:label "Acme buys Bolt" ; oee:payer :acme ; oee:payee :cole ; oee:target :bolt ;
    oee:status "agreed" ; oee:amountUsd 7000000.0 ; oee:usdRateDate "2011-03-01T00:00:00Z"^^xsd:dateTime ;
    oee:claim :claim ; oee:bestClaim :claim ; oee:step :step ; {PARTICULARS} .
:bare a oee:Deal, oee:Investment ; rdfs:label "Bolt raises money" ; oee:payee :bolt ; oee:status "completed" ;
    oee:predicate oee:to_raise ; oee:confidence 0.5 ; oee:claim :rumour ; oee:bestClaim :rumour .
:step a oee:Step ; oee:position 1 ; oee:stepStatus "proposed" ; oee:stepDate "2011" ; oee:stepAmount 4000000.0 ;
    oee:stepCurrency "USD" ; prov:wasDerivedFrom :claim .
:claim a oee:Claim ; oee:subject :acme ; oee:object :bolt ; oee:claimedPayer :acme ; oee:claimedPayee :cole ;
    oee:claimedTarget :bolt ; oee:claimedKind "acquisition" ; oee:claimedStatus "agreed" ; oee:superseded false ;
    oee:rank 1 ; oee:evidence :passage ; oee:extractorVersion "1" ; prov:wasDerivedFrom :story ; {PARTICULARS} .
:rumour a oee:Claim ; oee:predicate oee:to_raise ; oee:claimedPayee :bolt ; oee:claimedKind "investment" ;
    oee:claimedStatus "completed" ; oee:confidence 0.5 ; oee:evidence :passage ; oee:extractorVersion "1" ;
    prov:wasDerivedFrom :story .
:passage a oa:SpecificResource ; oa:hasSource :story ; oa:hasSelector :quote, :offsets ; oee:page 2 .
:quote a oa:TextQuoteSelector ; oa:exact "Acme buys Bolt" .
:offsets a oa:TextPositionSelector ; oa:start 0 ; oa:end 14 .
:story a oee:Document, oee:NewsArticle ; dcterms:title "Acme buys Bolt" ; dcterms:identifier "a1" ;
    dcterms:issued "2011-03-08T00:00:00Z"^^xsd:dateTime ; oee:sourceUrl "https://news.example/a1"^^xsd:anyURI .
:report a oee:Document, oee:AnnualReport ; oee:about :acme ; oee:fiscalYear 2011 .
:summary a oee:Document, oee:Summary ; oee:summarizes :report ; oee:method "lead" ; oee:about :acme ; oee:line :line .
:line a oee:SummaryLine ; oee:position 0 ; oee:text "Acme grew." ; oee:heading "Review" ; oee:evidence :passage ;
    oee:figure :figure .
:figure a oee:Figure ; oee:metric "revenue" ; oee:value -1.5 ; oee:valueMax 2.0 ; oee:unit "USD/share" ;
    oee:basis "guidance" ; oee:adjusted true ; oee:fiscalPeriod "Q3 2011" ; oee:fiscalYear 2011 ; oee:fiscalQuarter 3 .
:relation a oee:Relation ; oee:subject :cole ; oee:object :bolt ; oee:phrase "owns" ; oee:confidence 0.7 ;
    oee:evidence :passage ; oee:stance "affirmed" ; oee:relationType oee:owns ; oee:supports :tie .
:tie a oee:Tie ; oee:subject :cole ; oee:object :bolt ; oee:relationType oee:owns ; oee:current true ;
    oee:firstReported "2011-03-08T00:00:00"^^xsd:dateTime ; oee:lastReported "2011-03-09T00:00:00"^^xsd:dateTime .
:ruling a oee:Decision, prov:Activity ; oee:action "accept" ; oee:concerns :claim ; oee:editor "desk" ;
    prov:endedAtTime "2012-01-01T09:00:00Z"^^xsd:dateTime .
:merger a oee:Decision ; oee:action "merge" ; oee:concernsName "Acme", "Acme Holdings" ;
    prov:endedAtTime "2012-01-01T09:05:00Z"^^xsd:dateTime .
"""
# What to replace in the good graph, by what, and the node that is then at fault.
FAULTS = [
    ("oee:Deal, oee:Acquisition", "oee:Acquisition", "deal"),
    ("oee:Deal, oee:Acquisition", "oee:Deal", "deal"),
    ("oee:Deal, oee:Acquisition", "oee:Deal, oee:Acquisition, oee:Loan", "deal"),
    ("oee:payee :bolt ;", "", "bare"),
    ("oee:payer :acme", 'oee:payer "Acme"', "deal"),
    ('oee:status "agreed"', 'oee:status "rumoured"', "deal"),
    ("oee:bestClaim :claim", "oee:bestClaim :rumour", "deal"),
    ("oee:amount 5000000.0", "oee:amount 5e6", "deal"),
    ("oee:amount 5000000.0", "oee:amount 9000000.0", "deal"),
    ("oee:amount 5000000.0", "oee:amount 1.0, 2.0", "deal"),
    ("oee:amount 5000000.0 ;", "", "deal"),
    ('"EUR"', '"euros"', "deal"),
    ('"2011-03"', '"2011-13"', "deal"),
    ("oee:year 2011 ;", "", "deal"),
    ('"2011-03-31T23:59:59Z"', '"2011-02-28T23:59:59Z"', "deal"),
    ("oee:stakePercent 51.0", "oee:stakePercent 151.0", "deal"),
    ("oee:to_buy", '"buy"', "deal"),
    ("oee:position 1 ;", "", "step"),
    ('oee:claimedKind "acquisition"', 'oee:claimedKind "barter"', "claim"),
    ("oee:rank 1 ; oee:evidence :passage", "oee:rank 1", "claim"),
    ("prov:wasDerivedFrom :story ;", "prov:wasDerivedFrom :acme ;", "claim"),
    (":quote, :offsets", ":quote", "passage"),
    ('oa:exact "Acme buys Bolt"', 'oa:exact ""', "quote"),
    ("oa:start 0", "oa:start 14", "offsets"),
    ('"2011-03-08T00:00:00Z"^^xsd:dateTime', '"2011-03-08"^^xsd:date', "story"),
    ("oee:Document, oee:AnnualReport", "oee:Document", "report"),
    ("oee:summarizes :report ;", "", "summary"),
    ('oee:text "Acme grew." ;', "", "line"),
    ("oee:confidence 0.7", "oee:confidence 1.7", "relation"),
    ('oee:stance "affirmed"', 'oee:stance "denied"', "relation"),
    ("oee:relationType oee:owns ; oee:current", "oee:relationType oee:payer ; oee:current", "tie"),
    ("; oee:supports :tie", "", "tie"),
    ("2011-03-09T", "2011-03-07T", "tie"),
    ("oee:Person", "oee:Person, oee:Organisation", "cole"),
    ("oee:value -1.5", "oee:value 2.5", "figure"),
    ("oee:fiscalQuarter 3", "oee:fiscalQuarter 5", "figure"),
    ('"ticker:ACM"', '"ACM"', "acme"),
    ('rdfs:label "Cole"', 'skos:altLabel "Cole"', "cole"),
    ('oee:action "accept"', 'oee:action "delete"', "ruling"),
    ("oee:concerns :claim ;", "", "ruling"),
]


@pytest.fixture(scope="module")
def shapes():
    return rdflib.Graph().parse(data=shapes_turtle(BASE), format="turtle")


def graph(turtle):
    return rdflib.Graph().parse(data=PREFIXES + turtle, format="turtle")


def at_fault(data, shapes):
    _, report, _ = pyshacl.validate(data, shacl_graph=shapes)
    return {node.removeprefix(BASE) for node in report.objects(None, rdflib.SH.result / rdflib.SH.focusNode)}


def with_ontology(turtle, path):
    return owlapi.with_ontology((quad.triple for quad in parse(PREFIXES + turtle, RdfFormat.TURTLE)), path, BASE)


def test_a_good_graph_conforms_alone_and_beside_the_ontology(shapes):
    assert at_fault(graph(GOOD), shapes) == set()
    assert at_fault(graph(GOOD).parse(data=ontology_xml(BASE), format="xml"), shapes) == set()


@pytest.mark.parametrize(("good", "bad", "node"), FAULTS)
def test_a_fault_is_found_at_its_node(shapes, good, bad, node):
    assert at_fault(graph(GOOD.replace(good, bad, 1)), shapes) == {node}


def test_the_shapes_are_valid_shacl(shapes):
    assert pyshacl.validate(rdflib.Graph(), shacl_graph=shapes, meta_shacl=True)[0]


def test_the_shapes_cover_the_vocabulary_of_the_data(shapes):
    namespace = prefixes(BASE)["oee"]
    shaped = {node.removeprefix(namespace) for node in shapes.all_nodes() if node.startswith(namespace)}
    assert shaped <= declared_names()
    # A store holds none of these; they are there for those who extend REA.
    rea = "provider receiver stockflow duality fulfills reciprocity clause event party frame"
    assert {row.name for row in vocabulary.PROPERTIES} - shaped == set(rea.split())


@pytest.mark.system
def test_owl_2_dl_alone_and_with_data(tmp_path):
    undeclared = with_ontology(GOOD + ':deal oee:colour "red" .', tmp_path / "undeclared.owl")
    mistyped = with_ontology(GOOD + ':deal oee:date "2011-03-08"^^xsd:date .', tmp_path / "mistyped.owl")
    alone, good, *bad = owlapi.check_all([OWL_FILE, with_ontology(GOOD, tmp_path / "good.owl"), undeclared, mistyped])
    assert alone.violations == good.violations == []
    assert alone.individuals == sum(1 + len(predicate.frames) for predicate in predicates().values())
    # The graph's own nodes, and the one that Acme is the same as.
    assert good.individuals == alone.individuals + len(set(graph(GOOD).subjects())) + 1
    assert "colour" in bad[0].violations[0]
    assert "date" in bad[1].violations[0]


@pytest.mark.system
def test_owlapi_loads_the_ontology_from_a_url(tmp_path):
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        base = f"http://127.0.0.1:{server.server_port}/"
        (tmp_path / "ontology").write_bytes(ontology_xml(base))
        threading.Thread(target=server.serve_forever).start()
        try:
            report = owlapi.check(f"{base}ontology")
        finally:
            server.shutdown()
    assert (report.iri, report.violations) == (f"{base}ontology", [])


@pytest.mark.system
def test_hermit_accepts_the_ontology_with_data(tmp_path):
    assert owlapi.is_coherent(with_ontology(GOOD, tmp_path / "good.owl"))


@pytest.mark.system
@pytest.mark.parametrize(
    "fault", [":deal a oee:Loan .", ":claim oee:payer :acme .", ":deal oee:amount 1.0 .", ":cole a oee:Place ."]
)
def test_hermit_finds_a_contradiction(tmp_path, fault):
    assert not owlapi.is_coherent(with_ontology(GOOD + fault, tmp_path / "bad.owl"))


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """A real store's graph, with deals, relations, ties, a report and calls."""
    folder = tmp_path_factory.mktemp("exported")
    open_store(small_store(folder / "store", BASE).path).export(folder / "graph.owl", "rdfxml")
    return folder / "graph.owl"


def test_a_stores_graph_conforms(shapes, exported):
    assert at_fault(rdflib.Graph().parse(exported, format="xml"), shapes) == set()


@pytest.mark.system
def test_a_stores_graph_is_owl_2_dl_and_coherent(exported):
    assert owlapi.check_all([exported])[0].violations == []
    assert owlapi.is_coherent(exported)
