"""Results to standard output; progress and messages to standard error."""

import json
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..ingest import Run

_QUIET_SECONDS = 30
_NARROWEST = 13
DEAL_TABLE = ("kind", "payers", "payees", "targets", "amount", "currency", "date", "status", "confidence")


def say(message: object) -> None:
    print(message, file=sys.stderr, flush=True)


def chosen_format(output_format: str | None) -> str:
    return output_format or ("table" if sys.stdout.isatty() else "jsonl")


def print_rows(
    rows: Iterable[Mapping[str, Any]], columns: Sequence[str], output_format: str | None, brief: Sequence[str] = ()
) -> None:
    """A table shows the `brief` columns, if there are any."""
    from ...documents.rows import csv_lines

    output_format = chosen_format(output_format)
    if output_format == "table":
        _print_table(list(rows), brief or columns)
    else:
        lines = (
            csv_lines(columns, rows)
            if output_format == "csv"
            else (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        )
        sys.stdout.buffer.writelines(line.encode(errors="replace") for line in lines)
    sys.stdout.flush()


def printable(text: str) -> str:
    """Documents' text may not steer the terminal."""
    return text if text.isprintable() else "".join(sign if sign.isprintable() else " " for sign in text)


def _print_table(rows: list[Mapping[str, Any]], columns: Sequence[str]) -> None:
    from rich import box
    from rich.cells import cell_len
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    from ...documents.rows import cell

    if not rows:
        say("No results.")
        return
    console = Console(width=None if sys.stdout.isatty() else 200)
    shown = {
        column: [
            f"{v:,}" if type(v := row[column]) in (int, float) and v > 9999 else printable(cell(v)) for row in rows
        ]
        for column in columns
    }
    table, needed = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True, show_edge=False), 0
    for column, texts in shown.items():
        is_number = any(type(row[column]) in (int, float) for row in rows)
        width = max(map(cell_len, [column, *texts]))
        is_whole = is_number or width <= _NARROWEST
        table.add_column(column, justify="right" if is_number else "left", overflow="fold", no_wrap=is_whole)
        needed += 2 + (width if is_whole else _NARROWEST)
    records = zip(*shown.values(), strict=True)
    if needed - 2 <= console.width:
        for record in records:
            table.add_row(*map(Text, record))
    else:  # rich would squeeze columns to a letter a line, or to nothing
        table = Table.grid(Column(style="bold", no_wrap=True), Column(overflow="fold"), padding=(0, 2))
        for record in records:
            for column, text in zip(shown, record, strict=True):
                if text:
                    table.add_row(column, Text(text))
            table.add_row()
    console.print(table)


@contextmanager
def watched_run(workers: int | None, scheduler: str | None = None) -> Iterator["Run"]:
    """A run that shows a progress bar on a terminal, and elsewhere a line every half minute."""
    from ..ingest import Run

    started, count = time.monotonic(), 0
    said = started

    def advance() -> str:
        nonlocal count
        count += 1
        return f"{count:,} documents, {count / (time.monotonic() - started):,.0f} a second"

    def log() -> None:
        nonlocal said
        progress = advance()
        if time.monotonic() - said > _QUIET_SECONDS:
            said = time.monotonic()
            say(progress)

    if not sys.stderr.isatty():
        yield Run(workers, log, say, scheduler=scheduler)
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    columns = BarColumn(), "{task.description}", TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("reading", total=None)
        yield Run(workers, lambda: bar.update(task, description=advance()), say, scheduler=scheduler)
