"""The command that tunes a model on a user's own labels."""

from pathlib import Path

import click

from ...summarizers.calls import SIZES
from .output import say


@click.command()
@click.argument("task", type=click.Choice(["deals", "relations", "calls", "reports"]))
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--output", "-o", type=click.Path(file_okay=False, path_type=Path), help="Default: ./TASK-model.")
@click.option("--epochs", type=click.IntRange(1), default=4, show_default=True, help="For all but reports.")
@click.option("--base", metavar="MODEL", help="For relations: start from this BERT on the hub, or in this folder.")
@click.option("--model-size", type=click.Choice(SIZES), help="For calls: the size of FLAN-T5.")
def train(task: str, file: Path, output: Path | None, epochs: int, base: str | None, model_size: str | None) -> None:
    """Tune an extractor or a summariser on your own labels. It uses a GPU if there is one."""
    output = output or Path(f"{task}-model")
    if output.is_dir() and any(output.iterdir()):
        raise click.UsageError(f"{output} is not empty; name another folder with --output")
    if (base and task != "relations") or (model_size and task != "calls"):
        raise click.UsageError("--base is for relations, and --model-size for calls")
    if task == "deals":
        from ...extractors.model import SHIPPED_MODEL
        from ...training.deals import tune
        from ...training.user_labels import read_labels

        tune(read_labels(file), SHIPPED_MODEL, output, epochs)
    elif task == "relations":
        from ...training.relations import train as relations

        relations.tune(file, output, epochs, base)
    elif task == "calls":
        from ...training import calls

        calls.tune(file, output, epochs, model_size)
    else:
        from ...training.reports import train_reports

        train_reports(file, output)
    say(f"Use the model with --{task}-model {output}")
