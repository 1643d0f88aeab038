"""Word documents: paragraphs, lists, tables and footnotes, without page headers and deleted text."""

import io
from collections.abc import Iterator

from ..document import Document
from .front_matter import read_prose
from .isolation import run_isolated
from .source import Source


def read(source: Source) -> Iterator[Document]:
    text, heading = run_isolated(_text_and_heading, source.whole())
    yield read_prose(source, text, title=heading)


def _text_and_heading(content: bytes) -> tuple[str, str | None]:
    import mammoth

    from .markup import text_and_heading

    converted = mammoth.convert_to_html(
        io.BytesIO(content),
        style_map="p[style-name='Title'] => h1:fresh",
        include_embedded_style_map=False,
        external_file_access=False,
        convert_image=lambda image: [],
    )
    return text_and_heading(converted.value)
