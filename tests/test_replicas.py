"""Copies of a store, made by the script in docs/scaling.md, and served side by side."""

import re
import runpy
import shutil
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from dealgraph.endpoint.examples import examples
from dealgraph.kg.snapshots import Snapshots
from dealgraph.kg.store import Store
from tests.serving import BROWSER, serving, small_store
from tests.stores import Said, deals, put, quads

MANUAL = (Path(__file__).parent.parent / "docs" / "scaling.md").read_text(encoding="utf-8")
LATER = Said("2010-01-19", "Kraft Foods Inc will buy Cadbury plc for $19 billion.", "Kraft Foods Inc", "Cadbury plc")


@pytest.fixture
def store(tmp_path):
    return small_store(tmp_path / "store", "https://deals.example/")


@pytest.fixture
def copy(tmp_path, monkeypatch):
    script = tmp_path / "snapshot.py"
    script.write_text(*re.findall(r"(?s)```python\n(.*?)```", MANUAL))

    def copy(store, name):
        monkeypatch.setattr(sys, "argv", [script.name, str(store.path), str(tmp_path / name)])
        runpy.run_path(str(script))
        return Store(tmp_path / name)

    return copy


def contents(store):
    return quads(store), deals(store)


def test_a_copy_beside_a_writer_holds_what_was_published(store, copy):
    published = contents(store)
    with store.write() as writer:
        writer.shelf.put(LATER.document(), LATER.findings())
        before = copy(store, "before")
        writer.publish()
        after = copy(store, "after")
    assert contents(before) == published != contents(store) == contents(after)


def test_a_publication_in_the_midst_of_copying_does_not_reach_the_copy(store, copy):
    published, open_graph = contents(store), Snapshots.open

    def publish_and_open(snapshots, name):
        put(store.path, LATER)
        return open_graph(snapshots, name)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Snapshots, "open", publish_and_open)
        copied = copy(store, "copy")
    assert contents(copied) == published != contents(store)


def test_a_copy_and_its_original_go_their_own_ways(store, copy):
    """They share the graph's files by hard links."""
    published, copied = contents(store), copy(store, "copy")
    put(copied.path, LATER)
    assert contents(store) == published
    put(store.path, LATER)
    grown = contents(store)
    shutil.rmtree(store.path)
    assert contents(copied) == grown


def test_servers_of_read_only_copies_answer_alike(store, copy, tmp_path):
    def answers(server):
        pages = [server.fetch(path, Accept=BROWSER) for path in ("", "deals", "search?q=InBev", "page/entity/inbev-nv")]
        pages.append(server.fetch("data/entity/inbev-nv.ttl"))
        pages += [server.query(example.query, "text/csv, application/n-triples") for example in examples()]
        assert [page.status for page in pages] == [200] * len(pages)
        return [(page.text.replace(server.url, ""), page.headers["ETag"]) for page in pages]

    with serving(store.path) as original:
        expected = answers(original)
    sent = [shutil.copytree(copy(store, "copy").path, tmp_path / "one")]
    sent.append(shutil.copytree(sent[0], tmp_path / "other"))
    shutil.rmtree(store.path)
    with ExitStack() as stack:
        for path in (path for folder in sent for path in (folder, *folder.rglob("*"))):
            stack.callback(path.chmod, path.stat().st_mode)
            path.chmod(0o555)
        servers = [stack.enter_context(serving(folder)) for folder in sent]
        assert [answers(server) for server in servers] == [expected, expected]
