"""The command that tunes a model on a user's own labels."""

from pathlib import Path

import click

from .output import say


@click.command()
@click.argument("task", type=click.Choice(["deals", "reports"]))
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--output", "-o", type=click.Path(file_okay=False, path_type=Path), help="Default: ./TASK-model.")
@click.option("--epochs", type=click.IntRange(1), default=4, show_default=True, help="For deals.")
def train(task: str, file: Path, output: Path | None, epochs: int) -> None:
    """Tune the deal extractor or the report summariser on labels in JSON Lines."""
    output = output or Path(f"{task}-model")
    if output.is_dir() and any(output.iterdir()):
        raise click.UsageError(f"{output} is not empty; name another folder with --output")
    if task == "deals":
        from ...extractors.model import SHIPPED_MODEL
        from ...training.deals import tune
        from ...training.user_labels import read_labels

        tune(read_labels(file), SHIPPED_MODEL, output, epochs)
    else:
        from ...training.reports import train_reports

        train_reports(file, output)
    say(f"Use the model with --{task}-model {output}")
