"""Reads pairs of names in their sentences, from JSON Lines or a table."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ..cleaning import clean_text
from .columns import ColumnFinder, missing_column, with_named
from .json_records import json_values
from .records import Row
from .source import Failure, ReadOptions, Source, read_path
from .tables import table_rows

_COLUMNS = {
    "id": ["id"],
    "sentence": ["sentence", "frase", "sentença", "text", "texto"],
    "subject": ["subject", "sujeito"],
    "object": ["object", "objeto"],
    "relation": ["relation", "relação"],
    "directed": ["directed"],
    "property": ["property"],
    "stance": ["stance"],
}
NEEDED = ("sentence", "subject", "object")


def read_pairs(paths: Iterable[str | Path], options: ReadOptions) -> Iterator[tuple[str, Row] | Failure]:
    """Each row with its file's name. A JSON id keeps its type."""
    for path in paths:
        yield from read_path(Path(path), options, _pairs)


def _pairs(source: Source) -> Iterator[tuple[str, Row] | Failure]:
    columns = with_named(_COLUMNS, source.options.columns)
    is_json = source.suffix in (".jsonl", ".ndjson") or source.opening.lstrip().startswith(("{", "["))
    row = None
    for row in _json_rows(source, ColumnFinder(columns)) if is_json else table_rows(source, _COLUMNS, NEEDED):
        if isinstance(row, Failure):
            yield row
        elif missing := [field for field in NEEDED if not _is_text(row.values.get(field))]:
            yield source.failure(missing_column(missing[0], columns, (), "text under"), row.line)
        else:
            worded = {field: text for field in (*NEEDED, "relation") if _is_text(text := row.values.get(field, ""))}
            row.values.update({field: clean_text(text) for field, text in worded.items()})
            yield source.label, row
    if row is None:
        yield source.failure("the file holds no records")


def _json_rows(source: Source, finder: ColumnFinder) -> Iterator[Row | Failure]:
    for line, value in json_values(source):
        if isinstance(value, dict):
            keys: Sequence[str] = list(value)
            yield Row(line, {field: value[keys[position]] for field, position in finder.find(keys).items()})
        else:
            yield value if isinstance(value, Failure) else source.failure("it is not an object", line)


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())
