"""Entity identity in a store of news/reuters: pairwise accuracy on labelled names, and a list of a million names.

python benchmarks/entities.py STORE
"""

import json
import random
import shutil
import tempfile
from itertools import combinations
from pathlib import Path

import click
from running import PROGRAM, table, timed

from dealgraph.kg.store import Store

# One line a family of like names: the groups among them that are one party each.
LABELS = Path(__file__).with_name("entity_names.jsonl")


@click.command(help=__doc__)
@click.argument("store", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(store: Path) -> None:
    with Store(store).read() as snapshot:
        entity = dict(snapshot.catalog.execute("SELECT name, entity FROM names"))
    pairs = []  # whether the labels join the two names, and whether the store does
    for groups in map(json.loads, LABELS.read_text(encoding="utf-8").splitlines()):
        party = {name: number for number, names in enumerate(groups) for name in names if name in entity}
        pairs += [(party[one] == party[other], entity[one] == entity[other]) for one, other in combinations(party, 2)]
    both, same, joined = pairs.count((True, True)), sum(pair[0] for pair in pairs), sum(pair[1] for pair in pairs)
    table(("pairs", "the same party", "precision", "recall"), [[len(pairs), same, both / joined, both / same]])

    chance, words = random.Random(0), sorted({word for name in entity for word in name.split() if word.isalpha()})
    rows = []
    for count in (100_000, 1_000_000):
        with tempfile.TemporaryDirectory() as scratch:
            file, copy = Path(scratch) / "names.csv", shutil.copytree(store, Path(scratch) / "store")
            file.write_text(
                "name\n" + "".join(" ".join(chance.sample(words, 2)) + " Inc\n" for _ in range(count)), "utf-8"
            )
            run = timed(PROGRAM, "entities", "load", file, "--store", copy)
            rows.append([f"{count:,}", f"{run.seconds:.1f}", round(run.megabytes)])
    table(("names loaded and matched", "seconds", "peak MB"), rows)


if __name__ == "__main__":
    main()
