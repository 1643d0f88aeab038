"""How time, memory and disk grow with the store, by replaying varied copies of the news corpus through the writer.

python benchmarks/growth.py DATA FOLDER

The corpus is analysed once, into FOLDER/analysed, unless --analysed names a store that holds it. Each piece of the work
is saved in FOLDER, so the same command carries on where it stopped.
"""

import json
import random
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import click
from replay import Replay
from running import PROGRAM, table, timed

from dealgraph.kg import browse, browse_entity, browse_relations
from dealgraph.kg.catalog import Catalog
from dealgraph.kg.records import Stage
from dealgraph.kg.store import Store

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
Result = dict[str, Any]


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
            plan[f"add {size}"] = partial(add_ten, analysed, store, size, only)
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


def write(analysed: Path, store: Path, start: int, stop: int, stages: set[Stage]) -> Result:
    """All of the writer's work, and none of the replay's."""
    wall = cpu = 0.0
    with Store(analysed).read() as source, Store(store).write(create=True) as writer:
        for document, findings in Replay(source.catalog).articles(start, stop, stages):
            wall, cpu = wall - time.perf_counter(), cpu - time.process_time()
            writer.shelf.missing_stages(document, findings.versions)
            writer.shelf.put(document, findings)
            wall, cpu = wall + time.perf_counter(), cpu + time.process_time()
        wall, cpu = wall - time.perf_counter(), cpu - time.process_time()
    wall, cpu = wall + time.perf_counter(), cpu + time.process_time()
    with Store(store).read() as snapshot:
        catalog = snapshot.catalog
        counts = {name: catalog.value(f"SELECT count(*) FROM {name}") for name in ("deals", "entities")}
        counts |= {"relations": browse.count_relations(catalog), "ties": browse.count_ties(catalog)}
    return {
        "wall ms": 1000 * wall / (stop - start),
        "cpu ms": 1000 * cpu / (stop - start),
        "peak GB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6),
        "disk GB": sum(path.stat().st_size for path in store.rglob("*")) / 1e9,
        "snapshots": len(list((store / "graphs").iterdir())),
        **counts,
    }


def add_ten(analysed: Path, store: Path, size: int, only: str) -> Result:
    """Five times, with articles drawn from the next copy of the corpus and read by the real models."""
    chance, file, wall, cpu = random.Random(size), store.with_name("ten.jsonl"), [], []
    for _ in range(5):
        with Store(analysed).read() as source:
            replay = Replay(source.catalog)
            drawn = chance.sample(range(size, size + len(replay)), 10)
            articles = [document for n in drawn for document, _ in replay.articles(n, n + 1, {Stage.DEALS})]
        rows = (
            {"title": a.title, "published": str(a.published), "text": a.text.partition("\n\n")[2]} for a in articles
        )
        file.write_text("".join(json.dumps(row) + "\n" for row in rows))
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        wall.append(timed(PROGRAM, "ingest", file, "--store", store, "--only", only).seconds)
        cpu.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return {"wall": sorted(wall), "cpu": sorted(cpu)}


def read(store: Path) -> Result:
    pages = [sys.executable, Path(__file__).with_name("pages.py"), store, "--requests", "20"]
    with Store(store).read() as snapshot:
        browsed = browse_busiest(snapshot.catalog)
    return {"pages": subprocess.check_output(pages, text=True), "browsed": browsed}


def browse_busiest(catalog: Catalog) -> list[list[object]]:
    """For the entities that most documents name: the first page under every heading, and of their documents."""
    rows = []
    for key in catalog.column("SELECT key FROM entity_ranks JOIN entities USING (n) ORDER BY mentions DESC LIMIT 3"):
        started = time.perf_counter()
        headings = browse_relations.headings(catalog, key)
        for heading in headings:
            browse_relations.related(catalog, key, heading, 10)
        documents = browse_entity.count_sources(catalog, key)
        browse_entity.sources_naming(catalog, key, 10)
        milliseconds = round(1000 * (time.perf_counter() - started))
        relations = catalog.value("SELECT total(reports) FROM connections WHERE ? IN (subject, object)", key)
        rows.append([key, f"{documents:,}", f"{relations:,.0f}", milliseconds])
    return rows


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
        wall, cpu = row["wall ms"], row["cpu ms"]
        figures = wall, cpu, cpu + model, (cpu + model) / (first + model), row["peak GB"], row["disk GB"]
        rows.append(
            [f"{size:,}", *(f"{one:.2f}" for one in figures), round(1000 / cpu), *(f"{row[c]:,}" for c in counts)]
        )
    times = "writer wall ms", "writer CPU ms", "with the models", "against the first"
    table(("articles", *times, "peak GB", "disk GB", "writer's articles a CPU second", *counts), rows)
    for size in sorted({sizes[0], sizes[-1]}):
        added, browsed = results[f"add {size}"], results[f"read {size}"]
        seconds = [[kind, f"{added[kind][2]:.1f}", f"{added[kind][-1]:.1f}"] for kind in ("wall", "cpu")]
        table((f"seconds to add ten to {size:,}", "median", "slowest"), seconds)
        table(("entity", "documents", "relations", "ms to browse"), browsed["browsed"])
        print(browsed["pages"])


if __name__ == "__main__":
    main()
