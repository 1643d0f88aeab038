"""Accuracy of `dealgraph extract`: on the measuring sets, by switch, and by confidence.

python benchmarks/deals.py DATA [--model DIR]
"""

import json
import tempfile
from itertools import pairwise
from pathlib import Path
from statistics import fmean

import click
from running import PROGRAM, score, table, timed

FIGURES = ("relaxed_f1", "relaxed_p", "relaxed_r", "strict_f1", "status_accuracy", "party_recall")
LISTS = ("sec_company_tickers.json", "crunchbase-companies.csv", "dbpedia_companies.jsonl")
BANDS = (0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 1.01)


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--model", default="shipped")
def main(data: Path, model: str) -> None:
    def extracted(name: str, *options: str) -> bytes:
        return timed(PROGRAM, "extract", data / f"deals/{name}.docs.jsonl", "--deals-model", model, *options).output

    def figures(name: str, output: bytes) -> list[float]:
        scores = score(data, "deals", data / f"deals/{name}.labels.jsonl", output)
        return [float(scores[figure]) for figure in FIGURES]

    outputs = {name: extracted(name) for name in ("reuters", "modern", "pt")}
    table(("set", *FIGURES), ([name, *figures(name, output)] for name, output in outputs.items()))

    switched = {switch: extracted("reuters", switch) for switch in ("--no-noun-predicates", "--no-enforce-roles")}
    switched["--listed-only"] = of_listed_parties(data, outputs["reuters"])
    table(("switch", *FIGURES), ([switch, *figures("reuters", output)] for switch, output in switched.items()))

    bands = []
    for low, high in pairwise(BANDS):
        lines = [line for line in outputs["reuters"].splitlines() if low <= json.loads(line)["confidence"] < high]
        deals = [deal for deal in map(json.loads, lines) if is_scored(deal)]
        if deals:
            precision = figures("reuters", b"\n".join(lines))[1]
            bands.append([f"{low} to {min(high, 1)}", len(deals), fmean(d["confidence"] for d in deals), precision])
    table(("confidence", "deals", "mean confidence", "share right"), bands)


def is_scored(deal: dict[str, object]) -> bool:
    return deal["amount"] is not None and sum(bool(deal[role]) for role in ("payers", "payees", "targets")) >= 2


def of_listed_parties(data: Path, output: bytes) -> bytes:
    """`--listed-only` acts on a store, so this keeps the extracted deals whose parties a store finds in the lists."""
    from dealgraph.app import open_store

    with tempfile.TemporaryDirectory() as folder:
        graph = open_store(folder)
        graph.ingest(data / "deals/reuters.docs.jsonl", only=["deals"])
        for name in LISTS:
            graph.load_entities(data / "entities" / name)
        with graph.store.read() as snapshot:
            listed = "SELECT name FROM names JOIN entities ON key = entity WHERE json_extract(record, '$.listed')"
            names = set(snapshot.catalog.column(listed))
    deals = map(json.loads, output.splitlines())
    kept = (deal for deal in deals if names.issuperset(deal["payers"] + deal["payees"] + deal["targets"]))
    return "\n".join(map(json.dumps, kept)).encode()


if __name__ == "__main__":
    main()
