"""RTF, as news databases export it."""

from collections.abc import Iterator

from striprtf.striprtf import rtf_to_text

from ..cleaning import BadInput
from ..document import Document
from ..limits import MAX_MARKUP_BYTES
from .front_matter import read_prose
from .source import Source


def read(source: Source) -> Iterator[Document]:
    content = source.whole(MAX_MARKUP_BYTES)
    if not content.rstrip(b"\0 \r\n").endswith(b"}"):
        raise BadInput("the file is cut short")
    paragraphs = rtf_to_text(content.decode("cp1252", "replace"), errors="replace").split("\n")
    yield read_prose(source, "\n\n".join(filter(None, map(str.strip, paragraphs))))
