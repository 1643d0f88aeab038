"""One text to be read, with what its source says about it."""

import hashlib
from bisect import bisect_right
from dataclasses import dataclass
from datetime import date
from enum import StrEnum


class DocumentKind(StrEnum):
    NEWS = "news"
    CALL = "call"
    REPORT = "report"


@dataclass(frozen=True, slots=True)
class Document:
    """`text` is the stored text: the title, a blank line and the cleaned body, or the body alone without a title.

    Every offset in the product counts code points in it.
    """

    id: str
    text: str
    title: str | None = None
    published: date | None = None
    url: str | None = None
    kind: DocumentKind = DocumentKind.NEWS
    # The absolute path of the file that gave `id`; None when the input had no id of its own, or no file.
    id_scope: str | None = None
    # Where each page starts in `text`, for formats that have pages.
    page_starts: tuple[int, ...] = ()

    @property
    def key(self) -> str:
        """Names the text: the same text twice is one document."""
        return hashlib.blake2b(self.text.encode(), digest_size=10).hexdigest()

    @property
    def identity(self) -> str:
        """A later text with the same identity replaces this one."""
        if self.url:
            return f"url {self.url}"
        return f"id {self.id_scope}\n{self.id}" if self.id_scope else f"text {self.key}"

    def page_at(self, offset: int) -> int | None:
        """Counted from 1; None for a format without pages."""
        return max(bisect_right(self.page_starts, offset), 1) if self.page_starts else None
