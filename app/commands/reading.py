"""Commands that read a store."""

import sys
from decimal import Decimal
from pathlib import Path
from typing import Any

import click

from ...documents.claim import Kind, Status
from . import options as shared
from .output import DEAL_TABLE, print_rows

_SORTS = [sign + name for name in ("amount", "date", "confidence", "claims") for sign in ("-", "")]
_SUFFIXES = {
    "ttl": "turtle",
    "nq": "nquads",
    "nt": "ntriples",
    "json": "jsonld",
    "rdf": "rdfxml",
    "xml": "rdfxml",
    "owl": "rdfxml",
}
_FORMATS = ("turtle", "trig", "nquads", "ntriples", "jsonld", "rdfxml")


def _dollars(text: str) -> Decimal:
    from ...extractors.amounts import dollars_in

    return dollars_in(text)


@click.command()
@shared.store
@click.option("--party", metavar="NAME", help="Any name or ticker of a payer, payee or target.")
@click.option("--kind", type=click.Choice(Kind, case_sensitive=False))
@click.option("--status", type=click.Choice(Status, case_sensitive=False))
@click.option("--year", type=click.IntRange(1, 9999), metavar="YYYY")
@click.option("--min-amount", type=_dollars, metavar="USD", help="Such as 2500000, 1e9 or 1.5bn.")
@click.option("--max-amount", type=_dollars, metavar="USD")
@click.option("--min-confidence", type=click.FloatRange(0, 1))
@click.option("--sort", type=click.Choice(_SORTS), default="-amount", show_default=True, help="A minus reverses.")
@click.option("--limit", type=click.IntRange(0, 2**62), metavar="N")
@shared.output_format
def deals(store: Path, sort: str, limit: int | None, output_format: str | None, **filters: Any) -> None:
    """List the store's deals. Each is fused from all that documents claim about it."""
    from ...documents.rows import FUSED_COLUMNS
    from ...kg.listing import DealFilter, find_deals, fused_row
    from ...kg.store import Store

    with Store(store).read() as snapshot:
        found = find_deals(snapshot.catalog, DealFilter(**filters), sort, limit)
        print_rows((fused_row(snapshot, deal) for deal in found), FUSED_COLUMNS, output_format, DEAL_TABLE)


@click.command()
@click.argument("text_or_file")
@shared.store
@shared.output_format
def query(text_or_file: str, store: Path, output_format: str | None) -> None:
    """Run a SPARQL query. Give its text, its file, or - for standard input; the usual prefixes are declared."""
    import signal

    from ...kg.sparql import run_query
    from ...kg.store import Store
    from ..results import result_rows

    text = text_or_file
    if "{" not in text and "<" not in text and not text.lower().startswith("describe "):
        with click.open_file(text_or_file, encoding="utf-8-sig") as file:
            text = file.read()
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own never runs inside a query
    try:
        with Store(store).read() as snapshot:
            columns, rows = result_rows(run_query(snapshot, text))
            print_rows(rows, columns, output_format)
    finally:
        signal.signal(signal.SIGINT, handler)


def _rdf_format(text: str, option: str) -> str:
    name = "".join(filter(str.isalnum, text.lower()))
    if _SUFFIXES.get(name, name) not in _FORMATS:
        raise click.BadParameter(f"{text!r} is none of {', '.join(_FORMATS)}", param_hint=option)
    return _SUFFIXES.get(name, name)


@click.command()
@shared.store
@click.option(
    "--format", "name", metavar="NAME", help=f"{', '.join(_FORMATS)}. Default: by the file's ending, or turtle."
)
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="Default: standard output.")
def export(store: Path, name: str | None, output: Path | None) -> None:
    """Write the graph, with its ontology, as RDF."""
    from ...kg.export import FORMATS, export
    from ...kg.store import Store

    rdf_format = FORMATS[
        _rdf_format(name or (output and output.suffix) or "turtle", "--format" if name else "--output")
    ]
    with Store(store).read() as snapshot, click.open_file(output or "-", "wb", atomic=bool(output)) as file:
        export(snapshot, file, rdf_format)
    sys.stdout.flush()
