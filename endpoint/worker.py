"""The process that runs queries, one at a time. Oxigraph cannot cancel a query, but a process can be killed."""

import io
import os
import re
import resource
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from pyoxigraph import Literal, NamedNode, QuerySolutions, QueryTriples, serialize

from ..documents.rows import csv_lines, plain
from ..kg.sparql import BadQuery, run_query
from ..kg.store import Snapshot, Store, StoreError
from ..ontology.terms import prefixes
from .formats import CSV, GRAPH_FORMATS, TABLE_FORMATS, none_of
from .settings import MEGABYTE

_NEGATIVE = re.compile(r"-\d{1,30}(\.\d{1,30})?")


class Job(NamedTuple):
    """Only the query's form tells which of the two media types applies. None means that the client takes none."""

    query: str
    table_type: str | None
    graph_type: str | None
    default_graphs: list[str] | None = None
    named_graphs: list[str] | None = None


class Outcome(NamedTuple):
    """`body` is a whole result, or the reason why there is none."""

    status: int
    body: bytes
    media_type: str = "text/plain"


def refusal(status: int, reason: object) -> Outcome:
    text = str(reason)
    return Outcome(status, f"{text[0].upper()}{text[1:].removesuffix('.')}.\n".encode())


class _TooLarge(Exception):
    pass


class _Capped(io.BytesIO):
    def __init__(self, limit: int) -> None:
        super().__init__()
        self._limit = limit

    def write(self, data: Any) -> int:
        if self.tell() + len(data) > self._limit:
            raise _TooLarge
        return super().write(data)


def _outcome(store: Store, job: Job, result_mb: int) -> Outcome:
    try:
        with store.read() as snapshot:
            return _answer(snapshot, job, _Capped(result_mb * MEGABYTE))
    except _TooLarge:
        return refusal(422, f"the result is larger than the limit of {result_mb:,} MB; page it with LIMIT and OFFSET")
    except BadQuery as error:
        return refusal(400, error)
    except StoreError as error:
        return refusal(503, error)
    except MemoryError:
        os.abort()  # as Oxigraph does


def _answer(snapshot: Snapshot, job: Job, output: _Capped) -> Outcome:
    result = run_query(snapshot, job.query, _nodes(job.default_graphs), _nodes(job.named_graphs))
    if isinstance(result, QueryTriples):
        if job.graph_type is None:
            return refusal(406, none_of(GRAPH_FORMATS))
        serialize(result, output, GRAPH_FORMATS[job.graph_type], prefixes=prefixes(snapshot.base))
        return Outcome(200, output.getvalue(), job.graph_type)
    if job.table_type is None:
        return refusal(406, none_of(TABLE_FORMATS))
    if job.table_type == CSV and isinstance(result, QuerySolutions):
        for line in _csv(result):
            output.write(line.encode())
    else:
        result.serialize(output, TABLE_FORMATS[job.table_type])
    return Outcome(200, output.getvalue(), job.table_type)


def _nodes(iris: list[str] | None) -> list[NamedNode] | None:
    try:
        return None if iris is None else list(map(NamedNode, iris))
    except ValueError as error:
        raise BadQuery(f"each default-graph-uri and named-graph-uri must be an absolute IRI: {error}") from error


def _csv(solutions: QuerySolutions) -> Iterator[str]:
    """Oxigraph's own CSV would hand a document's text to a spreadsheet as a formula."""
    columns = [variable.value for variable in solutions.variables]
    return csv_lines(columns, (dict(zip(columns, map(_cell, row), strict=True)) for row in solutions))


def _cell(term: object) -> object:
    if not isinstance(term, Literal | NamedNode):
        return term and str(term)
    return plain(Decimal(term.value)) if _NEGATIVE.fullmatch(term.value) else term.value


def _peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def _exit_with_server() -> None:
    os.read(0, 1)  # nothing is ever written; the pipe closes however the server ends
    os._exit(0)


def _work(descriptor: str, path: str, seconds: str, memory_mb: str, result_mb: str) -> None:
    threading.Thread(target=_exit_with_server, daemon=True).start()
    signal.signal(signal.SIGALRM, signal.SIG_DFL)  # kills; a Python handler would never run inside a query
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    limit = int(memory_mb) * MEGABYTE
    with suppress(ValueError):  # a lower cap is already set
        resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
    store, connection, decoder = Store(Path(path)), Connection(int(descriptor)), msgspec.msgpack.Decoder(Job)
    at_start = _peak_bytes()
    with suppress(EOFError, ConnectionError):
        while True:
            job = decoder.decode(connection.recv_bytes())
            signal.setitimer(signal.ITIMER_REAL, float(seconds))
            outcome = _outcome(store, job, int(result_mb))
            signal.setitimer(signal.ITIMER_REAL, 0)
            # The allocator keeps what a large query took, and that would count against the next one.
            is_spent = _peak_bytes() - at_start > limit // 3
            connection.send_bytes(msgspec.msgpack.encode((outcome, is_spent)))


if __name__ == "__main__":
    _work(*sys.argv[1:])
