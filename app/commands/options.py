"""Options that several commands share."""

import codecs
from collections.abc import Callable, Collection
from functools import wraps
from pathlib import Path
from typing import Any

import click

from ..settings import SETTINGS, Scope, Setting

Command = Callable[..., Any]

store = click.option(
    "--store", type=click.Path(file_okay=False, path_type=Path), default="dealgraph-data", show_default=True,
    metavar="DIR", help="The store's folder.",
)  # fmt: skip
output_format = click.option(
    "--format", "output_format", type=click.Choice(["table", "jsonl", "csv"], case_sensitive=False),
    help="Default: table on a terminal, jsonl in a pipe.",
)  # fmt: skip
paths = click.argument("paths", nargs=-1, required=True, metavar="PATH...")
workers = click.option("--workers", type=click.IntRange(1), metavar="N", help="Processes to use. Default: one a core.")
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Analyse the documents on this Dask cluster.")


def settings(*scopes: Scope) -> Callable[[Command], Command]:
    """Each setting of these scopes as an option, None unless given."""

    def decorate(command: Command) -> Command:
        for setting in reversed([setting for setting in SETTINGS if setting.scope in scopes]):
            command = _option(setting)(command)
        return command

    return decorate


def _option(setting: Setting) -> Callable[[Command], Command]:
    def check(context: click.Context, parameter: click.Parameter, value: Any) -> Any:
        try:
            return value if value is None else setting.check(value)
        except ValueError as error:
            raise click.BadParameter(str(error)) from error

    if setting.kind is bool:
        return click.option(f"{setting.option}/--no-{setting.option[2:]}", default=None, help=setting.help)
    kind = (
        click.Choice(setting.kind) if isinstance(setting.kind, tuple) else str if setting.kind is Path else setting.kind
    )
    return click.option(
        setting.option, type=kind, callback=check, help=setting.help, metavar="DIR" if kind is str else None
    )


def read_options(fields: Collection[str] = ("text", "title", "published", "url", "id")) -> Callable[[Command], Command]:
    """The options that say how to read files; the command gets them as one `options`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_options(column: tuple[str, ...], date_order: str | None, encoding: str | None, **others: Any) -> Any:
            from ...documents.readers import ReadOptions

            columns = {field.lower(): name for field, _, name in (pair.partition("=") for pair in column)}
            if not all(field in fields and name for field, name in columns.items()):
                raise click.BadParameter(f"write FIELD=NAME, with one of {', '.join(fields)}", param_hint="--column")
            try:
                codecs.lookup(encoding or "utf-8")
            except LookupError as error:
                raise click.BadParameter(str(error), param_hint="--encoding") from error
            return command(
                options=ReadOptions(columns, date_order == "dmy" if date_order else None, encoding), **others
            )

        decorated: Command = with_options
        for option in (
            click.option("--encoding", metavar="NAME", help="Of text files. Default: detected."),
            click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="Settles dates such as 01/02/2024."),
            click.option("--column", multiple=True, metavar="FIELD=NAME", help=f"The column of {', '.join(fields)}."),
        ):
            decorated = option(decorated)
        return decorated

    return decorate
