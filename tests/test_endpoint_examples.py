"""The example queries are right, are documented, and find something in the demo."""

import re
from pathlib import Path

import pytest

from dealgraph.app.api import open_store
from dealgraph.endpoint.examples import examples
from tests.serving import serving, small_store

YAHOO = "Acquisition of Yahoo Inc by Microsoft Corp"
BILLION = 10**9

# By the example's number: some of its columns, and their rows in the hand-written store.
ANSWERS = {
    1: ("usd sentence", [
        (52 * BILLION, "InBev NV will buy Anheuser-Busch Companies Inc for $52 billion."),
        (14 * BILLION, "InBev NV and Alcoa Inc paid $14 billion for Rio Tinto plc."),
    ]),
    2: ("name ownUsd sharedUsd", [("InBev NV", 52 * BILLION, 14 * BILLION), ("Alcoa Inc", 0, 14 * BILLION)]),
    3: ("label status", [(YAHOO, "cancelled")]),
    4: ("rank status amount", [(1, "agreed", 52 * BILLION), (2, "proposed", 46 * BILLION)]),
    5: ("date status", [("2008-06-11", "proposed"), ("2008-07-14", "agreed")]),
    6: ("label usd", [(YAHOO, 47 * BILLION)]),
    7: ("verb status deals", [("acquire", "agreed", 2), ("acquire", "cancelled", 1)]),
    8: ("heading text start end", [("Results", "Sales rose.", 8, 19), (None, "Costs fell.", 20, 31)]),
    10: ("year loans totalUsd", [(2008, 1, 85_000_000)]),
    11: ("date status", [("2008-09-16", "agreed"), ("2008-09-23", "agreed")]),
    13: ("name partnerName", [("Alcoa Inc", "InBev NV"), ("Alcoa Inc", "Intel Corp")]),
    14: ("companyName name", [("Alcoa Inc", "Ada King")]),
    15: ("name period basis value valueMax", [
        ("Alcoa Inc", "Q1 2020", "reported", BILLION, None), ("Alcoa Inc", "Q2 2020", "guidance", BILLION, 2 * BILLION),
        ("Alcoa Inc", "Q2 2020", "reported", 2 * BILLION, None),
        ("Alcoa Inc", "Q3 2020", "guidance", 2 * BILLION, 4 * BILLION),
    ]),
}  # fmt: skip


def manual(page):
    return (Path(__file__).parent.parent / "docs" / f"{page}.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    return open_store(small_store(tmp_path_factory.mktemp("store"), "https://deals.example/").path)


@pytest.mark.parametrize("number", ANSWERS)
def test_the_answer(graph, number):
    columns, rows = ANSWERS[number]
    assert [tuple(map(row.get, columns.split())) for row in graph.query(examples()[number - 1].query)] == rows


def test_the_named_graph_is_the_penaltys_document(graph):
    values = [row["value"] for row in graph.query(examples()[8].query)]
    (fine,) = graph.query("SELECT ?d { ?claim oee:claimedKind 'penalty' ; prov:wasDerivedFrom ?d }")
    assert "Intel Corp was fined $1.45 billion." in values
    assert len(values) == len(graph.query(f"SELECT * {{ GRAPH <{fine['d']}> {{ ?s ?p ?o }} }}"))


def test_the_network_links_company_to_funder(graph):
    edges = [
        (row["subject"], row["object"]) for row in graph.query(examples()[11].query) if "funder" in row["predicate"]
    ]
    assert edges == [("https://deals.example/entity/goldman-sachs", "https://deals.example/entity/berkshire-hathaway")]


def test_each_finds_something_in_the_demo(tmp_path):
    with serving(tmp_path, command="demo") as server:
        answers = {
            example.title: server.query(example.query, "text/csv, application/n-triples") for example in examples()
        }
        names = {name for page in ("endpoint", "queries") for name in re.findall(r"entity/[a-z-]+", manual(page))}
        assert names and all(
            server.query(f"SELECT * {{ <{name}> ?p ?o }}", "text/csv").body.count(b"\n") > 1 for name in names
        )
    assert {answer.status for answer in answers.values()} == {200}
    assert [title for title, answer in answers.items() if answer.body.count(b"\n") < 2] == []


def test_the_manual_shows_each_as_it_is():
    page = manual("queries")
    flowing = " ".join(page.split())
    for example in examples():
        assert f"## {example.title} {example.description} ```sparql" in flowing
        assert f"```sparql\n{example.query}```" in page
    assert page.count("```sparql") == len(examples()) == 15
