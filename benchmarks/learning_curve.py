"""Accuracy against the number of labelled documents: trains one model for each, and draws the curve.

python benchmarks/learning_curve.py DATA CHART.svg [COUNT...]
"""

import math
import sys
import tempfile
from pathlib import Path

import click
from running import PROGRAM, score, table, timed

SETS = {"reuters": "#1f6f8b", "modern": "#c2571a"}


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("chart", type=click.Path(dir_okay=False, path_type=Path))
@click.argument("counts", type=int, nargs=-1)
@click.option("--epochs", default=2, show_default=True)
def main(data: Path, chart: Path, counts: tuple[int, ...], epochs: int) -> None:
    from dealgraph.training.labels import own_labels

    def f1(model: str) -> list[float]:
        runs = {n: timed(PROGRAM, "extract", data / f"deals/{n}.docs.jsonl", "--deals-model", model) for n in SETS}
        return [
            score(data, "deals", data / f"deals/{n}.labels.jsonl", run.output)["relaxed_f1"] for n, run in runs.items()
        ]

    points = {}
    for count in counts or (500, 1000, 2000, 4000):
        with tempfile.TemporaryDirectory() as model:
            timed(
                sys.executable, "-m", "dealgraph.training.deals", data, model, "--documents", count, "--epochs", epochs
            )
            points[count] = f1(model)
    points[sum(not labelled.held_out for labelled in own_labels(data))] = f1("shipped")
    table(("documents", *SETS), ([count, *scores] for count, scores in points.items()))
    chart.write_text(drawn(points), encoding="utf-8")


def drawn(points: dict[int, list[float]]) -> str:
    low, high = math.log(min(points)), math.log(max(points))
    across = {count: 60 + 400 * (math.log(count) - low) / (high - low) for count in points}

    def up(f1: float) -> float:
        return 230 - 250 * f1

    parts = ['<rect width="540" height="280" fill="white"/>']
    for tick in (0, 0.2, 0.4, 0.6, 0.8):
        parts.append(
            f'<path d="M50 {up(tick):.0f}H470" stroke="#ddd"/><text x="20" y="{up(tick) + 4:.0f}">{tick}</text>'
        )
    parts += [f'<text x="{x:.0f}" y="248" text-anchor="middle">{count:,}</text>' for count, x in across.items()]
    for column, (name, colour) in enumerate(SETS.items()):
        line = " ".join(f"{across[count]:.0f},{up(scores[column]):.0f}" for count, scores in points.items())
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts.append(f'<text x="478" y="{40 + 18 * column}" fill="{colour}">{name}</text>')
    parts.append('<text x="20" y="16">Relaxed F1</text><text x="190" y="270">Labelled training documents</text>')
    body = "\n".join(parts)
    style = 'viewBox="0 0 540 280" width="540" font-family="sans-serif" font-size="12"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {style}>\n{body}\n</svg>\n'


if __name__ == "__main__":
    main()
