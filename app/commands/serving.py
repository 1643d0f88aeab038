"""Commands that serve a store."""

import click


@click.command()
def serve() -> None:
    """Serve the store."""


@click.command()
def demo() -> None:
    """Ingest the bundled samples, then serve them."""
