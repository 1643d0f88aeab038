"""Commands that serve a store."""

import re
from pathlib import Path
from typing import Any

import click

from ...endpoint.settings import DEFAULT_HOST, DEFAULT_PORT, ServerSettings
from . import options as shared
from .output import say, watched_run

_SAMPLES = Path(__file__).parent.parent / "samples"
_MANY = 10**9
_LIMITS = {
    "query_seconds": (click.FloatRange(0.01, 86_400), "The time that a query may run."),
    "query_memory_mb": (click.IntRange(500, _MANY), "The memory that a query's process may take."),
    "result_mb": (click.IntRange(1, _MANY), "The size that a query's result may have."),
    "query_length": (click.IntRange(1, _MANY), "The characters that a query may have."),
    "query_workers": (click.IntRange(1, 256), "The queries that run at once."),
    "queue": (click.IntRange(0, 1000), "The queries that may wait."),
}


def _origin(text: str) -> str:
    if not re.fullmatch(r"\*|https?://[^/\s]+/?", text, re.IGNORECASE):
        raise ValueError(f"{text!r} is no origin; write one such as https://example.org, or *")
    return text.lower().removesuffix("/")


def _host(text: str) -> str:
    if not re.fullmatch(r"[\w.-]+(:\d+)?", text, re.ASCII):
        raise ValueError(f"{text!r} is no host name; write one such as deals.example.org")
    return text


def _server_options(command: shared.Command) -> shared.Command:
    options = [
        click.option("--host", default=DEFAULT_HOST, show_default=True, help="The address to listen on."),
        click.option(
            "--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, show_default=True, metavar="N",
            help="0 takes a free one.",
        ),
        click.option("--curate", is_flag=True, help="Let the pages accept, reject, merge and split. Loopback only."),
        click.option(
            "--cors", "cors_origins", type=_origin, multiple=True, metavar="ORIGIN",
            help="Let scripts from this origin, or from any (*), read SPARQL and RDF.",
        ),
        click.option(
            "--allow-host", "allowed_hosts", type=_host, multiple=True, metavar="NAME",
            help="Answer to this name too, besides localhost and that of the store's base.",
        ),
    ]  # fmt: skip
    for name, (kind, text) in _LIMITS.items():
        default, flag = getattr(ServerSettings(), name), f"--{name.replace('_', '-')}"
        options.append(click.option(flag, type=kind, default=default, show_default=True, metavar="N", help=text))
    for option in reversed(options):
        command = option(command)
    return command


def _serve(store: Path, host: str, port: int, **settings: Any) -> None:
    from ...endpoint.server import serve
    from ...kg.store import Store

    serve(Store(store), ServerSettings(**settings), host, port, lambda url: say(f"Serving {store} at {url}"))


@click.command()
@shared.store
@_server_options
def serve(store: Path, **options: Any) -> None:
    """Serve the store's pages, SPARQL and linked data."""
    _serve(store, **options)


@click.command()
@click.option(
    "--store", type=click.Path(file_okay=False, path_type=Path), default="dealgraph-demo", show_default=True,
    metavar="DIR", help="The folder for the samples' store.",
)  # fmt: skip
@_server_options
def demo(store: Path, **options: Any) -> None:
    """Ingest and serve the bundled samples. They get a store of their own."""
    from ..api import open_store

    with watched_run(1) as run:
        tally = open_store(store).ingest(_SAMPLES, run=run)
    say(tally)
    _serve(store, **options)
