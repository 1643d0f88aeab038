"""The endpoint's speed beside Oxigraph's own server and rdflib-endpoint, and its conduct during an ingest.

    python benchmarks/endpoint.py DATA [--store DIR] [--peers DIR] [--only peers|ingest]

Needs the `benchmark` extra. Without --store it first ingests news/reuters; a store that is given is only copied.
"""

import argparse
import json
import lzma
import multiprocessing
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path
from statistics import geometric_mean, median, quantiles
from urllib.parse import urlencode

from dealgraph.app.api import open_store
from dealgraph.app.ingest import Run
from dealgraph.endpoint.examples import examples
from dealgraph.kg.store import Store
from dealgraph.ontology.terms import prefixes

DEALGRAPH = [sys.executable, "-m", "dealgraph.app"]
HEADERS = {"Accept": "application/sparql-results+json, text/turtle;q=0.9"}
# No commit may show a deal without its best claim, or a claim without its document.
WHOLE = """SELECT (COUNT(*) AS ?deals) (COUNT(?document) AS ?sourced) {
  ?deal a oee:Investment OPTIONAL { ?deal oee:bestClaim ?claim . ?claim prov:wasDerivedFrom ?document .
    ?document a oee:Document } }"""


class Client:
    """One connection, kept alive. It sends no validator, so no answer comes from a cache."""

    def __init__(self, port: int, path: str = "/sparql") -> None:
        self.connection, self.path = HTTPConnection("127.0.0.1", port, timeout=120), path

    def ask(self, query: str) -> tuple[float, bytes]:
        started = time.perf_counter()
        self.connection.request("GET", f"{self.path}?{urlencode({'query': query})}", headers=HEADERS)
        response = self.connection.getresponse()
        body = response.read()
        if response.status != 200:
            raise RuntimeError(f"{response.status}: {body[:200]!r}")
        return time.perf_counter() - started, body

    def close(self) -> None:
        self.connection.close()


