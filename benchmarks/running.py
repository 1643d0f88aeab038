"""Runs the installed command and the data folder's scorer, for the other benchmarks."""

import json
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

PROGRAM = Path(sys.executable).with_name("dealgraph")


class Run(NamedTuple):
    seconds: float
    megabytes: float  # the most that the process and its children held at once
    output: bytes


def timed(*command: object) -> Run:
    """Memory is sampled four times a second, so it says nothing of a short command."""
    sizes, ended = [0], threading.Event()

    def sample() -> None:
        while not ended.wait(0.25):
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                sizes.append(sum(one.memory_info().rss for one in (parent, *parent.children(recursive=True))))

    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output)
        threading.Thread(target=sample, daemon=True).start()
        status = process.wait()
        seconds = time.perf_counter() - started
        ended.set()
        if status:
            sys.exit(f"{command} failed")
        output.seek(0)
        return Run(seconds, max(sizes) / 1e6, output.read())


def score(data: Path, task: str, labels: Path, predictions: bytes) -> dict[str, Any]:
    """The scorer is the script `score` beside the data folder."""
    with tempfile.NamedTemporaryFile(suffix=".jsonl") as file:
        file.write(predictions)
        file.flush()
        return json.loads(
            subprocess.check_output([sys.executable, data.resolve().parent / "score", task, labels, file.name])
        )


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row), "|")
    print(flush=True)
