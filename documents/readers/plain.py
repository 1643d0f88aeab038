"""Plain text: one document a file."""

from collections.abc import Iterator

from ..document import Document
from .front_matter import read_prose
from .source import Source


def read(source: Source) -> Iterator[Document]:
    text = source.whole_text()
    lines = text.split("\n")
    # Spaces that end every line are padding. Others stay, so that the text is the same as in any other format.
    if all(line.endswith(" ") for line in lines if line):
        text = "\n".join(map(str.rstrip, lines))
    yield read_prose(source, text)
