"""The example queries. A file's first comment line is its title, and the following ones describe it."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Example:
    title: str
    description: str
    query: str


@cache
def examples() -> list[Example]:
    return [_read(path) for path in sorted(Path(__file__).with_name("examples").glob("*.rq"))]


def _read(path: Path) -> Example:
    comment, _, query = path.read_text(encoding="utf-8").partition("\n\n")
    title, *description = (line.removeprefix("# ") for line in comment.splitlines())
    return Example(title, " ".join(description), query)
