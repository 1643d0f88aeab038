"""Analyses a stream of documents on several cores or machines, in order, with a bounded amount of work in flight."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import closing
from itertools import chain, islice
from typing import Any, Protocol

from ..documents.document import Document, DocumentKind
from ..documents.readers import Failure
from ..kg.records import Findings, Stage
from .analysis import Analyst
from .garbage import collect_seldom

Job = tuple[Document, set[Stage]]
Batch = list[Job]
Outcomes = list[Findings | Failure]

_BATCH_CHARACTERS = 100_000
_BATCH_DOCUMENTS = 200
# Batches take alike long, a third of a second, so that no worker idles long at the end.
_COST_WITH_RELATIONS = 4
# Starting the workers costs as much as this many batches.
_BATCHES_ALONE = 3
# Enough to keep the workers busy while the writer publishes.
_QUEUED_PER_WORKER = 32
# When so many documents in a row end their worker, the fault is not theirs.
_DEATHS_IN_A_ROW = 5


class WorkerDied(Exception):
    """A batch was lost with a worker, which another batch may have killed."""


class Workers(Protocol):
    @property
    def size(self) -> int:
        """The batches that can run at once just now."""
        ...

    def submit(self, batch: Batch) -> Any:
        """A future, of which only `done` is asked."""

    def result(self, future: Any) -> Outcomes:
        """Waits for it, and may raise `WorkerDied`."""
        ...

    def close(self) -> None: ...


def analyse_all(
    analyst: Analyst, jobs: Iterable[Job], workers: int | None, scheduler: str | None = None
) -> Iterator[tuple[Document, Findings | Failure]]:
    batches = _batches(jobs)
    first = list(islice(batches, _BATCHES_ALONE + 1))
    batches = chain(first, batches)
    if scheduler and first:
        from .cluster import Cluster

        results = _Flight(Cluster(analyst, scheduler)).results(batches)
    elif workers != 1 and len(first) > _BATCHES_ALONE:
        results = _Flight(_Pool(analyst, workers)).results(batches)
    else:
        results = ((batch, analyse_batch(analyst, _work(batch))) for batch in batches)
    for batch, outcomes in results:
        found = iter(outcomes)
        for document, stages in batch:
            yield document, next(found) if stages else Findings({})


def analyse_batch(analyst: Analyst, batch: Batch) -> Outcomes:
    outcomes: Outcomes = []
    for document, stages in batch:
        try:
            outcomes.append(analyst.analyse(document, stages))
        except Exception as error:  # one document that trips a model stops no other
            outcomes.append(_failure(document, repr(error)))
    return outcomes


def _failure(document: Document, cause: str) -> Failure:
    place = document.id_scope or document.url or document.id
    return Failure(place, None, f"document {document.id} could not be analysed ({cause})")


def _batches(jobs: Iterable[Job]) -> Iterator[Batch]:
    batch, size = Batch(), 0
    for document, stages in jobs:
        batch.append((document, stages))
        size += len(document.text) * (_COST_WITH_RELATIONS if Stage.RELATIONS in stages else 1)
        is_slow = document.kind == DocumentKind.CALL and Stage.SUMMARIES in stages
        if is_slow or size >= _BATCH_CHARACTERS or len(batch) == _BATCH_DOCUMENTS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _work(batch: Batch) -> Batch:
    return [(document, stages) for document, stages in batch if stages]


class _Flight:
    """The batches that have been handed out, oldest first. One with nothing to do has no future."""

    def __init__(self, workers: Workers) -> None:
        self._workers, self._deaths = workers, 0
        self._waiting: deque[tuple[Batch, Any]] = deque()

    def results(self, batches: Iterable[Batch]) -> Iterator[tuple[Batch, Outcomes]]:
        with closing(self._workers):
            for batch in batches:
                self._waiting.append((batch, self._workers.submit(work) if (work := _work(batch)) else None))
                while self._waiting and self._is_due():
                    yield from self._land()
            while self._waiting:
                yield from self._land()

    def _is_due(self) -> bool:
        _, oldest = self._waiting[0]
        return oldest is None or oldest.done() or len(self._waiting) >= _QUEUED_PER_WORKER * max(self._workers.size, 1)

    def _land(self) -> Iterator[tuple[Batch, Outcomes]]:
        """The oldest batch. If it was lost, all of them, so that its documents can then run with no other to blame."""
        landed = [self._take()]
        while landed[0][1] is None and self._waiting:
            landed.append(self._take())
        for batch, outcomes in landed:
            yield batch, list(map(self._alone, _work(batch))) if outcomes is None else outcomes

    def _take(self) -> tuple[Batch, Outcomes | None]:
        batch, future = self._waiting.popleft()
        return batch, [] if future is None else self._outcomes(future)

    def _outcomes(self, future: Any) -> Outcomes | None:
        try:
            outcomes = self._workers.result(future)
        except WorkerDied:
            return None
        self._deaths = 0
        return outcomes

    def _alone(self, job: Job) -> Findings | Failure:
        if outcomes := self._outcomes(self._workers.submit([job])):
            return outcomes[0]
        self._deaths += 1
        if self._deaths == _DEATHS_IN_A_ROW:
            raise ChildProcessError(f"workers died on {self._deaths} documents in a row; they may be short of memory")
        return _failure(job[0], "its worker died each time, perhaps for lack of memory")


class _Pool:
    """Processes on this machine. The death of one ends them all, and the next batch starts new ones."""

    def __init__(self, analyst: Analyst, size: int | None) -> None:
        import loky

        self._analyst, self.size = analyst, size or loky.cpu_count()
        self._executor = self._start()

    def _start(self) -> Any:
        import loky

        alone = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1")
        # A model that a later document needs would pass for a leak at loky's 300 MB, and restart its worker.
        environment = alone | {"LOKY_MAX_MEMORY_LEAK_SIZE": "2e9"}
        return loky.ProcessPoolExecutor(self.size, initializer=_follow, initargs=(os.getpid(),), env=environment)

    def submit(self, batch: Batch) -> Future[Outcomes]:
        try:
            return self._executor.submit(analyse_batch, self._analyst, batch)
        except BrokenExecutor:
            self.close()
            self._executor = self._start()
            return self._executor.submit(analyse_batch, self._analyst, batch)

    def result(self, future: Future[Outcomes]) -> Outcomes:
        try:
            return future.result()
        except BrokenExecutor as error:
            raise WorkerDied from error

    def close(self) -> None:
        self._executor.shutdown(kill_workers=True)


def _follow(parent: int) -> None:
    """Ends the worker when its parent is killed. Ctrl-C is the parent's to handle."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    collect_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
