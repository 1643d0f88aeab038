"""How time, memory and disk grow with the store, by replaying varied copies of the news corpus through the writer.

python benchmarks/growth.py DATA FOLDER

The corpus is analysed once, into FOLDER/analysed, unless --analysed names a store that holds it. Each piece of the work
is saved in FOLDER, so the same command carries on where it stopped.
"""

import json
import random
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click
from replay import Replay
from running import PROGRAM, table, timed

from dealgraph.documents.document import Document
from dealgraph.kg import browse
from dealgraph.kg.catalog import Catalog
from dealgraph.kg.records import Stage
from dealgraph.kg.store import Store

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
Result = dict[str, Any]
# Each leaves a new file in each index, and RocksDB holds up a write that finds twenty.
ADDITIONS = 25


@click.command(help=__doc__)
@click.argument("data", type=FOLDER)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--analysed", type=FOLDER, help="A store of news/reuters.")
@click.option("--articles", default=250_000, show_default=True)
@click.option("--step", default=25_000, show_default=True, help="Articles between two publications.")
@click.option("--only", default="deals,relations", show_default=True, help="The stages.")
@click.option("--pieces", type=int, help="Stop after this many pieces of the work.")
def main(
    data: Path, folder: Path, analysed: Path | None, articles: int, step: int, only: str, pieces: int | None
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    stages, store, saved = set(map(Stage, only.split(","))), folder / "store", folder / "results.json"
    plan: dict[str, Callable[[], Result]] = {}
    if analysed is None:
        plan["analysis"] = partial(analyse, data, analysed := folder / "analysed", only)
    sizes = range(step, articles + 1, step)
    for size in sizes:
        plan[f"write {size}"] = partial(write, analysed, store, size - step, size, stages)
        if size in (sizes[0], sizes[-1]):
            plan[f"finish {size}"] = partial(finish, store)
            plan[f"add {size}"] = partial(add_ten, analysed, store, only)
            plan[f"read {size}"] = partial(read, store)
    plan["models"] = partial(models, analysed, stages)

    results = json.loads(saved.read_text()) if saved.exists() else {}
    for name in [name for name in plan if name not in results][:pieces]:
        with ProcessPoolExecutor(1) as pool:  # so that each piece has its own peak of memory
            results[name] = pool.submit(plan[name]).result()
        saved.write_text(json.dumps(results, indent=1))
        click.echo(f"{name}: done", err=True)
    if plan.keys() <= results.keys():
        report(results, sizes)


def analyse(data: Path, store: Path, only: str) -> Result:
    return {
        "seconds": timed(PROGRAM, "ingest", data / "news/reuters.jsonl.xz", "--store", store, "--only", only).seconds
    }


class _Paused(Exception):
    """Leaves the writer as Ctrl-C does, so that the pieces together are one long ingest."""


class _Clock:
    """Adds up the seconds spent within it. CPU time includes Oxigraph's background threads."""

    wall = cpu = 0.0

    def __enter__(self) -> None:
        self.wall, self.cpu = self.wall - time.perf_counter(), self.cpu - time.process_time()

    def __exit__(self, *_: object) -> None:
        self.wall, self.cpu = self.wall + time.perf_counter(), self.cpu + time.process_time()


def write(analysed: Path, store: Path, start: int, stop: int, stages: set[Stage]) -> Result:
    """All of the writer's work up to a publication, and none of the replay's."""
    clock, own = _Clock(), 0.0
    with suppress(_Paused), Store(analysed).read() as source, Store(store).write(create=True) as writer:
        for document, findings in Replay(source.catalog).articles(start, stop, stages):
            with clock:
                writer.shelf.missing_stages(document, findings.versions)
                writer.shelf.put(document, findings)
        own = clock.cpu - time.thread_time()
        with clock:
            writer.publish()
        own += time.thread_time()
        raise _Paused
    with Store(store).read() as snapshot:
        catalog = snapshot.catalog
        counts = {name: catalog.value(f"SELECT count(*) FROM {name}") for name in ("deals", "entities")}
        counts |= {"relations": browse.count_relations(catalog), "ties": browse.count_ties(catalog)}
    return {
        "wall ms": 1000 * clock.wall / (stop - start),
        "cpu ms": 1000 * clock.cpu / (stop - start),
        "own ms": 1000 * own / (stop - start),
        **footprint(store),
        **counts,
    }


def finish(store: Path) -> Result:
    """The merging of files with which a large ingest ends."""
    clock = _Clock()
    with clock, Store(store).write():
        pass
    return {"wall": clock.wall, "cpu": clock.cpu, **footprint(store)}


def footprint(store: Path) -> Result:
    return {
        "peak GB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6),
        "disk GB": sum(path.stat().st_size for path in store.rglob("*")) / 1e9,
        "snapshots": len(list((store / "graphs").iterdir())),
    }


def add_ten(analysed: Path, store: Path, only: str) -> Result:
    """Many times in a row, with articles drawn from the next copy of the corpus and read by the real models.

    Every fifth time, one of the ten tells again of one of the deals with most claims.
    """
    file, wall, cpu = store.with_name("ten.jsonl"), [], []
    with Store(analysed).read() as source:
        replay = Replay(source.catalog)
        with Store(store).read() as snapshot:
            size = snapshot.catalog.value("SELECT count(*) FROM documents")
            largest = largest_deals(snapshot.catalog, ADDITIONS // 5)
        drawn = random.Random(size).sample(range(size, size + len(replay)), 10 * ADDITIONS)
        articles = [document for n in drawn for document, _ in replay.articles(n, n + 1, {Stage.DEALS})]
    for n, (_, article) in enumerate(largest):
        articles[50 * n + 40] = replace(article, text=f"{article.text} {size}")
    for start in range(0, len(articles), 10):
        rows = (
            {"title": a.title, "published": str(a.published), "text": a.text.partition("\n\n")[2]}
            for a in articles[start : start + 10]
        )
        file.write_text("".join(json.dumps(row) + "\n" for row in rows))
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        wall.append(timed(PROGRAM, "ingest", file, "--store", store, "--only", only).seconds)
        cpu.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return {"wall": wall, "cpu": cpu, "claims": [claims for claims, _ in largest]}


def largest_deals(catalog: Catalog, limit: int) -> list[tuple[int, Document]]:
    """Each one's number of claims, and the document of its earliest."""
    rows = catalog.execute(
        "SELECT claims, document FROM deals JOIN claims USING (key) ORDER BY claims DESC, key LIMIT ?", (limit,)
    )
    return [(claims, document) for claims, key in rows.fetchall() if (document := catalog.document(key))]


def read(store: Path) -> Result:
    pages = [sys.executable, Path(__file__).with_name("pages.py"), store, "--requests", "20"]
    return {"pages": subprocess.check_output(pages, text=True)}


def models(analysed: Path, stages: set[Stage]) -> Result:
    """The time that an article takes before it reaches the writer, which does not depend on the store."""
    from dealgraph.app.analysis import Analyst

    with Store(analysed).read() as source:
        keys = random.Random(0).sample(source.catalog.column("SELECT key FROM documents"), 320)
        documents = [document for document in map(source.catalog.document, keys) if document]
    analyst, times = Analyst.of({}), []
    for document in documents:
        times.append(time.process_time())
        analyst.analyse(document, stages)
    return {"cpu ms": 1000 * (time.process_time() - times[20]) / len(times[20:])}


def report(results: dict[str, Result], sizes: range) -> None:
    model, first = results["models"]["cpu ms"], results[f"write {sizes[0]}"]["cpu ms"]
    print(f"The models take {model:.1f} ms of CPU an article. Times are for the last {sizes.step:,} articles.\n")
    counts, rows = ("deals", "entities", "relations", "ties", "snapshots"), []
    for size in sizes:
        row = results[f"write {size}"]
        wall, cpu, own = row["wall ms"], row["cpu ms"], row["own ms"]
        figures = wall, cpu, own, cpu + model, (cpu + model) / (first + model), row["peak GB"], row["disk GB"]
        rows.append([f"{size:,}", *(f"{one:.2f}" for one in figures), *(f"{row[name]:,}" for name in counts)])
    times = "writer wall ms", "writer CPU ms", "of it outside Oxigraph's threads", "with the models"
    table(("articles", *times, "against the first", "peak GB", "disk GB", *counts), rows)
    for size in sorted({sizes[0], sizes[-1]}):
        merged, added = results[f"finish {size}"], results[f"add {size}"]
        print(f"At {size:,} the closing merge takes {merged['wall']:.0f} s ({merged['cpu']:.0f} s of CPU),", end=" ")
        print(f"and leaves {merged['disk GB']:.1f} GB. The largest deals have {added['claims']} claims.\n")
        seconds = [
            [kind, *(f"{one:.1f}" for one in (statistics.median(times), max(times), max(times[4::5])))]
            for kind, times in (("wall", added["wall"]), ("cpu", added["cpu"]))
        ]
        table((f"seconds to add ten, {len(added['wall'])} times", "median", "slowest", "with a largest deal"), seconds)
        print(results[f"read {size}"]["pages"])


if __name__ == "__main__":
    main()
