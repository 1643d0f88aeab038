"""Speed of `dealgraph ingest` on news/reuters, beside the spaCy peer on the same articles and cores.

The peer is `recipe_peer.py` beside the data folder. The store is left for the other benchmarks.

python benchmarks/ingest.py DATA SPACY_MODEL NEW_STORE
"""

import lzma
import os
import shutil
import sys
import tempfile
from itertools import islice
from pathlib import Path

import click
from running import PROGRAM, score, table, timed

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command(help=__doc__)
@click.argument("data", type=FOLDER)
@click.argument("spacy_model", type=FOLDER)
@click.argument("store", type=click.Path(path_type=Path))
def main(data: Path, spacy_model: Path, store: Path) -> None:
    if store.exists():
        raise click.UsageError(f"{store} exists; the benchmark fills a new store")
    corpus, peer = data / "news/reuters.jsonl.xz", data.resolve().parent / "recipe_peer.py"
    with tempfile.TemporaryDirectory() as scratch:
        plain, ten, copy = (Path(scratch) / name for name in ("news.jsonl", "ten.jsonl", "store"))
        plain.write_bytes(lzma.decompress(corpus.read_bytes()))
        count = plain.read_bytes().count(b"\n")
        runs = {
            "dealgraph ingest": timed(PROGRAM, "ingest", corpus, "--store", store),
            "the peer, storing nothing": timed(sys.executable, peer, spacy_model, plain, os.cpu_count()),
            "dealgraph ingest, all unchanged": timed(PROGRAM, "ingest", corpus, "--store", store),
        }
        rows = (
            [name, round(run.seconds), round(count / run.seconds), round(run.megabytes)] for name, run in runs.items()
        )
        table((f"{count:,} articles", "seconds", "articles a second", "peak MB"), rows)
        print(f"The store takes {sum(f.stat().st_size for f in store.rglob('*') if f.is_file()) / 1e6:.0f} MB.")

        with lzma.open(data / "news/modern.jsonl.xz") as lines:
            ten.write_bytes(b"".join(islice((line for line in lines if b" to acquire " in line), 10)))
        shutil.copytree(store, copy)
        print(f"Adding ten articles takes {timed(PROGRAM, 'ingest', ten, '--store', copy).seconds:.1f} s.")
    found = timed(sys.executable, peer, spacy_model, data / "deals/reuters.docs.jsonl").output
    print("The peer's relaxed F1 is", score(data, "deals", data / "deals/reuters.labels.jsonl", found)["relaxed_f1"])


if __name__ == "__main__":
    main()
