"""A Dask cluster in place of the local pool. See docs/scaling.md."""

import logging
import pickle
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from .analysis import Analyst
from .workers import Batch, Outcomes, WorkerDied, analyse_batch

_CONNECT_SECONDS = 5
_POLL_SECONDS = 1
_NO_WORKERS_SECONDS = 60
_RELEASE = f"dealgraph-{version('dealgraph')}"


class ClusterError(ValueError):
    """The message names the scheduler and says what to do."""


class Cluster:
    """Dask's client and futures are `Any` here, as their annotations also cover asynchronous use."""

    def __init__(self, analyst: Analyst, address: str) -> None:
        self._analyst, self._address = analyst, address
        try:
            import dask.config
            import dask.utils
            from distributed import Client
        except ModuleNotFoundError as error:
            raise ClusterError('--scheduler needs Dask: `pip install ".[cluster]"` in the project') from error
        patience = dask.config.get("distributed.scheduler.no-workers-timeout", None)
        self._patience = dask.utils.parse_timedelta(patience or _NO_WORKERS_SECONDS)
        try:
            self._client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # pyright: ignore[reportArgumentType]
        except (OSError, ValueError) as error:
            raise self._error(f"no Dask scheduler answers there ({error.__cause__ or error})") from error
        self._size, self._counted = 0, -float("inf")

    @property
    def size(self) -> int:
        if time.monotonic() - self._counted >= _POLL_SECONDS:
            self._size, self._counted = sum(self._ask(self._client.nthreads).values()), time.monotonic()
        return self._size

    def submit(self, batch: Batch) -> Any:
        call = pickle.dumps(_Call(self._analyst, batch, _versions(self._analyst, batch)))
        return self._ask(self._client.submit, pickle.loads, call, pure=False)

    def result(self, future: Any) -> Outcomes:
        from distributed import KilledWorker

        self._await(future)
        if future.status == "error":
            error = future.exception()
            if isinstance(error, KilledWorker):
                raise WorkerDied from error
            if isinstance(error, ImportError):
                raise self._error(f"a worker lacks this release of Dealgraph ({error}); install it on every worker")
            raise self._error(f"a worker cannot do the work: {error}") from error
        return self._ask(future.result)

    def close(self) -> None:
        self._client.close()

    def _await(self, future: Any) -> None:
        """Work is submitted to an empty cluster too, since an adaptive one starts workers only when it has some."""
        empty_since = None
        while not self._ask(_ends_soon, future):
            if self.size:
                empty_since = None
            elif empty_since is None:
                empty_since = time.monotonic()
                logging.getLogger(__name__).warning("%s has no workers; waiting %g s", self._address, self._patience)
            elif time.monotonic() - empty_since >= self._patience:
                raise self._error(f"the cluster has no workers; `dask worker {self._address}` starts one")

    def _ask(self, request: Callable[..., Any], *arguments: object, **options: object) -> Any:
        try:
            if self._client.status != "running":
                raise ConnectionError(f"the connection is {self._client.status}")
            return request(*arguments, **options)
        except (OSError, CancelledError) as error:
            raise self._error("the scheduler has gone; run the command again to carry on") from error

    def _error(self, message: str) -> ClusterError:
        return ClusterError(f"{self._address}: {message}")


def _ends_soon(future: Any) -> bool:
    try:
        future.exception(timeout=_POLL_SECONDS)
    except TimeoutError:
        return False
    return True


@dataclass(frozen=True, slots=True)
class _Call:
    """Unpickling it does the work, so the task that Dask sees is plain bytes for a function of the standard library.

    The scheduler then needs no Dealgraph, and a worker without it fails the task, not its connection.
    """

    analyst: Analyst
    batch: Batch
    versions: set[str]

    def __reduce__(self) -> tuple[Callable[..., Outcomes], tuple[object, ...]]:
        return _analyse_alike, (self.analyst, self.batch, self.versions)


def _analyse_alike(analyst: Analyst, batch: Batch, expected: set[str]) -> Outcomes:
    """Checked with every batch, as workers may join at any time."""
    if (own := _versions(analyst, batch)) != expected:
        there, here = (", ".join(sorted(differing)) for differing in (own - expected, expected - own))
        raise ValueError(f"it has {there} where this machine has {here}; install the same release and models on both")
    return analyse_batch(analyst, batch)


def _versions(analyst: Analyst, batch: Batch) -> set[str]:
    needs = {(frozenset(stages), document.kind) for document, stages in batch}
    models = (model for stages, kind in needs for model in analyst.versions(set(stages), kind).values())
    return {_RELEASE, *models}
