"""Runs the installed command and the data folder's scorer, for the other benchmarks."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

PROGRAM = Path(sys.executable).with_name("dealgraph")


class Run(NamedTuple):
    seconds: float
    megabytes: float  # the most that the process and its children held at once
    output: bytes


def timed(*command: object) -> Run:
    import psutil

    with tempfile.TemporaryFile() as output:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(list(map(str, command)), stdout=output)
        while process.poll() is None:
            try:
                peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))
                process.wait(0.25)
            except psutil.Error:
                continue
        seconds = time.perf_counter() - started
        if process.wait():
            sys.exit(f"{command} failed")
        output.seek(0)
        return Run(seconds, peak / 1e6, output.read())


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
