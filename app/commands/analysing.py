"""Commands that read documents and use no store."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from . import options as shared
from .output import DEAL_TABLE, chosen_format, print_rows, printable, say, watched_run

if TYPE_CHECKING:
    from ...documents.document import Document
    from ...documents.readers import ReadOptions
    from ...kg.records import Findings, Stage
    from ..analysis import Analyst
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
    from ...documents.rows import EXTRACTED_COLUMNS
    from ...kg.records import Stage
    from ..analysis import Analyst
    from ..answers import extracted_rows
    from ..settings import checked

    shown = EXTRACTED_COLUMNS, output_format, ("document", *DEAL_TABLE)
    print_findings(Analyst.of(checked(settings)), Stage.DEALS, paths, options, workers, extracted_rows, shown)


def print_findings(
    analyst: "Analyst",
    stage: "Stage",
    paths: tuple[str, ...],
    options: "ReadOptions",
    workers: int | None,
    rows_of: Callable[["Document", "Findings"], Iterator[dict[str, Any]]],
    shown: tuple[Sequence[str], str | None, Sequence[str]],
) -> None:
    """`shown` has the columns, the format, and the fewer columns of a table."""
    from ...documents.document import DocumentKind
    from ...documents.readers import read_documents

    analyst.versions({stage}, DocumentKind.NEWS)  # a missing model fails here once, not for each document
    is_table = chosen_format(shown[1]) == "table"
    with watched_run(workers) as run:
        jobs = ((document, {stage}) for document in run.readable(read_documents(paths, options)))
        rows = (row for one, found in run.analysed(analyst, jobs) for row in rows_of(one, found))
        if is_table:
            rows = list(rows)
        else:
            print_rows(rows, *shown)
    if is_table:  # once the progress bar has gone
        print_rows(rows, *shown)
    finish(run.tally)


@click.command()
@shared.paths
@click.option("--kind", type=click.Choice(["call", "report"]), help="What every document is. Default: detected.")
@shared.output_format
@shared.workers
@shared.read_options()
@shared.settings("reports", "calls")
def summarize(
    paths: tuple[str, ...],
    kind: str | None,
    output_format: str | None,
    workers: int | None,
    options: "ReadOptions",
    **settings: Any,
) -> None:
    """Print the summary of each earnings call and annual report."""
    from ...documents.document import DocumentKind
    from ...documents.language import Language
    from ...documents.readers import Failure, read_documents
    from ...kg.records import Stage
    from ..analysis import Analyst
    from ..answers import summary_row
    from ..ingest import Run
    from ..settings import checked, kind_for_method

    given = checked(settings)
    if kind and kind_for_method(given) not in (None, kind):
        raise click.UsageError(f"--method {settings['method']} does not summarise a {kind}")

    def chosen() -> Iterator["Document | Failure"]:
        for one in read_documents(paths, options):
            if isinstance(one, Failure) or (one.kind != DocumentKind.NEWS and not kind):
                yield one
            elif told := kind or kind_for_method(given):
                yield replace(one, kind=DocumentKind(told))
            else:
                yield Failure(one.id, None, "it does not look like an annual report or a call; --kind says which it is")

    run = Run(workers, on_failure=say)
    jobs = ((one, {Stage.SUMMARIES}) for one in run.readable(chosen(), [Language.ENGLISH]))

    def summaries() -> Iterator[dict[str, Any]]:
        for one, found in run.analysed(Analyst.of(given), jobs):
            if found.summary is None:  # the run has said which model is missing
                continue
            if not found.summary.lines and one.kind == DocumentKind.CALL:
                say(f"{one.id}: the call has no statement that passes the checks")
            elif not found.summary.lines:
                run.fail(Failure(one.id, None, "it has no whole sentence of narrative to summarise"))
            yield summary_row(one, found.summary, found.issuer)

    rows = summaries()
    if chosen_format(output_format) == "table":
        for row in rows:
            _print_summary(row)
    else:
        print_rows(rows, ("id", "kind", "method", "summary"), output_format)
    finish(run.tally)


def _print_summary(row: dict[str, Any]) -> None:
    title = ", ".join(filter(None, (row["id"], row["company"], row["period"])))
    click.secho(printable(title), bold=True, underline=True)
    heading = None
    for line in row["lines"]:
        if line["heading"] != heading:
            heading = line["heading"]
            click.secho(f"\n{printable(heading or '')}", bold=True)
        page = line["evidence"][0]["page"]
        click.echo(printable(line["text"]) + (click.style(f" (p. {page})", dim=True) if page else ""))
    click.echo()


def finish(tally: "Tally") -> None:
    if tally.other_languages:
        say(tally.skipped)
    raise click.exceptions.Exit(1 if tally.failures else 0)
