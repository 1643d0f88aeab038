"""Commands that serve a store."""

from pathlib import Path

import click

from . import options as shared
from .output import say


@click.command()
@shared.store
@click.option("--port", default=7171)
@click.option("--curate", is_flag=True)
def serve(store: Path, port: int, curate: bool) -> None:
    """Serve the store."""
    from waitress import create_server

    from ...endpoint.app import create_app
    from ...endpoint.settings import ServerSettings
    from ...kg.store import Store

    server = create_server(create_app(Store(store), ServerSettings(curate=curate)), host="127.0.0.1", port=port)
    say(f"Serving {store} at http://127.0.0.1:{server.effective_port}/")
    server.run()


@click.command()
def demo() -> None:
    """Ingest the bundled samples, then serve them."""
