"""The server's limits, guards and commands."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest
from click.testing import CliRunner

from dealgraph.app.cli import main
from dealgraph.app.commands.serving import serve
from dealgraph.endpoint.app import create_app
from dealgraph.endpoint.settings import ServerSettings
from tests.serving import BROWSER, serving, small_store
from tests.stores import Said, put

# In little memory, so that no other limit ends it.
ENDLESS = "ASK { ?a ?b ?c FILTER EXISTS { ?d ?e ?f . ?g ?h ?i FILTER (CONCAT(STR(?c), STR(?f), STR(?i)) = 'never') } }"
DEALS = "SELECT (COUNT(*) AS ?n) { ?deal a oee:Deal }"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return small_store(tmp_path_factory.mktemp("store"))


@pytest.fixture(scope="module")
def server(store):
    with serving(store.path, "--result-mb", 1, "--query-memory-mb", 500, "--query-length", 50_000) as server:
        yield server


def states(parent=None):
    """Of the processes that live, by id."""
    listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,stat="], text=True).splitlines()
    rows = [(int(pid), int(ppid), state) for pid, ppid, state in map(str.split, listing)]
    return {pid: state for pid, ppid, state in rows if parent in (None, ppid) and not state.startswith("Z")}


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never came about")


def start_endless(server):
    connection = HTTPConnection(urlsplit(server.url).netloc)
    assert server.query("ASK {}").status == 200
    connection.request("GET", "/sparql?" + urlencode({"query": ENDLESS}))
    time.sleep(0.3)
    return closing(connection)


@pytest.mark.parametrize(
    ("query", "accept", "status", "words"),
    [
        ("SELECT * { ?a ?b ?c . ?d ?e ?f }", "*/*", 422, "limit of 1 MB"),
        ("SELECT * { ?a ?b ?c . ?d ?e ?f }", "text/csv", 422, "limit of 1 MB"),
        ("CONSTRUCT { [] ?b ?f } { ?a ?b ?c . ?d ?e ?f }", "*/*", 422, "limit of 1 MB"),
        pytest.param(
            "SELECT * { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i } ORDER BY ?a", "*/*", 422, "limit of 500 MB",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="only Linux counts all memory as data"),
        ),
        pytest.param("ASK " + "{" * 20_000 + "}" * 20_000, "*/*", 422, "nested", id="nested"),
        pytest.param("ASK {}" + " " * 50_000, "*/*", 413, "limit of 50,000 characters", id="long"),
    ],
)  # fmt: skip
def test_past_a_limit_there_is_an_error_and_the_server_goes_on(server, query, accept, status, words):
    answer = server.query(query, accept)
    assert (answer.status, answer.headers.get_content_type()) == (status, "text/plain")
    assert words in answer.text
    assert server.query(DEALS).rows == [{"n": "6"}]


def test_the_longest_query_fits_in_a_url(server):
    assert server.fetch("sparql?" + urlencode({"query": "ASK {} #".ljust(50_000, "𝄞")})).status == 200


def test_a_huge_body_is_refused_unread(server):
    assert server.fetch("sparql", "POST", Content_Length=str(10**9)).status == 413


def test_a_slow_query_times_out(store):
    with serving(store.path, "--query-seconds", 0.3) as server:
        answer = server.query(ENDLESS)
    assert (answer.status, answer.text) == (504, "The query ran longer than the limit of 0.3 s.\n")


def test_others_are_served_beside_a_slow_query_which_ends_with_its_client(store):
    with serving(store.path) as server:
        with start_endless(server):
            (busy,) = states(server.process.pid)
            assert server.query(DEALS).rows == [{"n": "6"}]
            assert busy in states()
        wait_until(lambda: busy not in states())


def test_a_full_queue_is_503_and_those_in_it_are_served(store):
    with serving(store.path, "--query-workers", 1, "--queue", 1) as server, ThreadPoolExecutor() as pool:
        with start_endless(server):
            answers = as_completed([pool.submit(server.query, DEALS) for _ in range(2)])
            refused = next(answers).result()
            assert (refused.status, refused.headers["Retry-After"]) == (503, "5")
            assert server.fetch("ontology").status == 200
        assert next(answers).result().rows == [{"n": "6"}]


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_workers_end_with_the_server(store, ending):
    with serving(store.path, "--query-seconds", 600) as server, start_endless(server):
        server.query("ASK {}")
        workers = set(states(server.process.pid))
        assert len(workers) == 2
        server.process.send_signal(ending)
        wait_until(lambda: not workers & set(states()))


def test_a_worker_that_grew_large_gives_its_memory_back(store):
    numbers = " ".join(map(str, range(140)))
    pairs = " ".join(f"VALUES ?{name} {{ {numbers} }}" for name in "abc")
    with serving(store.path) as server:
        assert server.query(f"SELECT (COUNT(*) AS ?n) {{ SELECT DISTINCT * {{ {pairs} }} }}").rows == [{"n": "2744000"}]
        assert states(server.process.pid) == {}


def test_a_worker_that_died_idle_is_replaced(server):
    server.query("ASK {}")
    for worker in states(server.process.pid):
        os.kill(worker, signal.SIGKILL)
    wait_until(lambda: not states(server.process.pid))
    assert server.query(DEALS).rows == [{"n": "6"}]


def test_each_request_sees_the_latest_whole_commit(tmp_path):
    whole = "SELECT (COUNT(*) AS ?n) (COUNT(?d) AS ?m) { ?c a oee:Claim OPTIONAL { ?d oee:claim ?c } }"
    store, seen = put(tmp_path, selector="latest"), []
    with serving(tmp_path) as server, ThreadPoolExecutor() as pool, store.write() as writer:
        for count, name in enumerate(["Alder", "Birch", "Cedar", "Damson", "Elm"], 1):
            said = Said("2008-01-02", f"{name} Inc was fined ${count} million.", f"{name} Inc", kind="penalty", id=name)
            writer.shelf.put(said.document(), said.findings())
            assert server.fetch(f"entity/{name.lower()}-inc").status == 404
            seen += [pool.submit(server.query, whole) for _ in range(6)]
            writer.publish()
            assert server.query(DEALS).rows == [{"n": str(count)}]
            assert server.fetch(f"data/entity/{name.lower()}-inc.ttl").status == 200
        assert all(row["n"] == row["m"] for answer in seen for row in answer.result().rows)


def test_a_store_that_has_gone_is_503(tmp_path):
    with serving(put(tmp_path / "store").path) as server:
        shutil.rmtree(tmp_path / "store")
        assert [server.query("ASK {}").status, server.fetch("ontology").status] == [503, 503]


@pytest.mark.parametrize(
    ("host", "settings", "status"),
    [
        *((host, {}, 200) for host in ("localhost:1", "LOCALHOST.", "127.0.0.1", "[::1]:7171", "192.0.2.7:80")),
        *((host, {}, 400) for host in ("other.example", "localhost.other.example", "127.0.0.1.other.example", "[")),
        ("deals.example:8443", {}, 200),
        ("Other.example", {"allowed_hosts": ("other.example:80",)}, 200),
        ("deals.example", {"curate": True}, 400),
        ("192.0.2.7", {"curate": True}, 400),
        ("localhost", {"curate": True}, 200),
    ],
)
def test_the_host_header_is_checked(tmp_path, host, settings, status):
    client = create_app(put(tmp_path, base="https://deals.example/"), ServerSettings(**settings)).test_client()
    for path in ("/", "/sparql", "/ontology"):
        assert client.get(path, environ_overrides={"HTTP_HOST": host}).status_code == status


def test_cors_only_where_it_is_asked_for_and_never_for_pages(store, server):
    friend = "https://friend.example"
    assert "Access-Control-Allow-Origin" not in server.fetch("sparql?query=ASK{}", Origin=friend).headers
    with serving(store.path, "--cors", friend + "/") as shared:
        for path, origin, allowed in [
            ("sparql?query=ASK{}", friend, friend),
            ("sparql?query=ASK{", friend, friend),
            ("entity/intel-corp", friend, friend),
            ("sparql?query=ASK{}", "https://other.example", None),
            ("", friend, None),
        ]:
            assert shared.fetch(path, Origin=origin).headers["Access-Control-Allow-Origin"] == allowed
        headers = shared.fetch("sparql", "OPTIONS", Origin=friend, Access_Control_Request_Method="POST").headers
        assert ("Content-Type" in headers["Access-Control-Allow-Headers"], headers["Vary"]) == (True, "Origin")


@pytest.mark.parametrize("path", ["", "nowhere", "sparql?query=ASK{}", "entity/intel-corp", "data/deal/none.ttl"])
def test_every_response_has_the_security_headers(server, path):
    headers = server.fetch(path, Accept=BROWSER).headers
    assert headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
    assert headers["X-Content-Type-Options"] == "nosniff"


def test_it_listens_on_loopback(server):
    assert urlsplit(server.url).hostname == "127.0.0.1"


def test_serve_says_what_is_wrong(store, tmp_path):
    def refusal(*options):
        result = CliRunner().invoke(main, ["serve", "--store", str(store.path), *map(str, options)])
        assert result.exit_code in (1, 2)
        return result.output

    assert "no store here" in refusal("--store", tmp_path)
    assert "this machine alone" in refusal("--curate", "--host", "0.0.0.0")
    assert "this machine alone" in refusal("--curate", "--allow-host", "deals.example")
    assert "no origin" in refusal("--cors", "friend.example")
    assert "no host name" in refusal("--allow-host", "https://deals.example/")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Address already in use; --host and --port" in refusal("--port", taken.getsockname()[1])


def test_a_script_needs_no_main_guard(store, tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import pathlib, sys\n"
        "from dealgraph.endpoint.app import create_app\n"
        "from dealgraph.kg.store import Store\n"
        "print(create_app(Store(pathlib.Path(sys.argv[1]))).test_client().get('/sparql?query=ASK{}').text)\n"
    )
    done = subprocess.run([sys.executable, "-W", "error", script, store.path], capture_output=True, text=True)
    assert (json.loads(done.stdout)["boolean"], done.stderr) == (True, "")


def test_help_imports_no_server():
    code = "import sys, dealgraph.app.cli; print({'flask', 'waitress', 'pyoxigraph'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_every_option_is_documented():
    manual = (Path(__file__).parent.parent / "docs" / "endpoint.md").read_text()
    assert [option.opts[0] for option in serve.params if f"`{option.opts[0]}" not in manual] == []
