"""Turns the rows of a table or the objects of a JSON file into documents."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ..cleaning import BadInput, make_document
from ..document import Document
from ..limits import MAX_BAD_RECORDS_IN_A_ROW, MAX_UNDATED_CHARACTERS
from .dates import Readings, parse_date
from .source import Failure, Source

_MARKUP = re.compile(r"</(?:p|div|li|h[1-6])>|<br ?/?>", re.I)


class Row(NamedTuple):
    """`values` holds the fields that the record has, by field name."""

    line: int
    values: dict[str, str]
    # Tells apart records that start on the same line, or on different sheets.
    place: str = ""


def read_rows(source: Source, rows: Iterable[Row | Failure]) -> Iterator[Document | Failure]:
    order = _DateOrder(source)
    count = bad = 0
    try:
        for row in rows:
            count += 1
            if isinstance(row, Failure):
                bad += 1
                yield row
            else:
                try:
                    document = _document(source, row)
                except BadInput as error:
                    bad += 1
                    yield source.failure(error, row.line)
                else:
                    bad = 0
                    yield from order.date(document, row)
            if bad > MAX_BAD_RECORDS_IN_A_ROW:
                raise BadInput(f"gave up after the limit of {MAX_BAD_RECORDS_IN_A_ROW:,} bad records in a row")
    except Exception:
        yield from order.finish()
        raise
    yield from order.finish()
    if not count:
        raise BadInput("the file holds no records")


def _document(source: Source, row: Row) -> Document:
    text, own_id = row.values.get("text", ""), row.values.get("id", "").strip()
    if "<" in text and _MARKUP.search(text):
        from .markup import html_to_text

        text = html_to_text(text.replace("\n\n", "<p>"))
    return make_document(
        text,
        id=own_id or f"{source.name}:{row.place or row.line}",
        id_scope=source.scope if own_id else None,
        title=row.values.get("title"),
        url=row.values.get("url"),
    )


class _DateOrder:
    """Holds documents back from a date like 01/02/2024 until one like 13/02/2024 shows the file's order."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._day_first = source.options.day_first
        self._held: list[tuple[Document, Readings]] = []
        self._held_characters = 0
        self._refused = 0
        self._example: tuple[int, str] | None = None

    def date(self, document: Document, row: Row) -> Iterator[Document | Failure]:
        written = row.values.get("published", "").strip()
        try:
            readings = parse_date(written)
        except BadInput as error:
            yield self._source.failure(f"{error}; the document is read without one", row.line)
            readings = Readings(None, None)
        if self._day_first is None and readings.count(None) == 1:
            self._day_first = readings.day_first is not None
            yield from self._release()
        if self._day_first is None and (readings.ambiguous or self._held):
            self._example = self._example or (row.line, written)
            self._held.append((document, readings))
            self._held_characters += len(document.text) + 500
            if self._held_characters > MAX_UNDATED_CHARACTERS:
                yield from self._release()
            return
        published = readings.settle(self._day_first)
        if any(readings) and not published:
            cause = f"{written!r} does not have the {'day' if self._day_first else 'month'} first"
            reason = "the dates before it do" if self._source.options.day_first is None else "--date-order says"
            yield self._source.failure(f"{cause}, as {reason}; the document is read without a date", row.line)
        yield replace(document, published=published)

    def _release(self) -> Iterator[Document]:
        held, self._held, self._held_characters = self._held, [], 0
        for document, readings in held:
            if self._day_first is None and readings.ambiguous:
                self._refused += 1
            else:
                yield replace(document, published=readings.settle(self._day_first))

    def finish(self) -> Iterator[Document | Failure]:
        yield from self._release()
        if self._refused and self._example:
            line, written = self._example
            yield self._source.failure(
                f"{written!r} may have the day or the month first; give --date-order dmy or --date-order mdy "
                f"({self._refused:,} {'record' if self._refused == 1 else 'records'} with such a date not read)",
                line,
            )
