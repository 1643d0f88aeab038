"""The rows of a CSV, TSV or Excel file as people save them, by the names of the wanted columns."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from ..cleaning import BadInput, clean_line
from ..limits import MAX_RECORD_CHARACTERS
from .columns import ColumnFinder, Columns, missing_column, with_named
from .records import Row
from .source import Failure, ReadOptions, Source, read_path

__all__ = ["Row", "read_table"]

# A tab comes first so that it wins for a single column, whose commas then stay in the text.
_SEPARATORS = "\t,;|"
_HEADER_WITHIN = 50

Cells = tuple[int, list[str]]


def read_table(
    path: str | Path,
    columns: Columns,
    required: Sequence[str] = (),
    options: ReadOptions = ReadOptions(),  # noqa: B008
) -> Iterator[Row | Failure]:
    """Streams each row that is not empty, with one clean line of text for each field whose column the table has.

    `columns` gives each field its usual names, best first; `options.columns` overrides them. The header is the row
    that has the `required` fields and most of the others. Bad input is yielded as a `Failure`, never raised.
    """
    for row in read_path(path, options, lambda source: table_rows(source, columns, required)):
        if isinstance(row, Row):
            row.values.update({field: clean_line(value) for field, value in row.values.items()})
        yield row


def table_rows(source: Source, columns: Columns, required: Sequence[str]) -> Iterator[Row | Failure]:
    if not source.head:
        raise BadInput("the file is empty")
    named = source.options.columns
    header = _Header(with_named(columns, named), [*required, *(field for field in named if field in columns)])
    is_workbook = source.head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))
    return _workbook_rows(source, header) if is_workbook else _text_rows(source, header)


def header_fields(source: Source, columns: Columns, required: Sequence[str]) -> int:
    """How many fields the best header near the start of a text names."""
    header = _Header(with_named(columns, source.options.columns), required)
    return len(header.locate_in_text(source.opening.split("\n"))[3])


class _Header:
    def __init__(self, columns: Columns, required: Sequence[str]) -> None:
        self._columns, self._required = columns, required
        self._finder = ColumnFinder(columns)
        self._nearest: tuple[tuple[int, int], list[str]] = ((0, 0), [])

    def locate(self, rows: Iterable[list[str]]) -> tuple[int, dict[str, int]]:
        """The header's index among `rows`, and its fields' positions; no fields if no row will do."""
        best: tuple[int, dict[str, int]] = (0, {})
        for index, cells in enumerate(rows):
            found = self._finder.find(cells)
            if len(found) > len(best[1]) and all(field in found for field in self._required):
                best = index, found
            likeness = len(found), sum(len(cell.split()) in (1, 2) for cell in cells)
            if likeness > self._nearest[0]:
                self._nearest = likeness, cells
        return best

    def locate_in_text(self, lines: Sequence[str]) -> tuple[str, int, list[str], dict[str, int]]:
        """The separator, and the header's index among `lines`, its names and its fields' positions."""
        filled = [index for index, line in enumerate(lines) if line.strip(_SEPARATORS + " \n")][:_HEADER_WITHIN]
        best: tuple[str, int, list[str], dict[str, int]] = ("", 0, [], {})
        for separator in _SEPARATORS:
            rows = [next(csv.reader([lines[at][:50_000]], delimiter=separator, skipinitialspace=True)) for at in filled]
            index, positions = self.locate(rows)
            if len(positions) > len(best[3]):
                best = separator, filled[index], rows[index], positions
        return best

    def missing(self) -> BadInput:
        cells = self._nearest[1]
        found = self._finder.find(cells)
        field = next(field for field in (*self._required, *self._columns) if field not in found)
        return BadInput(missing_column(field, self._columns, cells))


def _text_rows(source: Source, header: _Header) -> Iterator[Row | Failure]:
    csv.field_size_limit(MAX_RECORD_CHARACTERS)
    lines = enumerate(source.lines(), 1)
    separator, index, names, positions = header.locate_in_text(source.opening.split("\n"))
    next(islice(lines, index, None), None)
    if not positions:
        raise header.missing() if source.opening.strip() else BadInput("the file is empty")
    for row in _split(source, lines, separator, len(names)):
        if isinstance(row, Failure):
            yield row
        elif any(cell.strip() for cell in row[1][len(names) :]):
            cause = (
                f"the row has {len(row[1])} fields and the header {len(names)}; a text with {separator!r} needs quotes"
            )
            yield source.failure(cause, row[0])
        else:
            yield from _pick([row], names, positions)


def _split(source: Source, lines: Iterator[tuple[int, str]], separator: str, width: int) -> Iterator[Cells | Failure]:
    """After a quote that does not close, the lines that it swallowed are read once more, as rows of their own."""
    taken: list[tuple[int, str]] = []
    again: deque[tuple[int, str]] = deque()
    reread_to = 0

    def feed() -> Iterator[str]:
        size = 0
        while entry := again.popleft() if again else next(lines, None):
            size = len(entry[1]) + (size + 100 if taken else 0)
            if size > MAX_RECORD_CHARACTERS:
                raise BadInput(f"a row is longer than the limit of {MAX_RECORD_CHARACTERS:,} characters")
            taken.append(entry)
            yield entry[1]

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
                number = taken[0][0]
                taken.clear()
                if number > reread_to or len(cells) >= width:
                    yield _decoded(source, number, cells)
            return
        except csv.Error:
            number, line = taken[0]
            cells = line.rstrip("\n").split(separator)
            # Tab-separated exports seldom quote, so there a quotation mark is part of the text.
            if separator == "\t" and len(cells) == width:
                yield _decoded(source, number, cells)
            else:
                yield source.failure("a quotation mark is not closed or not doubled, or the file is cut short", number)
            if number > reread_to:
                again.extend(taken[1:])
                reread_to = taken[-1][0]
            elif len(taken) > 1:
                yield source.failure(f"the lines up to {taken[-1][0]} are lost with it", number)
            taken.clear()


def _decoded(source: Source, number: int, cells: list[str]) -> Cells | Failure:
    try:
        source.check_decoded(" ".join(cells))
    except BadInput as error:
        return source.failure(error, number)
    return number, cells


def _workbook_rows(source: Source, header: _Header) -> Iterator[Row | Failure]:
    """Reads every sheet that has the columns; a sheet with fewer of them than the best holds notes."""
    from .workbooks import read_sheets

    tables = []
    for name, rows in read_sheets(source.whole()):
        index, positions = header.locate(cells for _, cells in rows[:_HEADER_WITHIN])
        if positions:
            tables.append((name, rows[index][1], positions, rows[index + 1 :]))
    if not tables:
        raise header.missing()
    if any(len(positions) > 1 for _, _, positions, _ in tables):
        tables = [table for table in tables if len(table[2]) > 1]
    for name, names, positions, rows in tables:
        for row in _pick(rows, names, positions):
            yield row._replace(place=f"{name}:{row.line}") if len(tables) > 1 else row


def _pick(rows: Iterable[Cells], names: list[str], positions: dict[str, int]) -> Iterator[Row]:
    for number, cells in rows:
        # Exports that were joined repeat their header, and a table copied from a chat ends in a fence.
        if cells not in (names, ["```"]) and any(cell.strip() for cell in cells):
            yield Row(number, {field: cells[at].strip() if at < len(cells) else "" for field, at in positions.items()})
