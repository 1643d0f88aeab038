"""The `dealgraph` command."""

from typing import Any

import click

from .commands import analysing, reading, relating, serving, training, writing
from .garbage import collect_seldom


class _Commands(click.Group):
    def __call__(self, *arguments: Any, **options: Any) -> Any:
        collect_seldom()
        return super().__call__(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        """Errors that a user can mend are one line, without a traceback."""
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader of a pipe has gone
        except ModuleNotFoundError as error:
            raise click.ClickException(f'{error}; training needs `pip install ".[train]"` in the project') from error
        except OSError as error:
            raise click.ClickException(
                f"{error.filename}: {error.strerror}" if error.filename else str(error)
            ) from error
        except ValueError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="dealgraph")
def main() -> None:
    """Builds a knowledge graph of who paid whom, how much and when, from financial documents."""


for command in (
    *(writing.ingest, writing.reextract, writing.remove, writing.rebase, writing.entities),
    *(reading.deals, reading.query, reading.export),
    *(analysing.extract, relating.relations, analysing.summarize),
    *(serving.serve, serving.demo),
    training.train,
):
    main.add_command(command)
