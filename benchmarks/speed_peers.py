"""The peers that are libraries, as programs for speed.py to time.

python benchmarks/speed_peers.py PEER FILE PROCESSES [SPACY_MODEL]
"""

# The peers are in the `benchmark` extra, which the tests do not install.
# pyright: reportMissingImports=false

import json
import multiprocessing
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any


@cache
def pipeline(model: Path) -> Any:
    import spacy

    return spacy.load(model)


def parse(texts: list[str], model: Path) -> None:
    for _ in pipeline(model).pipe(texts, batch_size=8):
        pass


def rank(texts: list[str]) -> None:
    from reports import lexrank

    from dealgraph.documents.document import Document

    for text in texts:
        lexrank(Document("report", text))


def generate(texts: list[str]) -> float:
    """Drafts bullets from Dealgraph's own prompts. Gives the seconds of that alone, without loading the model."""
    from calls import prompts_of, with_transformers

    from dealgraph.documents.document import Document
    from dealgraph.summarizers.calls import CallSettings

    prompts = prompts_of([Document("call", text) for text in texts], CallSettings())
    return with_transformers([prompt for some in prompts for prompt in some], CallSettings())[0]


PEERS: dict[str, Callable[..., object]] = {"spacy": parse, "lexrank": rank, "transformers": generate}


def texts_of(file: Path) -> list[str]:
    records = map(json.loads, file.read_bytes().splitlines())
    return ["\n\n".join(filter(None, (record.get("title"), record["text"]))) for record in records]


def main(peer: str, file: str, processes: str, *models: str) -> None:
    """Each process takes an equal share and sends nothing back, which is quicker than spaCy's own `n_process`."""
    texts, number = texts_of(Path(file)), int(processes)
    shares = [(texts[first::number], *map(Path, models)) for first in range(number)]
    if number == 1:
        PEERS[peer](*shares[0])
        return
    os.environ["OMP_NUM_THREADS"] = "1"
    with multiprocessing.Pool(number) as pool:
        pool.starmap(PEERS[peer], shares)


if __name__ == "__main__":
    main(*sys.argv[1:])
