"""The query workers, and the queue before them."""

import os
import signal
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable
from multiprocessing.connection import Pipe
from pathlib import Path

import msgspec
from werkzeug.exceptions import ServiceUnavailable

from . import worker
from .settings import ServerSettings
from .worker import Job, Outcome, refusal

_RETRY_SECONDS = 5
_PATIENCE_SECONDS = 0.25
_REPLY = msgspec.msgpack.Decoder(tuple[Outcome, bool])


class _Worker:
    """A fresh interpreter, so that neither the server's threads nor its `__main__` come along."""

    def __init__(self, path: Path, settings: ServerSettings) -> None:
        self.connection, theirs = Pipe()
        with theirs:
            arguments = theirs.fileno(), path, settings.query_seconds, settings.query_memory_mb, settings.result_mb
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", worker.__name__, *map(str, arguments)],
                stdin=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                start_new_session=True,  # Ctrl-C is for the server
            )

    def end(self) -> None:
        with self.process, self.connection:
            self.process.kill()


class QueryPool:
    """Workers start when they are first needed, and end with the pool."""

    def __init__(self, path: Path, settings: ServerSettings) -> None:
        self._path, self._settings = path.absolute(), settings
        self._admitted = threading.Semaphore(settings.query_workers + settings.queue)
        self._running = threading.Semaphore(settings.query_workers)
        self._idle: list[_Worker] = []
        weakref.finalize(self, _end_all, self._idle)

    def warm_up(self) -> None:
        self._idle.append(_Worker(self._path, self._settings))

    def run(self, job: Job, is_abandoned: Callable[[], bool]) -> Outcome:
        """Raises ServiceUnavailable if the queue is full, or the job has stood in it as long as a query may run."""
        if self._admitted.acquire(blocking=False):
            try:
                if self._running.acquire(timeout=self._settings.query_seconds):
                    try:
                        return self._run(job, is_abandoned)
                    finally:
                        self._running.release()
            finally:
                self._admitted.release()
        raise ServiceUnavailable("The server is busy with other queries; try again soon.", retry_after=_RETRY_SECONDS)

    def _run(self, job: Job, is_abandoned: Callable[[], bool]) -> Outcome:
        one = self._take()
        try:
            one.connection.send_bytes(msgspec.msgpack.encode(job))
            while not one.connection.poll(_PATIENCE_SECONDS):
                if is_abandoned():
                    one.end()
                    return refusal(400, "the query was stopped, because its client closed the connection")
            outcome, is_spent = _REPLY.decode(one.connection.recv_bytes())
        except (EOFError, OSError):
            one.end()
            return self._cause_of_death(one.process.returncode)
        if is_spent:
            one.end()
        else:
            self._idle.append(one)
        return outcome

    def _take(self) -> _Worker:
        """The last one used, whose caches are warm."""
        while True:
            try:
                one = self._idle.pop()
            except IndexError:
                return _Worker(self._path, self._settings)
            if one.process.poll() is None:
                return one
            one.end()

    def _cause_of_death(self, status: int) -> Outcome:
        limits = self._settings
        if status == -signal.SIGALRM:
            return refusal(504, f"the query ran longer than the limit of {limits.query_seconds:g} s")
        if status == -signal.SIGABRT:
            return refusal(422, f"the query needs more memory than the limit of {limits.query_memory_mb:,} MB")
        if status in (-signal.SIGSEGV, -signal.SIGBUS):
            return refusal(422, "the query is too deeply nested, or chains too many patterns or operators")
        return refusal(500, "the query's process ended without an answer; the server's log may say why")


def _end_all(workers: list[_Worker]) -> None:
    while workers:
        workers.pop().end()
