"""One run of speed.py: its inputs, its scratch folder, and its ways of timing."""

import lzma
import random
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple, TypeVar

import loky
from running import PROGRAM, Run, timed

from dealgraph.app.ingest import Tally

Item = TypeVar("Item")
OXIGRAPH = Path(sys.executable).with_name("oxigraph")
CORES = loky.cpu_count()
_CORPORA = {"articles": "news/reuters", "reports": "reports/dev", "calls": "calls/val", "later": "news/modern"}


class Timing(NamedTuple):
    """With a `size`, `input` is the plural noun for what was counted."""

    through: str
    input: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    size: int | None = None
    megabytes: float | None = None


@dataclass
class Trial:
    folder: Path
    data: Path
    peer_model: Path
    articles: int
    reports: int
    calls: int
    rounds: int
    seed: int
    store: Path | None
    _names: Iterator[int] = field(default_factory=count)
    _corpora: dict[str, list[bytes]] = field(default_factory=dict[str, list[bytes]])
    _runs: dict[tuple[object, ...], Run] = field(default_factory=dict[tuple[object, ...], Run])

    def new_path(self) -> Path:
        return self.folder / str(next(self._names))

    def drawn(self, corpus: str, size: int, skip: int = 0) -> Path:
        """A file of `size` documents, in the corpus's order. The same arguments give the same file."""
        file = self.folder / f"{corpus}-{skip}-{size}.jsonl"
        if not file.exists():
            if corpus not in self._corpora:
                with lzma.open(self.data / f"{_CORPORA[corpus]}.jsonl.xz") as lines:
                    self._corpora[corpus] = list(lines)
            lines = self._corpora[corpus]
            if skip + size > len(lines):
                raise ValueError(f"{_CORPORA[corpus]} has only {len(lines):,} documents")
            order = random.Random(self.seed).sample(range(len(lines)), len(lines))
            file.write_bytes(b"".join(lines[place] for place in sorted(order[skip : skip + size])))
        return file

    def singles(self, corpus: str) -> list[Path]:
        return [self.drawn(corpus, 1, skip) for skip in range(self.rounds)]

    def once(self, *command: object) -> Run:
        """For a run that several rows share."""
        if command not in self._runs:
            self._runs[command] = timed(*command)
        return self._runs[command]

    def ingest(self, *arguments: object) -> Run:
        return timed(PROGRAM, "ingest", *arguments, "--store", self.new_path())

    @cached_property
    def ingested(self) -> tuple[Path, Run]:
        """The store of the articles, by the default ingest."""
        store = self.new_path()
        return store, timed(PROGRAM, "ingest", self.drawn("articles", self.articles), "--store", store)

    def copy_of_store(self) -> Path:
        return shutil.copytree(self.store or self.ingested[0], self.new_path())

    def short(self, *command: object) -> float:
        return median(timed(*command).seconds for _ in range(self.rounds))


def clocked(work: Callable[..., object], *arguments: object, **options: object) -> float:
    started = time.perf_counter()
    result = work(*arguments, **options)
    seconds = time.perf_counter() - started
    if isinstance(result, Tally) and result.failures:  # where the command's status would be 1
        raise RuntimeError(result.failures[0])
    return seconds


def warm(seconds_of: Callable[[Item], float], items: list[Item]) -> float:
    """The mean over all items but the first, which loads the models. A median would hide the few dear ones."""
    _, *times = map(seconds_of, items)
    return fmean(times)
