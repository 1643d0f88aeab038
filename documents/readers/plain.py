"""Plain text: one document a file."""

from collections.abc import Iterator

from ..document import Document
from .front_matter import read_prose
from .source import Source


def read(source: Source) -> Iterator[Document]:
    yield read_prose(source, source.whole_text())
