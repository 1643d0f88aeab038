"""Commands that change a store."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..settings import STORE_SCOPES
from . import options as shared
from .output import say, watched_run

if TYPE_CHECKING:
    from ...documents.readers import ReadOptions

_STAGES = ("deals", "relations", "summaries")


def _stages(context: click.Context, parameter: click.Parameter, listed: str | None) -> list[str]:
    stages = [] if listed is None else [stage.strip().lower() for stage in listed.split(",")]
    if not set(stages) <= set(_STAGES):
        raise click.BadParameter(f"choose from {', '.join(_STAGES)}, with commas between")
    return stages


def _base(url: str) -> str:
    from ...kg.uris import checked_base

    return checked_base(url)


@click.command()
@shared.paths
@shared.store
@click.option(
    "--only", default=",".join(_STAGES), show_default=True, callback=_stages, metavar="STAGES", help="The work to do."
)
@shared.workers
@shared.scheduler
@click.option("--watch", is_flag=True, help="Stay, and take files as they arrive.")
@click.option("--base", type=_base, metavar="URL", help="The address under which a new store mints its URIs.")
@shared.read_options()
@shared.settings(*STORE_SCOPES)
def ingest(
    paths: tuple[str, ...],
    store: Path,
    only: list[str],
    workers: int | None,
    scheduler: str | None,
    watch: bool,
    **given: Any,
) -> None:
    """Read files, folders or standard input (-) into the store."""
    from ...kg.store import StoreBusy
    from ..api import open_store
    from ..watch import arrivals

    def take(*files: str | Path) -> bool:
        with watched_run(workers, scheduler) as run:
            tally = open_store(store).ingest(*files, only=only, run=run, **given)
        if files:
            say(tally)
        return not tally.failures

    if not watch:
        raise click.exceptions.Exit(0 if take(*paths) else 1)
    if missing := [path for path in paths if not Path(path).exists()]:
        raise click.UsageError(f"--watch needs files or folders that exist, and {missing[0]} is none")
    take()
    say(f"Watching {', '.join(paths)}; Ctrl-C ends.")
    for files in arrivals(paths):
        while True:
            try:
                take(*files)
                break
            except StoreBusy:
                time.sleep(1)  # an editor's decision, or another ingest


@click.command()
@shared.store
@click.option("--add", callback=_stages, metavar="STAGES", help="Also do this work where it was never done.")
@shared.workers
@shared.scheduler
@shared.settings(*STORE_SCOPES)
def reextract(store: Path, add: list[str], workers: int | None, scheduler: str | None, **settings: Any) -> None:
    """Redo what an older model or other settings made. It needs only the stored text."""
    from ..api import open_store

    with watched_run(workers, scheduler) as run:
        tally = open_store(store).reextract(run, add=add, **settings)
    say(tally)
    raise click.exceptions.Exit(1 if tally.failures else 0)


@click.command()
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@shared.store
def remove(ids: tuple[str, ...], store: Path) -> None:
    """Erase documents by id, URL or URI. All that rested on them goes too."""
    from ..api import open_store
    from ..ingest import counted

    say(f"Removed {counted(open_store(store).remove(*ids), 'document')}.")


@click.command()
@click.argument("url", type=_base)
@shared.store
def rebase(url: str, store: Path) -> None:
    """Move the store's URIs under another address, to publish it."""
    from ..api import open_store

    open_store(store).rebase(url)
    say(f"The store's URIs now lie under {url}")


@click.group()
def entities() -> None:
    """Lists of organisations."""


@entities.command()
@click.argument("file", type=click.Path(path_type=Path))
@shared.store
@shared.read_options(("name", "aliases", "tickers", "same_as"))
def load(file: Path, store: Path, options: "ReadOptions") -> None:
    """Load aliases, identifiers and same-as links: SEC, Crunchbase or CVM files, a table of names, or RDF."""
    from ..api import open_store
    from ..ingest import counted

    graph = open_store(store)
    count, failures = graph.load_entities(file, options)
    for failure in failures:
        say(failure)
    with graph.store.read() as snapshot:
        listed = snapshot.catalog.value("SELECT count(*) FROM entities WHERE json_extract(record, '$.listed')")
    loaded = f"{counted(count, 'organisation')}; {counted(len(failures), 'failure')}"
    say(f"{loaded}; {listed:,} of the store's entities are in a list")
    raise click.exceptions.Exit(1 if failures else 0)
