"""For speed.py: the features that work on a filled store."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median, quantiles

import pyoxigraph
from pages import addresses, milliseconds
from running import PROGRAM, timed
from speed_trial import OXIGRAPH, Timing, Trial, clocked

from dealgraph.app import open_store
from dealgraph.endpoint.examples import examples
from dealgraph.kg.store import Store
from dealgraph.ontology.terms import prefixes

# The benchmark beside this file, which pyright takes for the package of that name.
from endpoint import ours, running  # pyright: ignore[reportAttributeAccessIssue]

_REQUESTS_A_ROUND = 10


def counted(store: Path, table: str) -> int:
    with Store(store).read() as snapshot:
        return snapshot.catalog.value(f"SELECT count(*) FROM {table}")


def bare_graph(trial: Trial, store: Path) -> Path:
    """The same quads, for Oxigraph's own program."""
    with Store(store).read() as snapshot:
        snapshot.graph.backup(folder := trial.new_path())
    return folder


def adding(trial: Trial) -> Iterator[Timing]:
    store = trial.copy_of_store()
    graph, skip, into = open_store(store), 1, f"into {counted(store, 'documents'):,}"
    graph.ingest(trial.drawn("later", 1))  # loads the models

    def run(file: Path) -> None:
        timed(PROGRAM, "ingest", file, "--store", store)

    for size, noun in ((1, "article"), (10, "articles")):
        for through, work in (("command", run), ("Python", graph.ingest)):
            files = [trial.drawn("later", size, skip + size * turn) for turn in range(trial.rounds)]
            skip += size * trial.rounds
            yield Timing(through, f"{size} {noun} {into}", median(clocked(work, file) for file in files))


def entities(trial: Trial) -> Iterator[Timing]:
    file, graph = trial.data / "entities/crunchbase-companies.csv", open_store(trial.copy_of_store())
    started = time.perf_counter()
    loaded, _ = graph.load_entities(file)
    seconds = time.perf_counter() - started
    run = timed(PROGRAM, "entities", "load", file, "--store", trial.copy_of_store())
    yield Timing("command", "organisations", run.seconds, size=loaded, megabytes=run.megabytes)
    yield Timing("Python", "organisations", seconds, size=loaded)


def fusion(trial: Trial) -> Iterator[Timing]:
    """Any change of a fusion setting fuses all claims anew."""
    store = trial.copy_of_store()
    graph, claims = open_store(store), counted(store, "claims")
    graph.reextract()  # so that a given store's older findings are not redone on the clock
    run = timed(PROGRAM, "reextract", "--deal-threshold", 0.501, "--store", store)
    yield Timing("command", "claims", run.seconds, size=claims, megabytes=run.megabytes)
    yield Timing("Python", "claims", clocked(graph.reextract, deal_threshold=0.502), size=claims)


def export(trial: Trial) -> Iterator[Timing]:
    store = trial.copy_of_store()
    with Store(store).read() as snapshot:
        quads = len(snapshot.graph)
    peer = "Oxigraph", trial.short(OXIGRAPH, "dump", "-l", bare_graph(trial, store), "--format", "nq")
    seconds = trial.short(PROGRAM, "export", "--store", store, "--format", "nquads")
    yield Timing("command", "quads", seconds, *peer, quads)
    graph, file = open_store(store), trial.new_path()
    seconds = median(clocked(graph.export, file, "nquads") for _ in range(trial.rounds))
    yield Timing("Python", "quads", seconds, *peer, quads)


def queries(trial: Trial) -> Iterator[Timing]:
    store = trial.copy_of_store()
    bare = bare_graph(trial, store)
    with Store(store).read() as snapshot:
        declared = "".join(f"PREFIX {name}: <{iri}>\n" for name, iri in prefixes(snapshot.base).items())
    texts = [declared + example.query for example in examples()]

    def in_turns(through: str, rounds: int, *askers: Callable[[str], object]) -> Timing:
        """The sum of each query's median."""
        times = [[[clocked(ask, text) for ask in askers] for _ in range(rounds)] for text in texts]
        own, peer = (sum(median(turn[side] for turn in turns) for turns in times) for side in (0, 1))
        return Timing(through, "queries", own, "Oxigraph", peer, len(texts))

    def peers_command(text: str) -> None:
        timed(OXIGRAPH, "query", "-l", bare, "--results-format", "nt" if "CONSTRUCT" in text else "json", "-q", text)

    yield in_turns("command", 1, partial(timed, PROGRAM, "query", "--store", store), peers_command)
    opened = pyoxigraph.Store.read_only(str(bare))
    rounds = 3 * trial.rounds
    yield in_turns("Python", rounds, open_store(store).query, lambda text: list(opened.query(text)))  # pyright: ignore[reportArgumentType]
    serving = running("Dealgraph", "/sparql", *ours(store))
    peer_serving = running("Oxigraph", "/query", OXIGRAPH, "serve-read-only", "-l", bare, "-b", "127.0.0.1:PORT")
    with serving as connect, peer_serving as connect_peer, closing(connect()) as one, closing(connect_peer()) as other:
        yield in_turns("HTTP", rounds, one.ask, other.ask)


def pages(trial: Trial) -> Iterator[Timing]:
    store = trial.copy_of_store()
    with Store(store).read() as snapshot:
        paths = addresses(snapshot.catalog, _REQUESTS_A_ROUND * trial.rounds)

    def start_up() -> None:
        with running("Dealgraph", "/sparql", *ours(store)):
            pass

    yield Timing("HTTP", "from `serve` to its first answer", median(clocked(start_up) for _ in range(trial.rounds)))
    with running("Dealgraph", "/sparql", *ours(store)) as connect, closing(connect()) as client:
        times = {name: [milliseconds(client.connection, f"/{path}") / 1000 for path in paths[name]] for name in paths}
    high = {name: quantiles(times[name], n=20, method="inclusive")[-1] for name in times}
    slowest, every = max(high, key=high.__getitem__), [seconds for page in times.values() for seconds in page]
    yield Timing("HTTP", "requests", sum(every), size=len(every))
    yield Timing("HTTP", f"the slowest page ({slowest}), 95th percentile", high[slowest])


FEATURES: dict[str, Callable[[Trial], Iterator[Timing]]] = {
    feature.__name__: feature for feature in (adding, entities, fusion, export, queries, pages)
}
