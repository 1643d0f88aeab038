"""Commands that read documents and use no store."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from . import options as shared
from .output import DEAL_TABLE, chosen_format, print_rows, printable, say, watched_run

if TYPE_CHECKING:
    from ...documents.readers import ReadOptions
    from ..ingest import Tally


@click.command()
@shared.paths
@shared.output_format
@shared.workers
@shared.read_options()
@shared.settings("extraction")
def extract(
    paths: tuple[str, ...], output_format: str | None, workers: int | None, options: "ReadOptions", **settings: Any
) -> None:
    """Print each document's deals, a deal once a document."""
    from ...documents.document import DocumentKind
    from ...documents.readers import read_documents
    from ...documents.rows import EXTRACTED_COLUMNS
    from ...kg.records import Stage
    from ..analysis import Analyst
    from ..answers import extracted_rows
    from ..settings import checked

    analyst = Analyst.of(checked(settings))
    analyst.versions({Stage.DEALS}, DocumentKind.NEWS)  # a missing model fails here once, not for each document
    is_table = chosen_format(output_format) == "table"
    with watched_run(workers) as run:
        jobs = ((document, {Stage.DEALS}) for document in run.english(read_documents(paths, options)))
        rows = (row for one, found in run.analysed(analyst, jobs) for row in extracted_rows(one, found.claims))
        if is_table:
            rows = list(rows)
        else:
            print_rows(rows, EXTRACTED_COLUMNS, output_format)
    if is_table:  # once the progress bar has gone
        print_rows(rows, EXTRACTED_COLUMNS, "table", ("document", *DEAL_TABLE))
    _finish(run.tally)


@click.command()
@shared.paths
@click.option(
    "--kind", type=click.Choice(["report"]), help="Take every document for an annual report. Default: detected."
)
@shared.output_format
@shared.workers
@shared.read_options()
@shared.settings("summary")
def summarize(
    paths: tuple[str, ...],
    kind: str | None,
    output_format: str | None,
    workers: int | None,
    options: "ReadOptions",
    **settings: Any,
) -> None:
    """Print the narrative summary of each annual report."""
    from ...documents.document import Document, DocumentKind
    from ...documents.readers import Failure, read_documents
    from ...kg.records import Stage
    from ..analysis import Analyst
    from ..answers import summary_row
    from ..ingest import Run
    from ..settings import checked

    def reports() -> Iterator[Document | Failure]:
        for one in read_documents(paths, options):
            if isinstance(one, Failure) or one.kind == DocumentKind.REPORT:
                yield one
            elif kind:
                yield replace(one, kind=DocumentKind.REPORT)
            else:
                yield Failure(one.id, None, "it does not look like an annual report; --kind report reads it as one")

    run = Run(workers, on_failure=say)
    analysed = run.analysed(Analyst.of(checked(settings)), ((one, {Stage.SUMMARIES}) for one in run.english(reports())))

    def summaries() -> Iterator[dict[str, Any]]:
        for one, found in analysed:
            assert found.summary is not None
            if not found.summary.lines:
                run.fail(Failure(one.id, None, "it has no whole sentence of narrative to summarise"))
            yield summary_row(one, found.summary)

    rows = summaries()
    if chosen_format(output_format) == "table":
        for row in rows:
            _print_summary(row)
    else:
        print_rows(rows, ("id", "kind", "method", "summary"), output_format)
    _finish(run.tally)


def _print_summary(row: dict[str, Any]) -> None:
    click.secho(printable(row["id"]), bold=True, underline=True)
    heading = None
    for line in row["lines"]:
        if line["heading"] != heading:
            heading = line["heading"]
            click.secho(f"\n{printable(heading or '')}", bold=True)
        page = line["evidence"][0]["page"]
        click.echo(printable(line["text"]) + (click.style(f" (p. {page})", dim=True) if page else ""))
    click.echo()


def _finish(tally: "Tally") -> None:
    if tally.other_languages:
        say(tally.skipped)
    raise click.exceptions.Exit(1 if tally.failures else 0)
