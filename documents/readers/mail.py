"""Mail: .eml and mbox, each message and each attachment a document; and web pages saved as .mhtml."""

import io
import re
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.errors import CloseBoundaryNotFoundDefect
from email.message import EmailMessage
from functools import partial
from typing import Any

from ..cleaning import BadInput, make_document
from ..document import Document
from ..limits import MAX_MAIL_HEADER_CHARACTERS, MAX_MARKUP_BYTES
from .dates import date_or_none
from .formats import read_member
from .markup import html_to_text
from .source import Failure, OverLimit, Source, detect_encoding

_NO_DOCUMENT = re.compile(r"image/|audio/|video/|text/(?:calendar|(?:x-)?vcard)|application/(?:ics|.*signature)")
_QUOTE_MARKS = re.compile(r"^(?:> ?)+", re.M)


def read(source: Source) -> Iterator[Document | Failure]:
    if not source.head.startswith(b"From "):
        yield from _message(source, source.whole(MAX_MARKUP_BYTES).removeprefix(b"\xef\xbb\xbf"), None)
        return
    for line, content in _mailbox(source):
        try:
            yield from _message(source, content, line)
        except OverLimit:
            raise
        except Exception as error:  # one message's fault stops no other
            yield source.failure(error, line)


def _mailbox(source: Source) -> Iterator[tuple[int, bytes]]:
    """The standard library's reader needs a path, and this may be a pipe or an archive's member."""
    start, message, previous = 1, bytearray(), b""
    for number, line in enumerate(iter(partial(io.BufferedReader(source).readline, MAX_MARKUP_BYTES), b""), 1):
        if line.startswith(b"From ") and previous.isspace():
            yield start, bytes(message)
            start, message = number, bytearray()
        message += (previous := line)
        if len(message) >= MAX_MARKUP_BYTES:
            raise BadInput(f"a message is larger than the limit of {MAX_MARKUP_BYTES // 10**6} MB")
    yield start, bytes(message)


def _header(name: str, value: str) -> Any:
    """Parsing a header takes quadratic time and memory."""
    if len(value) > MAX_MAIL_HEADER_CHARACTERS:
        raise BadInput(f"a header is longer than the limit of {MAX_MAIL_HEADER_CHARACTERS:,} characters")
    return policy.default.header_factory(name, value)


def _message(source: Source, content: bytes, line: int | None) -> Iterator[Document | Failure]:
    message: Any = message_from_bytes(content, EmailMessage, policy=policy.default.clone(header_factory=_header))
    if not message.keys():
        raise BadInput("this is not a mail: it has no headers")
    body = message.get_body(("html", "plain"))
    text = _decoded(body, source) if body is not None else ""
    if message["snapshot-content-location"] or source.suffix in (".mht", ".mhtml"):
        from .web import read_page

        source.url = body["content-location"] and str(body["content-location"]) if body is not None else None
        yield from read_page(source, text)  # its Date header is only the day it was saved
        return
    text = html_to_text(text) if body is not None and body.get_content_subtype() == "html" else _plain(text, body)
    attachments = [part for part in _attachments(message, body) if not _NO_DOCUMENT.match(part.get_content_type())]
    if text or not attachments:
        yield make_document(
            text,
            id=source.name if line is None else f"{source.name}:{line}",
            title=" ".join(str(message["subject"] or "").split()),
            published=date_or_none(str(message["date"] or "")),
        )
    for number, part in enumerate(attachments, 1):
        is_mail = part.get_content_maintype() == "message"
        payload = part.get_payload(0).as_bytes() if is_mail else part.get_payload(decode=True)
        name = part.get_filename() or f"attachment-{number}{'.eml' * is_mail}"
        yield from read_member(source, name if line is None else f"{line}/{name}", partial(io.BytesIO, payload))
    if any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in message.defects):
        raise BadInput("the mail is cut short; what came before the cut is read")


def _attachments(part: Any, body: Any) -> Iterator[Any]:
    if part.get_content_maintype() == "multipart":
        for inner in part.iter_parts():
            yield from _attachments(inner, body)
    elif part is not body and (
        part.get_filename() or part.is_attachment() or part.get_content_type() == "message/rfc822"
    ):
        yield part


def _decoded(part: Any, source: Source) -> str:
    content = part.get_payload(decode=True)
    encoding = source.options.encoding or part.get_content_charset() or detect_encoding(content) or "utf-8"
    # As in browsers: senders write Windows' quotation marks and euro sign under this name.
    return content.decode("cp1252" if encoding == "iso-8859-1" else encoding, "replace")


def _plain(text: str, part: Any) -> str:
    text = _QUOTE_MARKS.sub("", text.replace("\r\n", "\n"))
    if part is not None and str(part.get_param("format", "")).lower() == "flowed":
        text = re.sub(
            r"(?<!^--) \n(?!\n)", "" if str(part.get_param("delsp", "")).lower() == "yes" else " ", text, flags=re.M
        )
    return "\n".join(line.rstrip() for line in text.split("\n")).strip()
