"""Microsoft's compound files: .xls is read; .doc, .msg and encrypted files get a message."""

import io
from collections.abc import Iterator

from ..cleaning import BadInput
from ..document import Document
from . import spreadsheets
from .source import Failure, Source

# By the names of the streams that such a file holds.
_REFUSALS = {
    "EncryptedPackage": "the file is encrypted; save it without a password",
    "__properties_version": "this is an Outlook .msg file; save the mail as .eml",
    "WordDocument": "this is a Word 97 .doc file; save it as .docx",
    "PowerPoint Document": "this is a PowerPoint file; save it as PDF",
}


def read(source: Source) -> Iterator[Document | Failure]:
    content = source.whole()
    for stream, cause in _REFUSALS.items():
        if stream.encode("utf-16-le") in content:
            raise BadInput(cause)
    source.restart(io.BytesIO(content))
    return spreadsheets.read(source)
