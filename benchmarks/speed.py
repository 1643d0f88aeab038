"""The speed of every feature through the command, the Python API and HTTP, each beside its peer. See docs/speed.md.

Needs the `benchmark` extra. The table goes to standard output as it is measured.
"""

import compileall
import shutil
import sys
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import redirect_stdout
from importlib.resources import files
from pathlib import Path
from typing import Any

import click
import speed_documents
import speed_store
from running import table
from speed_trial import OXIGRAPH, Timing, Trial

FEATURES = speed_documents.FEATURES | speed_store.FEATURES
HEADER = "feature", "through", "input", "seconds", "a second", "peak MB", "peer", "peer's seconds", "ratio"
_PARTS = "app", "documents", "endpoint", "extractors", "kg", "ontology", "summarizers"
FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


def cells(feature: str, timing: Timing) -> tuple[str, ...]:
    seconds, count, peer = timing.seconds, timing.size, timing.peer_seconds
    return (
        feature,
        timing.through,
        timing.input if count is None else f"{count:,} {timing.input}",
        rounded(seconds),
        rounded(count / seconds) if count else "",
        f"{timing.megabytes:,.0f}" if timing.megabytes else "",
        *((timing.peer, rounded(peer), f"{peer / seconds:.2f}") if peer else ("", "", "")),
    )


def rounded(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("data", type=FOLDER)
@click.option("--peer-model", type=FOLDER, required=True, help="The folder of spaCy's en_core_web_sm.")
@click.option("--only", type=click.Choice(list(FEATURES)), multiple=True, help="May be repeated. Default: all.")
@click.option("--articles", type=click.IntRange(20), default=2000, help="Drawn from the 24,528 of news/reuters.")
@click.option("--reports", type=click.IntRange(1), default=16, help="Drawn from the 99 of reports/dev.")
@click.option("--calls", type=click.IntRange(1), default=16, help="Drawn from the 249 of calls/val.")
@click.option("--rounds", type=click.IntRange(1), default=3, help="Of whatever is short; the median counts.")
@click.option("--seed", default=0, help="Of the draws.")
@click.option("--store", type=FOLDER, help="Time the store's features on a copy of this one, not on the articles'.")
def main(only: tuple[str, ...], **options: Any) -> None:
    if not shutil.which(OXIGRAPH):
        raise click.ClickException('the peers are missing: `pip install ".[benchmark]"` in the project')
    # pip compiled the peers. An editable install is not, and under PYTHONDONTWRITEBYTECODE it never would be.
    for part in _PARTS:
        compileall.compile_dir(str(files(f"dealgraph.{part}")), quiet=1)
    failed = []

    def rows(trial: Trial) -> Iterator[tuple[str, ...]]:
        for feature in filter(lambda name: not only or name in only, FEATURES):
            try:
                with redirect_stdout(sys.stderr):
                    timings = list(FEATURES[feature](trial))
            except (Exception, SystemExit):  # the other features' minutes are not lost
                traceback.print_exc()
                failed.append(feature)
                continue
            yield from (cells(feature, timing) for timing in timings)
            sys.stdout.flush()

    with tempfile.TemporaryDirectory() as folder:
        table(HEADER, rows(Trial(Path(folder), **options)))
    if failed:
        raise click.ClickException(f"not measured: {', '.join(failed)}")


if __name__ == "__main__":
    main()
