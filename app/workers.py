"""Analyses a stream of documents on several cores, in order, with a bounded amount of work in flight."""

import os
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from ..documents.document import Document
from ..documents.readers import Failure
from ..kg.records import Findings, Stage
from .analysis import Analyst

Job = tuple[Document, set[Stage]]

_BATCH_CHARACTERS = 100_000
_BATCH_DOCUMENTS = 200
# Starting the workers costs as much as this many batches.
_BATCHES_ALONE = 3
_QUEUED_PER_WORKER = 8


def analyse_all(
    analyst: Analyst, jobs: Iterable[Job], workers: int | None
) -> Iterator[tuple[Document, Findings | Failure]]:
    batches = _batches(jobs)
    first = list(islice(batches, _BATCHES_ALONE + 1))
    if workers == 1 or len(first) <= _BATCHES_ALONE:
        results = ((batch, _analyse(analyst, batch)) for batch in chain(first, batches))
    else:
        results = _in_parallel(analyst, chain(first, batches), workers)
    for batch, findings in results:
        yield from zip((document for document, _ in batch), findings, strict=True)


def _batches(jobs: Iterable[Job]) -> Iterator[list[Job]]:
    batch, size = list[Job](), 0
    for document, stages in jobs:
        batch.append((document, stages))
        size += len(document.text) if stages else 0
        if size >= _BATCH_CHARACTERS or len(batch) == _BATCH_DOCUMENTS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _analyse(analyst: Analyst, batch: list[Job]) -> list[Findings | Failure]:
    results: list[Findings | Failure] = []
    for document, stages in batch:
        try:
            results.append(analyst.analyse(document, stages))
        except Exception as error:  # one document that trips a model stops no other
            place = document.id_scope or document.url or document.id
            results.append(Failure(place, None, f"document {document.id} could not be analysed ({error!r})"))
    return results


def _in_parallel(
    analyst: Analyst, batches: Iterable[list[Job]], workers: int | None
) -> Iterator[tuple[list[Job], list[Findings | Failure]]]:
    import loky

    workers = workers or loky.cpu_count()
    alone = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1")
    pool = loky.ProcessPoolExecutor(workers, initializer=_follow, initargs=(os.getpid(),), env=alone)
    waiting: deque[tuple[list[Job], Any]] = deque()

    def next_done() -> tuple[list[Job], list[Findings | Failure]]:
        batch, future = waiting.popleft()
        return batch, future.result() if future else _analyse(analyst, batch)

    try:
        for batch in batches:
            has_work = any(stages for _, stages in batch)
            waiting.append((batch, pool.submit(_analyse, analyst, batch) if has_work else None))
            if len(waiting) > _QUEUED_PER_WORKER * workers:
                yield next_done()
        while waiting:
            yield next_done()
    finally:
        pool.shutdown(kill_workers=bool(waiting))


def _follow(parent: int) -> None:
    """Ends the worker when its parent is killed. Ctrl-C is the parent's to handle."""
    import signal

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
