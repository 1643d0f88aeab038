"""JSON Lines, and JSON that holds one record, a list of them, or such a list under some key."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from ..cleaning import BadInput
from ..document import Document
from ..limits import MAX_RECORD_CHARACTERS
from .columns import DOCUMENT_COLUMNS, ColumnFinder, missing_column, with_named
from .records import Row, read_rows
from .source import Failure, Source, detect_encoding

_DECODER = json.JSONDecoder(strict=False)
_ONE_A_LINE = re.compile(r"^\{.*\}[ \t]*$", re.M)
_LAID_OUT = re.compile(r"(?:\s|```\w*|//.*)*+(?:\[|\{[ \t]*\n)")
_BETWEEN_RECORDS = re.compile(r"(?:[\s,\[\]]+|```(?:json)?|//.*\n)*+")
_UP_TO_FIRST_ACCENT = re.compile(rb"[\x00-\x7f]*[^\r\n]*")
_WRAPPERS = 3


def read(source: Source) -> Iterator[Document | Failure]:
    return read_rows(source, _rows(source, json_values(source)))


def json_values(source: Source) -> Iterator[tuple[int, Any]]:
    """Each value with its line; a `Failure` stands for one that cannot be read."""
    # A stray byte in a later record is that record's fault, and must not decide the encoding of the rest.
    if not source.options.encoding and (sample := _UP_TO_FIRST_ACCENT.match(source.head)):
        source.encoding = detect_encoding(sample[0])
    named_so = source.suffix in (".jsonl", ".ndjson")
    by_line = not _LAID_OUT.match(source.opening) and (named_so or _ONE_A_LINE.search(source.opening))
    return _lines(source) if by_line else _values(source)


def _lines(source: Source) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(source.lines(), 1):
        if line.strip() and not line.startswith(("```", "//")):
            try:
                source.check_decoded(line)
                yield number, _DECODER.decode(line.rstrip())
            except (ValueError, RecursionError) as error:
                yield number, _failure(source, error, number)


def _values(source: Source) -> Iterator[tuple[int, Any]]:
    """Each value of a list, or of several in a row, holding one in memory at a time."""
    stream = source.text()
    buffer, position, line, open_lists = "", 0, 1, 0
    while True:
        gap = _BETWEEN_RECORDS.match(buffer, position)
        assert gap
        position, line = gap.end(), line + gap[0].count("\n")
        open_lists += gap[0].count("[") - gap[0].count("]")
        try:
            value, end = _DECODER.raw_decode(buffer, position)
        except json.JSONDecodeError as error:
            rest = buffer[position:]
            if len(rest) > MAX_RECORD_CHARACTERS:
                raise BadInput(f"a value is longer than the limit of {MAX_RECORD_CHARACTERS:,} characters") from None
            at_end = error.msg.startswith("Unterminated") or error.pos > len(buffer) - 20
            if at_end and (more := stream.read(min(max(len(rest), 1 << 16), MAX_RECORD_CHARACTERS + 1 - len(rest)))):
                buffer, position = rest + more, 0
                continue
            if rest:
                failure = _failure(source, error, line + buffer.count("\n", position, error.pos))
                yield line, source.failure(f"{failure.cause}; nothing after it is read", failure.line)
            elif open_lists > 0:
                yield line, source.failure("the file is cut short: its list is never closed", line)
            return
        try:
            source.check_decoded(buffer[position:end])
        except BadInput as error:
            value = source.failure(error, line)
        yield line, value
        position, line = end, line + buffer.count("\n", position, end)


def _failure(source: Source, error: Exception, line: int) -> Failure:
    if isinstance(error, json.JSONDecodeError):
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        return source.failure(f"not valid JSON: {cause[0].lower()}{cause[1:]}", line)
    return source.failure(error, line)


def _rows(source: Source, values: Iterator[tuple[int, Any]]) -> Iterator[Row | Failure]:
    columns = with_named(DOCUMENT_COLUMNS, source.options.columns)
    find = lru_cache(maxsize=64)(ColumnFinder(columns).find)
    unseen = set(source.options.columns) & set(columns)

    def fields_of(record: dict[str, Any]) -> dict[str, str]:
        keys = tuple(key for key, value in record.items() if value is not None)
        fields = {field: _as_text(record[keys[position]]) for field, position in find(keys).items()}
        return {field: value for field, value in fields.items() if value is not None}

    def records_in(value: Any, depth: int) -> list[dict[str, Any]]:
        """The records that an API's answer wraps: {"status": "ok", "articles": [...]}."""
        if not isinstance(value, dict) or depth > _WRAPPERS:
            return []
        fields = fields_of(value)
        # A feed's own description stands beside its items; an article's text is never passed over.
        if "text" in fields and (depth or "items" not in value):
            return [value]
        for inner in value.values():
            if isinstance(inner, list) and any(records_in(item, _WRAPPERS) for item in inner):
                return inner
            if found := records_in(inner, depth + 1):
                return found
        return []

    # A file in which no record has a text is no list of documents, and gets one message, not one a line.
    textless: list[Failure] | None = []
    previous_line = count = 0
    for line, value in values:
        if isinstance(value, Failure):
            yield value
            continue
        for record in records_in(value, 0) or [value]:
            count += 1
            fields = fields_of(record) if isinstance(record, dict) else {}
            if "text" in fields:
                yield from textless or ()
                textless = None
                unseen -= fields.keys()
                yield Row(line, fields, f"{line}.{count}" if line == previous_line else "")
            else:
                is_object = isinstance(record, dict)
                keys = [key for key in record if record[key] is not None] if is_object else []
                cause = missing_column("text", columns, keys, "key") if is_object else "not a JSON object"
                if textless is None:
                    yield source.failure(cause, line)
                elif len(textless) < 1000:
                    textless.append(source.failure(cause, line))
                else:
                    raise BadInput(f"none of the first 1,000 records has a text: {textless[0].cause}")
            previous_line = line
    if textless:
        yield textless[0] if len(textless) == 1 else source.failure(f"no record has a text: {textless[0].cause}")
    elif textless is None:
        yield from (source.failure(missing_column(field, columns, [], "key")) for field in sorted(unseen))


def _as_text(value: Any) -> str | None:
    if isinstance(value, dict):  # as WordPress and MongoDB export them
        value = value.get("rendered") or value.get("$date") or value.get("$oid")
    if isinstance(value, str):
        return value
    if isinstance(value, list) and value and all(isinstance(paragraph, str) for paragraph in value):
        return "\n\n".join(value)
    if type(value) in (int, float) and value == value:  # pandas writes NaN for an empty cell
        return str(value).removesuffix(".0")
    return None
