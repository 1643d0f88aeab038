import dataclasses
import json
import lzma
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import BlankNode, NamedNode, RdfFormat, Store, parse

from dealgraph.documents.claim import Kind, Role
from dealgraph.ontology import vocabulary
from dealgraph.ontology.inflection import noun_forms
from dealgraph.ontology.lexicon import Arguments, general_predicate, predicates, read_lexicon
from dealgraph.ontology.terms import (
    DEFAULT_BASE,
    OWL_FILE,
    Terms,
    declared_names,
    ontology_triples,
    ontology_xml,
    prefixes,
    shapes_turtle,
)

# Benetka et al. (2017), who list "take" and "clear" twice.
PAPER = {
    "decrement": "give contribute deposit donate pay bribe spend consume invest fund speculate waste sell market "
    "retail trade",
    "increment": "take acquire buy obtain secure shop source outsource purchase buy_back subscribe take_over receive "
    "accept borrow inherit turn collect raise fundraise get earn gross profit clean_up make realize take_in yield "
    "clear net win_back",
}


@pytest.fixture(scope="module")
def select():
    store = Store()
    store.load(ontology_xml(), RdfFormat.RDF_XML)

    def select(pattern):
        rows = store.query(f"SELECT ?x {{ {pattern} }}", prefixes=prefixes())
        return {row["x"].value.removeprefix(prefixes()["oee"]) for row in rows}

    return select


def test_terms_lie_under_the_base():
    oee = Terms("https://deals.example/graph/")
    assert oee.Deal == oee["Deal"] == NamedNode("https://deals.example/graph/ontology#Deal")
    assert oee.to_take_over.value == "https://deals.example/graph/ontology#to_take_over"


def test_an_undeclared_term_raises():
    oee = Terms(DEFAULT_BASE)
    with pytest.raises(AttributeError, match="no term 'payor'"):
        _ = oee.payor
    with pytest.raises(KeyError, match="no term '_nodes'"):
        _ = oee["_nodes"]


@pytest.mark.parametrize("base", ["http://a.example", "a.example/", "http://a.example/>/", "http://a.example/#/", ""])
def test_a_bad_base_is_refused(base):
    for use in (Terms, prefixes, ontology_xml, ontology_triples, shapes_turtle):
        with pytest.raises(ValueError, match="the base"):
            use(base)


@given(st.text("aé9&'-._~;=/", max_size=8))
def test_the_file_and_the_shapes_move_whole(path):
    base = f"https://deals.example/{path}/"
    for text, syntax in [(ontology_xml(base), RdfFormat.RDF_XML), (shapes_turtle(base).encode(), RdfFormat.TURTLE)]:
        assert b"localhost" not in text
        assert NamedNode(f"{base}ontology#Deal") in (quad.object for quad in parse(text, syntax))


def test_the_file_is_served_unchanged_at_the_default_base():
    assert ontology_xml(DEFAULT_BASE) == OWL_FILE.read_bytes()


def test_the_lexicon_is_the_same_under_any_base():
    assert read_lexicon(ontology_triples("https://deals.example/"))[0] == predicates()


def test_no_blank_nodes_and_no_imports(select):
    assert not [t for t in ontology_triples() if isinstance(t.subject, BlankNode) or isinstance(t.object, BlankNode)]
    assert select("?o owl:imports ?x") == set()
    assert select("?x a owl:Ontology") == {f"{DEFAULT_BASE}ontology"}


def test_every_term_has_a_label_and_a_definition(select):
    assert select("?x rdfs:label ?l ; skos:definition ?d") == declared_names() - select("?x a oee:Frame")
    assert select("?x a oee:Frame ; rdfs:label ?l") == select("?p oee:frame ?x")


def test_the_file_holds_the_vocabulary_table(select):
    for row in (*vocabulary.CLASSES, *vocabulary.PROPERTIES):
        assert select(f"oee:{row.name} skos:definition ?x") == {row.definition}, "rebuild the ontology"


def test_the_kinds_of_deal_are_those_of_the_records(select):
    assert select("?x rdfs:subClassOf oee:Deal") == {kind.title() for kind in Kind}
    assert select("?x rdfs:subPropertyOf oee:party") == set(Role)


def test_it_maps_to_four_vocabularies(select):
    matches = select("?term skos:closeMatch ?x")
    for namespace in (*vocabulary.MAPPED_NAMESPACES.values(), prefixes()["schema"]):
        assert any(match.startswith(namespace) for match in matches)


def test_classes_and_individuals_make_one_hierarchy(select):
    by_class = select("?x a/rdfs:subClassOf* oee:BuyEventType")
    assert by_class == select("?x skos:broader* oee:to_buy") > {"to_buy", "to_take_over", "to_merge"}
    for direction, root in [("Increment", "take"), ("Decrement", "give")]:
        assert select(f"?x a oee:{direction}EventType") == select(f"?x skos:broader* oee:to_{root}")


def test_it_has_the_papers_verbs_and_what_the_paper_lacks():
    for direction, verbs in PAPER.items():
        assert {predicates()[verb].direction for verb in verbs.split()} == {direction}
    for verb in ("lend", "fine", "settle", "merge", "bid", "award", "bail_out", "order"):
        assert predicates()[verb].frames


