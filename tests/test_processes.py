"""The installed command as real processes: killed, run in parallel, and left watching."""

import json
import os
import random
import signal
import subprocess
import sys
import time

import pytest

from dealgraph.app import open_store
from dealgraph.kg.store import Store, StoreError
from tests.commands import PROGRAM, SAMPLES, run, samples, write_lines
from tests.stores import deals, quads

# Ends the process without any cleaning up, at the given count of steps that touch the disk.
KILLED_INGEST = """
import os, sys
from dealgraph.app import ingest, open_store

ingest._FIRST_GAP_SECONDS = ingest._WORK_PER_PUBLISHING = 0
left = int(sys.argv[1])

def step(frame, event, function):
    global left
    if event == "c_return" and function.__name__ in {"backup", "extend", "flush", "execute", "rmdir"}:
        is_step = function.__name__ != "execute" or frame.f_code.co_name in ("publish", "put")
        left -= is_step and "/kg/" in frame.f_code.co_filename
        if left == 0:
            os.kill(os.getpid(), 9)

sys.setprofile(step)
open_store(sys.argv[3]).ingest(sys.argv[2])
"""


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def document_graphs(store):
    """Each document's claims and evidence. Links to entities are left out: later documents may rename those."""
    graphs = {}
    with store.read() as snapshot:
        for quad in snapshot.graph:
            if "/document/" in str(quad.graph_name) and "/entity/" not in str(quad.object):
                graphs.setdefault(quad.graph_name.value, set()).add(str(quad))
        assert len(graphs) == snapshot.catalog.value("SELECT count(*) FROM documents")
    return graphs


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    file = write_lines(folder / "news.jsonl", samples()[:3])
    run("ingest", file, "--store", folder / "store")
    return file, Store(folder / "store")


@pytest.mark.parametrize("steps", [1, *random.Random(0).sample(range(2, 32), 7)])
def test_after_a_kill_the_store_holds_whole_documents_and_a_rerun_carries_on(whole, tmp_path, steps):
    file, expected = whole
    killed = subprocess.run([sys.executable, "-c", KILLED_INGEST, str(steps), file, tmp_path], check=False)
    assert killed.returncode == -signal.SIGKILL
    try:
        assert document_graphs(Store(tmp_path)).items() <= document_graphs(expected).items()
    except StoreError as error:
        assert "no store here" in str(error) and steps < 10  # killed before the empty store was first published
    run("ingest", file, "--store", tmp_path)
    assert quads(Store(tmp_path)) == quads(expected)
    assert len(list((tmp_path / "graphs").iterdir())) == 1


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    """Enough text for the pool to start."""
    padding = " The weather was fine and the markets were calm." * 300
    records = [sample | {"text": sample["text"] + padding} for sample in samples()]
    copies = [record | {"id": f"{record['id']}-copy", "title": f"Again: {record['title']}"} for record in records]
    return write_lines(tmp_path_factory.mktemp("many") / "news.jsonl", records + copies)


def test_several_workers_give_the_same_graph_as_one(many, tmp_path):
    for workers in ("1", "2"):
        subprocess.run([PROGRAM, "ingest", many, "--store", tmp_path / workers, "--workers", workers], check=True)
    assert deals(Store(tmp_path / "1"))
    assert quads(Store(tmp_path / "1")) == quads(Store(tmp_path / "2"))


def test_a_killed_ingest_leaves_no_worker_and_no_lock(many, tmp_path):
    def members():
        listing = subprocess.run(["ps", "-A", "-o", "pgid=,stat="], capture_output=True, text=True, check=True).stdout
        return [line for line in listing.splitlines() if line.split()[0] == str(ingest.pid) and "Z" not in line]

    command = [PROGRAM, "ingest", "-", "--store", tmp_path, "--workers", "2"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True) as ingest:
        ingest.stdin.write(many.read_bytes() * 2)
        ingest.stdin.flush()
        wait_until(lambda: len(members()) >= 3)
        assert "another process is writing" in run("ingest", many, "--store", tmp_path, status=1).stderr
        os.kill(ingest.pid, signal.SIGKILL)
    wait_until(lambda: not members())
    run("reextract", "--store", tmp_path)


def test_watch_takes_files_as_they_arrive_and_lets_others_write_between(tmp_path):
    inbox, graph = tmp_path / "inbox", open_store(tmp_path / "store")
    inbox.mkdir()
    first, second = samples()[:2]
    write_lines(inbox / "first.jsonl", [first])

    def identifiers():
        return {row["id"] for row in graph.query("SELECT ?id { ?d dcterms:identifier ?id }")}

    command = [PROGRAM, "ingest", "--watch", inbox, "--store", graph.store.path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as watcher:
        try:
            assert watcher.stderr.readline().startswith("Watching")
            assert "1 new" in watcher.stderr.readline()
            with graph.store.write():
                (inbox / "bad.jsonl").write_text('{"text": ')
                (inbox / "second.json").write_text(json.dumps(second))
                time.sleep(2)
            assert "bad.jsonl" in watcher.stderr.readline()
            wait_until(lambda: identifiers() == {first["id"], second["id"]})
        finally:
            watcher.terminate()


def test_without_the_hub_the_rest_is_ingested_and_a_rerun_adds_the_calls_summaries(tmp_path):
    def count(kind):
        return open_store(tmp_path / "store").query(f"SELECT (COUNT(*) AS ?n) {{ ?one a oee:{kind} }}")[0]["n"]

    arguments = ["ingest", SAMPLES.parent, "--store", tmp_path / "store", "--workers", "1"]
    offline = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    offline |= {"HF_HOME": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}
    result = subprocess.run([PROGRAM, *arguments], env=offline, capture_output=True, text=True)
    assert result.returncode == 1 and "google/flan-t5-small" in result.stderr and "; 1 failure;" in result.stderr
    # The annual report needs no model from the hub.
    assert (count("EarningsCall"), count("Summary")) == (4, 1) and count("Deal") > 10
    assert "4 redone" in run(*arguments).stderr
    assert count("Summary") == 5