@contextmanager
def running(name: str, path: str, *command: object) -> Iterator[Callable[[], Client]]:
    """PORT in the command stands for a free one."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    started, arguments = time.perf_counter(), [str(part).replace("PORT", str(port)) for part in command]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with suppress(ConnectionError), closing(Client(port, path)) as client:
                    client.ask("ASK {}")
                    break
                time.sleep(0.01)
            else:
                raise RuntimeError(f"{name} did not start: {' '.join(arguments)}")
            print(f"{name} answered its first query {time.perf_counter() - started:.2f} s after its start", flush=True)
            yield lambda: Client(port, path)
        finally:
            process.kill()


def ours(store: Path) -> tuple[object, ...]:
    return *DEALGRAPH, "serve", "--store", store, "--port", "PORT"


def size_of(answer: bytes) -> int | None:
    return len(json.loads(answer)["results"]["bindings"]) if answer.startswith(b"{") else None


def throughput(connect: Callable[[], Client], queries: list[str], clients: int, rounds: int) -> float:
    def ask_all(number: int) -> None:
        with closing(connect()) as client:
            for query in islice(cycle(queries), number, number + rounds * len(queries)):
                client.ask(query)

    started = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(ask_all, range(clients)))
    return clients * rounds * len(queries) / (time.perf_counter() - started)


def compare(store: Path, folder: Path, peers: Path, rounds: int) -> None:
    """rdflib-endpoint gets the default graph alone, as it would add the named ones to it."""
    with Store(store).read() as snapshot:
        snapshot.graph.backup(folder / "oxigraph")
        declared = "".join(f"PREFIX {name}: <{iri}>\n" for name, iri in prefixes(snapshot.base).items())
    open_store(store).export(folder / "graph.nt", "ntriples")
    queries = [declared + example.query for example in examples()]
    commands = {
        "Dealgraph": ("/sparql", *ours(store)),
        "Oxigraph": (
            "/query",
            peers / "oxigraph",
            "serve-read-only",
            "-l",
            folder / "oxigraph",
            "-b",
            "127.0.0.1:PORT",
        ),
        "rdflib-endpoint": (
            *("/", peers / "rdflib-endpoint", "serve"),
            *("--host", "127.0.0.1", "--port", "PORT", folder / "graph.nt"),
        ),
    }
    with ExitStack() as stack:
        servers = {name: stack.enter_context(running(name, *command)) for name, command in commands.items()}
        print(f"\nmedian ms of {rounds}, taken in turns\n{'':<46}{'rows':>6}", *(f"{name:>16}" for name in servers))
        table: list[list[float]] = []
        for example, query in zip(examples(), queries, strict=True):
            clients = [stack.enter_context(closing(connect())) for connect in servers.values()]
            sizes = [size_of(client.ask(query)[1]) for client in clients]
            turns = [[client.ask(query)[0] * 1000 for client in clients] for _ in range(rounds)]
            table.append([median(times) for times in zip(*turns, strict=True)])
            note = "" if len(set(sizes)) == 1 else f"the rows differ: {sizes}"
            print(
                f"{example.title[:45]:<46}{sizes[0] or '':>6}", *(f"{ms:16.1f}" for ms in table[-1]), note, flush=True
            )
        print(f"{'sum':<52}", *(f"{sum(column):16.1f}" for column in zip(*table, strict=True)))
        ratios = [row[0] / row[1] for row in table]
        print(f"latency over Oxigraph's: geometric mean {geometric_mean(ratios):.2f}, worst {max(ratios):.2f}")
        for count in (1, 4):
            for connect in servers.values():
                throughput(connect, queries, count, 1)  # warms each worker
            rates = [throughput(connect, queries, count, 3) for connect in servers.values()]
            print(f"{f'queries a second, {count} at once':<52}", *(f"{rate:16.1f}" for rate in rates), flush=True)


def ingest_in_batches(store: Path, news: Path) -> None:
    """Commits far more often than one long ingest would."""
    batch = store.with_name("batch.jsonl")
    with lzma.open(news) as lines:
        while batch.write_bytes(b"".join(islice(lines, 10))):
            open_store(store).ingest(batch, run=Run(1))


def during_ingest(store: Path, news: Path, seconds: float, clients: int = 32) -> None:
    queries, faults, states = [WHOLE, *(example.query for example in examples())], Counter[str](), set[str]()

    def keep_asking(number: int) -> list[float]:
        times: list[float] = []
        for query in islice(cycle(queries), number, None):
            if time.monotonic() > deadline:
                break
            try:
                with closing(connect()) as client:
                    took, body = client.ask(query)
            except (OSError, RuntimeError) as error:
                faults[str(error)] += 1
                continue
            times.append(took * 1000)
            if query == WHOLE:
                (row,) = json.loads(body)["results"]["bindings"]
                states.add(row["deals"]["value"])
                faults.update(["inconsistent"] if row["deals"] != row["sourced"] else [])
        return times

    ingest = multiprocessing.get_context("spawn").Process(target=ingest_in_batches, args=(store, news), daemon=True)
    with running("Dealgraph", "/sparql", *ours(store)) as connect, ThreadPoolExecutor(clients) as pool:
        ingest.start()
        deadline = time.monotonic() + seconds
        times = [took for client in pool.map(keep_asking, range(clients)) for took in client]
        print(f"the ingest {'still ran' if ingest.is_alive() else 'had ended'} after {seconds:g} s")
        ingest.kill()
        ingest.join()
    print(f"{clients} clients: {len(times):,} answers from at least {len(states)} states of the store")
    print(f"median {median(times):.0f} ms, 95th percentile {quantiles(times, n=20)[-1]:.0f} ms")
    print(f"errors and inconsistent answers: {dict(faults) or 'none'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--store", type=Path, help="a store that holds news/reuters")
    parser.add_argument("--peers", type=Path, default=Path(sys.executable).parent, help="the peers' programs' folder")
    parser.add_argument("--only", choices=["peers", "ingest"])
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--seconds", type=float, default=60)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        store = Path(name, "store")
        if arguments.store:
            shutil.copytree(arguments.store, store)
        else:
            open_store(store).ingest(arguments.data / "news" / "reuters.jsonl.xz")
        if arguments.only != "ingest":
            compare(store, Path(name), arguments.peers, arguments.rounds)
        if arguments.only != "peers":
            during_ingest(store, arguments.data / "news" / "modern.jsonl.xz", arguments.seconds)


if __name__ == "__main__":
    main()
