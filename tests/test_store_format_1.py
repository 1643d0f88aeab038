"""A store of format 1, as its release wrote it: nine articles, a report, a list and three decisions."""

import os
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from dealgraph.app import open_store
from dealgraph.kg.store import Store, StoreError
from tests.serving import BROWSER, serving
from tests.stores import Told, deals, put, quads


@pytest.fixture
def old(tmp_path):
    with tarfile.open(Path(__file__).parent / "fixtures" / "format-1-store.tar.xz") as archive:
        archive.extractall(tmp_path / "store", filter="data")
    return Store(tmp_path / "store")


def format_of(store):
    with closing(sqlite3.connect(store.path / "catalog.sqlite")) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


def test_readers_see_it_whole_and_leave_it_as_it_is(old):
    graph = open_store(old.path)
    assert len(graph.deals()) == len(graph.query("SELECT * { ?deal a oee:Deal }")) == 6
    assert [deal["documents"] for deal in graph.deals(party="Big Blue")] == [["ibm", "blue"]]
    uris = [row["s"] for row in graph.query("SELECT DISTINCT ?s { ?s a ?class FILTER (!CONTAINS(STR(?s), '#')) }")]
    with serving(old.path) as server:
        for uri in uris:
            page = server.fetch(uri.split("/", 3)[3], Accept=BROWSER).headers["Location"]
            assert server.fetch(page).status == 200, uri
        for page in ("", "deals", "documents", "search?q=alcoa", "candidates", "decisions", "page/ontology", "sparql"):
            assert server.fetch(page).status == 200, page
    assert format_of(old) == 1


def test_the_first_write_upgrades_it_and_keeps_every_statement_of_its_data(old):
    before, shown = {quad for quad in quads(old) if not quad.startswith("<http://localhost:7171/onto")}, deals(old)
    put(old.path, Told("2010-01-01", "IBM", "owns", "Cask", "owns"))
    assert (format_of(old), deals(old)) == (2, shown)
    assert before <= quads(old)
    (row,) = open_store(old.path).query("SELECT ?owner { ?owner oee:owns ?unit . ?deal oee:payer ?owner }")
    assert row["owner"].endswith("/big-blue")


def test_a_failed_first_write_leaves_it_as_it_was(old):
    before = quads(old)
    with pytest.raises(KeyboardInterrupt), old.write():
        raise KeyboardInterrupt
    assert (format_of(old), quads(old)) == (1, before)


@pytest.mark.parametrize("upgraded", [False, True])
def test_a_read_only_folder_can_be_read(old, upgraded, monkeypatch):
    expected = quads(put(old.path) if upgraded else old), deals(old)
    files = sorted(old.path.rglob("*"))
    for path in (old.path, *files):
        path.chmod(0o555)
    if os.geteuid() == 0:  # permissions do not bind the superuser
        monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)
    store = Store(old.path)
    with store.read() as snapshot:
        assert len(snapshot.graph) == len(expected[0])
        assert sorted(old.path.rglob("*")) == files
    assert (quads(store), deals(store)) == expected
    with pytest.raises(StoreError, match="read-only"):
        put(old.path)