def test_every_predicate_is_complete():
    for predicate in predicates().values():
        assert predicate.roleset and ".v." in predicate.synset and predicate.arguments != Arguments(), predicate.name
        assert predicate.definition.endswith("."), f"{predicate.name} has only WordNet's gloss"
        assert predicate.label in predicate.verb_forms and len(predicate.verb_forms) >= 3
        for kind, frame in predicate.frames.items():
            assert frame.subject != frame.object and getattr(frame.arguments, frame.subject)
            assert kind == Kind.ACQUISITION or Role.TARGET not in (frame.subject, frame.object)


@pytest.mark.parametrize("forms", ["verb_forms", "noun_forms"])
def test_a_form_names_one_predicate(forms):
    written = [form for predicate in predicates().values() for form in getattr(predicate, forms)]
    assert sorted(written) == sorted(set(written))


@pytest.mark.parametrize(
    ("name", "forms"),
    [
        ("take_over", "take over, taken over, takes over, taking over, took over"),
        ("pay", "paid, pay, paying, pays"),
        ("levy", "levied, levies, levy, levying"),
        ("guarantee", "guarantee, guaranteed, guaranteeing, guarantees"),
        ("issue", "issue, issued, issues, issuing"),
        ("commit", "commit, commits, committed, committing"),
        ("cost", "cost, costing, costs"),
        ("resell", "resell, reselling, resells, resold"),
        ("realize", "realise, realised, realises, realising, realize, realized, realizes, realizing"),
    ],
)
def test_verb_forms(name, forms):
    assert predicates()[name].verb_forms == tuple(forms.split(", "))


@pytest.mark.parametrize(
    ("noun", "others"),
    [
        ("credit facility", ["credit facilities"]),
        ("line of credit", ["lines of credit"]),
        ("loss", ["losses"]),
        ("bonus", ["bonuses"]),
        ("damages", []),
        ("privatization", ["privatizations", "privatisation", "privatisations"]),
        ("prize", ["prizes"]),
    ],
)
def test_noun_forms(noun, others):
    assert set(noun_forms([noun])) == {noun, *others}


def test_the_nouns_of_the_news_are_known():
    named = {noun: predicate.name for predicate in predicates().values() for noun in predicate.noun_forms}
    expected = {
        **{"acquisitions": "acquire", "sale": "sell", "takeover": "take_over", "buyout": "buy_out", "bid": "bid"},
        **{"merger": "merge", "fine": "fine", "settlement": "settle", "funding": "fund", "round": "raise"},
        **{"loan": "lend", "credit facility": "lend", "contract": "contract", "order": "order", "bailout": "bail_out"},
    }
    assert {noun: named[noun] for noun in expected} == expected


@pytest.mark.parametrize(
    ("name", "kind", "subject", "counterpart"),
    [
        ("buy", "acquisition", "payer", "target"),
        ("sell", "acquisition", "payee", "target"),
        ("sell", "contract", "payee", "payer"),
        ("merge", "acquisition", "payer", "target"),
        ("accept", "acquisition", "target", "payer"),
        ("fine", "penalty", "payee", "payer"),
        ("raise", "investment", "payee", "payer"),
        ("pay", "acquisition", "payer", "target"),
        ("pay", "penalty", "payer", "payee"),
        ("borrow", "loan", "payee", "payer"),
        ("win", "contract", "payee", "payer"),
        ("win", "acquisition", "payer", "target"),
        ("receive", "payment", "payee", "payer"),
    ],
)
def test_frames(name, kind, subject, counterpart):
    frame = predicates()[name].frames[Kind(kind)]
    assert (frame.subject, frame.object) == (subject, counterpart)


def test_selling_and_buying_swap_their_arguments():
    buy, sell = (predicates()[name].frames[Kind.ACQUISITION].arguments for name in ("buy", "sell"))
    assert buy == Arguments(payer="ARG0", payee="ARG2", target="ARG1", price="ARG3")
    assert sell == Arguments(payer="ARG2", payee="ARG0", target="ARG1", price="ARG3")


def test_earning_is_no_deal():
    assert predicates()["earn"].frames == predicates()["profit"].frames == {}


@pytest.mark.parametrize("kind", Kind)
def test_each_kind_has_a_general_predicate(kind):
    assert kind in general_predicate(kind).frames


def test_run_time_needs_no_authoring_library():
    script = (
        "import sys; from dealgraph.ontology import lexicon, terms; lexicon.predicates(); terms.Terms();"
        "print(sorted({'nltk', 'owlready2', 'rdflib'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_role_sets_agree_with_propbank(data):
    with lzma.open(data / "lexicon/propbank/rolesets.jsonl.xz", "rt", encoding="utf-8") as lines:
        rolesets = {roleset["id"]: roleset for roleset in map(json.loads, lines)}
    borrowing = set()
    for predicate in predicates().values():
        roleset = rolesets[predicate.roleset]
        for arguments in (predicate.arguments, *(frame.arguments for frame in predicate.frames.values())):
            used = set(dataclasses.astuple(arguments)) - {None}
            assert used <= {f"ARG{role['n']}" for role in roleset["roles"]}, predicate.name
        if [predicate.name, "v"] not in roleset["aliases"]:
            borrowing.add(predicate.name)
    # PropBank lacks these verbs, or their sense in finance.
    assert " ".join(sorted(borrowing)) == (
        "buy_back buy_into clean_up clear kick_back pay_back sell_short take_home take_in underpay underspend win_back"
    )


def test_the_manuals_example_runs():
    manual = (Path(__file__).parent.parent / "docs/ontology.md").read_text(encoding="utf-8")
    example = manual.partition("```python")[2].partition("```")[0]
    assert "assert" in example
    exec(example, {})
