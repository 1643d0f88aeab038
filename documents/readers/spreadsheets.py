"""CSV, TSV and Excel exports with one document a row."""

from collections.abc import Iterator

from ..document import Document
from .columns import DOCUMENT_COLUMNS
from .records import read_rows
from .source import Failure, Source
from .tables import header_fields, table_rows


def read(source: Source) -> Iterator[Document | Failure]:
    return read_rows(source, table_rows(source, DOCUMENT_COLUMNS, ["text"]))


def has_header(source: Source) -> bool:
    """For a table that its name does not announce: standard input, or Excel's "Unicode text"."""
    return header_fields(source, DOCUMENT_COLUMNS, ["text"]) >= (1 if "text" in source.options.columns else 2)
