"""Runs a parser in a process of its own, capped in memory and time.

A small PDF or workbook can ask for gigabytes inside native code, where no check of ours can stop it.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any

from .. import limits
from ..cleaning import BadInput
from .source import explain


def run_isolated(parser: Callable[[bytes], Any], content: bytes) -> Any:
    """`parser` is a module's function, and its result travels as JSON."""
    command = [sys.executable, "-P", "-m", __name__, parser.__module__, parser.__name__, str(limits.MAX_PARSER_BYTES)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    try:
        done = subprocess.run(
            command, input=content, capture_output=True, env=environment, timeout=limits.MAX_PARSER_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise BadInput(f"parsing it takes longer than the limit of {limits.MAX_PARSER_SECONDS} seconds") from None
    if done.returncode:
        raise BadInput(f"the file is damaged, or needs more than the limit of {limits.MAX_PARSER_BYTES // 10**6:,} MB")
    answer = json.loads(done.stdout)
    if "cause" in answer:
        raise BadInput(answer["cause"])
    return answer["result"]


def _serve(module: str, function: str, memory: str) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # a lower cap is already set
            resource.setrlimit(resource.RLIMIT_DATA, (int(memory), int(memory)))
    try:
        answer = {"result": getattr(import_module(module), function)(sys.stdin.buffer.read())}
    except Exception as error:
        answer = {"cause": explain(error)}
    sys.stdout.write(json.dumps(answer))


if __name__ == "__main__":
    _serve(*sys.argv[1:])
