"""A real Dask scheduler and worker processes, over TCP on this machine; and the local pool, where it must act alike."""

import json
import os
import socket
import sys
import sysconfig
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import count

import dask.config
import psutil
import pytest
from distributed import Client

from dealgraph.app import open_store, workers
from dealgraph.app.analysis import Analyst
from dealgraph.app.cluster import ClusterError
from dealgraph.app.ingest import Run
from dealgraph.documents.cleaning import make_document
from dealgraph.documents.readers import Failure
from dealgraph.kg.records import Stage
from dealgraph.kg.store import Store
from tests.commands import SAMPLES, run, samples
from tests.stores import deals, quads
from tests.test_processes import wait_until

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@contextmanager
def dask_process(folder, *arguments, has_dealgraph=True):
    """Without `site`, Python finds the libraries on its path, but not the editable install."""
    flags, path = ([], {}) if has_dealgraph else (["-S"], {"PYTHONPATH": sysconfig.get_path("purelib")})
    environment = os.environ | path | {"DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "1", "TMPDIR": str(folder)}
    command = [sys.executable, *flags, "-m", "dask", *map(str, arguments), *LOOPBACK]
    with (
        (folder / "log").open("a") as log,
        psutil.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log) as process,
    ):
        try:
            yield process
        finally:
            if process.poll() is None:
                for one in (process, *process.children(recursive=True)):
                    one.kill()


class Cluster:
    def __init__(self, folder, stack):
        self.folder, file = folder, folder / "scheduler.json"
        arguments = "scheduler", "--port", 0, "--scheduler-file", file
        self.scheduler = stack.enter_context(dask_process(folder, *arguments, has_dealgraph=False))
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    @contextmanager
    def workers(self, number, *options, has_dealgraph=True):
        with ExitStack() as stack, Client(self.address, set_as_default=False) as client:
            wait_until(lambda: not client.nthreads())
            arguments = "worker", self.address, "--nthreads", 1, *(options or ["--no-nanny"])
            started = [
                stack.enter_context(dask_process(self.folder, *arguments, has_dealgraph=has_dealgraph))
                for _ in range(number)
            ]
            wait_until(lambda: len(client.nthreads()) == number)
            yield started


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with ExitStack() as stack:
        yield Cluster(tmp_path_factory.mktemp("cluster"), stack)


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(workers, "_BATCH_DOCUMENTS", 2)
    monkeypatch.setattr(workers, "_QUEUED_PER_WORKER", 2)


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    graph = open_store(tmp_path_factory.mktemp("alone"))
    graph.ingest(SAMPLES, run=Run(1))
    assert deals(graph.store)
    return quads(graph.store)


class Fatal(str):
    """Ends the process that receives it."""

    def __reduce__(self):
        return os._exit, (1,)


def jobs(number, fatal=()):
    for position, sample in enumerate(samples()[:number]):
        document = make_document(sample["text"], id=str(position))
        yield replace(document, title=Fatal("x")) if position in fatal else document, {Stage.DEALS}


def analysed(jobs, scheduler=None, processes=2):
    return [(one.id, found) for one, found in workers.analyse_all(Analyst.of({}), jobs, processes, scheduler)]


def after_documents(number, action, **options):
    """A run that does something in its midst."""
    done = count(1)
    return Run(on_document=lambda: next(done) == number and action(), **options)


def test_the_graph_is_that_of_one_process_also_when_a_worker_is_killed(cluster, expected, tmp_path):
    with cluster.workers(2) as (victim, _):
        run("ingest", SAMPLES, "--store", tmp_path / "calm", "--scheduler", cluster.address)
        eventful = after_documents(5, victim.kill, scheduler=cluster.address)
        tally = open_store(tmp_path / "killed").ingest(SAMPLES, run=eventful)
        assert victim.wait() < 0
    assert not tally.failures
    assert quads(Store(tmp_path / "calm")) == quads(Store(tmp_path / "killed")) == expected


def test_the_pool_loses_nothing_when_a_process_is_killed(expected, tmp_path):
    before, victims = set(psutil.Process().children()), []

    def kill():
        victims.extend(one for one in set(psutil.Process().children()) - before if "popen_loky" in str(one.cmdline()))
        victims[0].kill()

    graph = open_store(tmp_path)
    assert not graph.ingest(SAMPLES, run=after_documents(5, kill, workers=2)).failures
    assert len(victims) == 2
    assert quads(graph.store) == expected


