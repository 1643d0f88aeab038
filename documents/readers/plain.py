"""Plain text: one document a file."""

from collections.abc import Iterator

from ..document import Document
from .source import Source


def read(source: Source) -> Iterator[Document]:
    text = source.whole_text().strip()
    title, _, body = text.partition("\n\n")
    if body and "\n" not in title and len(title) < 200:
        yield source.document(body, title, None)
    else:
        yield source.document(text, None, None)
