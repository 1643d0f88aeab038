import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest

from dealgraph.app import open_store
from dealgraph.kg.snapshots import Snapshots
from dealgraph.kg.store import Store, StoreBusy, StoreError
from tests.stores import Said, deals, put, quads

BID = Said(
    "2008-06-11",
    "Acme bids $46 billion.",
    "Acme Corp",
    "Bolt Inc",
    status="proposed",
    id="bid",
    url="http://example.org/bid",
)
SECRET = Said(
    "2008-07-14",
    "Zyxwvuts Holdings agrees to pay $52 billion.",
    "Zyxwvuts Holdings",
    "Bolt Inc",
    id="secret",
    title="Qwertzuiop",
)


def test_the_same_document_again_changes_nothing(tmp_path):
    before = quads(put(tmp_path, BID, SECRET))
    assert quads(put(tmp_path, SECRET, BID)) == before


def test_a_changed_text_replaces_its_facts(tmp_path):
    corrected = replace(BID, sentence="Acme bids $47 billion.")
    put(tmp_path / "a", BID, SECRET)
    assert quads(put(tmp_path / "a", corrected)) == quads(put(tmp_path / "b", corrected, SECRET))


def test_two_texts_with_one_identity_in_one_run_are_both_kept(tmp_path):
    other = replace(SECRET, url=BID.url)
    before = quads(put(tmp_path, BID, other))
    assert len(deals(Store(tmp_path))) == 2
    assert quads(put(tmp_path, other)) == before


def test_a_text_stays_while_another_source_gives_it(tmp_path):
    put(tmp_path, BID, replace(BID, url="http://example.org/reprint"))
    assert len(deals(put(tmp_path, replace(SECRET, url=BID.url)))) == 2


def test_remove_leaves_no_trace_in_the_graph_or_on_disk(tmp_path):
    store = put(tmp_path / "a", BID, SECRET)
    assert open_store(store.path).remove("secret") == 1
    assert quads(store) == quads(put(tmp_path / "b", BID))
    stored = b"".join(path.read_bytes() for path in store.path.rglob("*") if path.is_file()).lower()
    assert b"acme bids" in stored
    assert b"zyxwvuts" not in stored and b"qwertzuiop" not in stored


def test_remove_refuses_an_unknown_or_shared_id_and_removes_nothing(tmp_path):
    store = put(tmp_path, BID, replace(SECRET, id="bid"))
    before, graph = quads(store), open_store(tmp_path)
    with pytest.raises(ValueError, match="2 documents have the id 'bid'"):
        graph.remove("bid")
    with pytest.raises(ValueError, match="no document"):
        graph.remove(BID.url, "nothing")
    assert quads(store) == before
    assert graph.remove(BID.url) == 1


def test_each_document_is_a_named_graph_within_the_default_graph(tmp_path):
    graph = open_store(put(tmp_path, BID, SECRET).path)
    assert graph.query("SELECT (COUNT(DISTINCT ?g) AS ?n) { GRAPH ?g { ?g a oee:Document . ?c a oee:Claim } }") == [
        {"n": 2}
    ]
    assert graph.query("ASK { GRAPH ?g { ?s ?p ?o } FILTER NOT EXISTS { ?s ?p ?o } }") == [{"boolean": False}]
    assert graph.query("SELECT (SUM(?amount) AS ?sum) { ?d a oee:Deal ; oee:amount ?amount }") == [{"sum": 98 * 10**9}]


def test_a_reader_keeps_its_snapshot_while_a_writer_publishes(tmp_path):
    store = put(tmp_path, BID)
    with store.read() as snapshot:
        size = len(snapshot.graph)
        put(tmp_path, SECRET)
        assert (len(snapshot.graph), snapshot.catalog.value("SELECT count(*) FROM deals")) == (size, 1)
        assert len(deals(store)) == 2
    put(tmp_path)
    assert len(list((tmp_path / "graphs").iterdir())) == 1


def test_a_second_writer_is_told(tmp_path):
    store = put(tmp_path, BID)
    with store.write(), pytest.raises(StoreBusy, match="another process is writing"):
        put(tmp_path, SECRET)


def test_an_error_while_writing_keeps_the_last_published_state(tmp_path):
    store = put(tmp_path, BID)
    before = quads(store)
    with pytest.raises(KeyboardInterrupt), store.write() as writer:
        writer.shelf.put(SECRET.document(), SECRET.findings())
        raise KeyboardInterrupt
    assert quads(store) == before
    assert len(list((tmp_path / "graphs").iterdir())) == 1


def test_rebase_equals_a_store_made_at_that_base(tmp_path):
    store, base = put(tmp_path / "a", BID, SECRET), "https://example.org/deals/"
    open_store(store.path).rebase(base.rstrip("/"))
    assert quads(store) == quads(put(tmp_path / "b", BID, SECRET, base=base))
    assert not any("localhost" in quad for quad in quads(store))
    with pytest.raises(StoreError, match="dealgraph rebase"):
        put(store.path, base="http://other.example/")


def test_a_lost_graph_is_written_anew_from_the_catalog(tmp_path):
    store = put(tmp_path, BID)
    before = quads(store)
    shutil.rmtree(tmp_path / "graphs")
    with pytest.raises(StoreError, match="graph is missing"):
        quads(store)
    assert quads(put(tmp_path)) == before


def test_folders_that_are_no_usable_store_are_refused(tmp_path):
    with pytest.raises(StoreError, match="no store here"):
        deals(Store(tmp_path / "absent"))
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(StoreError, match="holds other files"):
        put(tmp_path, BID)
    store = put(tmp_path / "store", BID)
    with closing(sqlite3.connect(store.path / "catalog.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(StoreError, match="newer Dealgraph"):
        deals(store)


@pytest.fixture
def merges(monkeypatch):
    """Any three articles are a large write. Holds the snapshots that were merged."""
    found, merged = [], Snapshots.merged
    monkeypatch.setattr("dealgraph.kg.graph._LARGE", 180)
    monkeypatch.setattr(Snapshots, "merged", lambda self, name: found.append(name) or merged(self, name))
    return found


def loans(start, stop):
    return [Said("2009-01-05", f"It lends ${n} million.", "Acme Corp", f"Firm{n} Inc") for n in range(start, stop)]


def test_only_a_large_write_that_grows_the_graph_merges_its_files(tmp_path, merges):
    store = put(tmp_path / "store", *loans(1, 200))
    merges.clear()
    put(store.path, *loans(200, 203))
    for n in range(203, 215):
        put(store.path, *loans(n, n + 1))
    assert not merges
    put(store.path, *loans(215, 240))
    assert len(merges) == len(list((store.path / "graphs").iterdir())) == 1
    assert quads(store) == quads(put(tmp_path / "at-once", *loans(1, 240)))


def test_a_merge_that_the_disk_has_no_room_for_is_left_to_a_later_write(tmp_path, merges, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
        store = put(tmp_path, *loans(1, 200))
    assert [path.name for path in (tmp_path / "graphs").iterdir()] == merges[-1:]
    merges.clear()
    put(store.path, *loans(200, 203))
    assert len(merges) == 1
    assert not (tmp_path / "graphs" / merges[0]).exists()


def test_small_writes_in_a_row_leave_one_snapshot_with_all_of_them(tmp_path):
    for said in loans(1, 41):
        store = put(tmp_path / "store", said)
    assert len(list((store.path / "graphs").iterdir())) == 1
    assert quads(store) == quads(put(tmp_path / "at-once", *loans(1, 41)))