@pytest.mark.parametrize("on_cluster", [False, True])
def test_a_document_that_kills_workers_fails_alone(request, on_cluster):
    with ExitStack() as stack:
        address = None
        if on_cluster:
            cluster = request.getfixturevalue("cluster")
            stack.enter_context(cluster.workers(1, "--nanny"))
            address = cluster.address
        found = analysed(jobs(8, fatal=[2]), address)
    _, failure = found.pop(2)
    assert isinstance(failure, Failure) and "document 2 could not be analysed (its worker died" in str(failure)
    assert found == [pair for pair in analysed(jobs(8), processes=1) if pair[0] != "2"]


def test_workers_that_always_die_end_the_run(monkeypatch):
    monkeypatch.setattr(workers, "_DEATHS_IN_A_ROW", 2)
    with pytest.raises(ChildProcessError, match="workers died on 2 documents in a row"):
        analysed(jobs(8, fatal=range(8)))


@pytest.mark.parametrize("threads", [3, 5])
def test_work_in_flight_follows_the_clusters_size(cluster, threads):
    waiting, room = jobs(26), threads * workers._QUEUED_PER_WORKER * workers._BATCH_DOCUMENTS

    def resuming():
        """No result comes back before the room is full."""
        for taken, job in enumerate(waiting, 1):
            if taken == room:
                worker.resume()
            yield job

    with cluster.workers(1, "--no-nanny", "--nthreads", threads) as (worker,):
        worker.suspend()
        results = workers.analyse_all(Analyst.of({}), resuming(), None, cluster.address)
        next(results)
        results.close()
    assert len(list(waiting)) == 26 - room


def test_a_worker_with_another_model_is_refused(cluster, tmp_path):
    newer = "from dealgraph.extractors import model; model._CODE_VERSION = 999"
    with cluster.workers(1, "--no-nanny", "--preload", newer):
        result = run("ingest", SAMPLES, "--store", tmp_path, "--scheduler", cluster.address, status=1)
    assert "it has deals-999-" in result.stderr
    assert f"this machine has {Analyst.of({}).deals.version()};" in result.stderr
    assert not deals(Store(tmp_path))


def test_a_worker_without_the_package_is_refused(cluster):
    with cluster.workers(1, has_dealgraph=False), pytest.raises(ClusterError, match="No module named 'dealgraph'"):
        analysed(jobs(2), cluster.address)


def test_a_cluster_without_workers_is_reported_and_then_given_up(cluster, caplog):
    with (
        cluster.workers(0),
        dask.config.set({"distributed.scheduler.no-workers-timeout": "1s"}),
        pytest.raises(ClusterError, match=f"the cluster has no workers; `dask worker {cluster.address}`"),
    ):
        analysed(jobs(2), cluster.address)
    assert f"{cluster.address} has no workers; waiting 1 s" in caplog.text


def test_a_scheduler_that_goes_ends_the_run(tmp_path):
    def dying():
        yield from jobs(10)
        cluster.scheduler.kill()

    with ExitStack() as stack, pytest.MonkeyPatch.context() as patch:
        patch.setattr(workers, "_QUEUED_PER_WORKER", 10)
        patch.setattr("dealgraph.app.cluster._CONNECT_SECONDS", 2)
        cluster = Cluster(tmp_path, stack)
        with pytest.raises(ClusterError, match="the scheduler has gone"):
            analysed(dying(), cluster.address)


@pytest.mark.parametrize("form", ["tcp://127.0.0.1:{}", "mail://127.0.0.1:{}", "127.0.0.1:x{}"])
def test_an_address_without_a_scheduler(tmp_path, monkeypatch, form):
    monkeypatch.setattr("dealgraph.app.cluster._CONNECT_SECONDS", 0.5)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = form.format(deaf.getsockname()[1])
        result = run("ingest", SAMPLES, "--store", tmp_path, "--scheduler", address, status=1)
    assert f"Error: {address}: no Dask scheduler answers there" in result.stderr


def test_without_dask_the_error_names_the_extra(cluster, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    result = run("ingest", SAMPLES, "--store", tmp_path, "--scheduler", cluster.address, status=1)
    assert 'pip install ".[cluster]"' in result.stderr
