"""The corpus's articles that nobody labelled, for a teacher to read."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from .labels import Labelled, corpus, excerpt

_SOURCES = ("news/reuters", "news/modern")
_RUN = 8


def unlabelled(data: Path, labelled: list[Labelled]) -> Iterator[Labelled]:
    """Leaves out what shares a tenth of its wording with the measuring sets, or with the held-out documents."""
    measured = [json.loads(line) for file in data.glob("deals/*.docs.jsonl") for line in file.read_bytes().splitlines()]
    kept_apart = [record["text"] for record in measured] + [one.document.text for one in labelled if one.held_out]
    taboo = set[int]().union(*map(_wording, kept_apart))
    known = {one.document.id for one in labelled} | {record["id"] for record in measured}
    for source in _SOURCES:
        records = corpus(data, source)
        for name in sorted(records.keys() - known):
            wording = _wording(records[name]["text"])
            if len(wording & taboo) < len(wording) / 10:
                yield Labelled(excerpt(records, name), (), (), source)


def _wording(text: str) -> set[int]:
    words = re.findall(r"\w+", text.lower())
    return set(map(hash, zip(*(words[start:] for start in range(_RUN)), strict=False)))
