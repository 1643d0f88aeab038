"""Runs the `dealgraph` command: in this process, or as the installed program."""

import json
import sys
from pathlib import Path

from click.testing import CliRunner

from dealgraph.app.cli import main

PROGRAM = str(Path(sys.executable).with_name("dealgraph"))
SAMPLES = Path(__file__).parent.parent / "app" / "samples" / "news.jsonl"


def run(*arguments, status=0, stdin=None):
    result = CliRunner().invoke(main, [str(argument) for argument in arguments], input=stdin, catch_exceptions=False)
    assert result.exit_code == status, result.stderr
    return result


def rows(*arguments, **options):
    return [json.loads(line) for line in run(*arguments, **options).stdout.splitlines()]


def samples():
    return [json.loads(line) for line in SAMPLES.read_text(encoding="utf-8").splitlines()]


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path
