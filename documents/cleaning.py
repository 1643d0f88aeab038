"""Builds a document's stored text. Clean text stays as given, and cleaning twice changes nothing more."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import date
from html import unescape
from html.entities import html5
from itertools import accumulate

from .document import Document, DocumentKind
from .kind import kind_of
from .limits import MAX_DOCUMENT_CHARACTERS, MAX_SENTENCE_CHARACTERS
from .sentences import split_sentences
from .wrapping import unwrap

_LINE_END = re.compile("\r\n?|\v|\f|\u2028|\u2029")
_FORBIDDEN = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,20}m")
_INLINE_TAG = re.compile(r"</?(?:b|i|em|strong)>")
_WORD = re.compile(r"[^ \n]{1,200}")
# With its semicolon only: "R&D&notes" and "?a=1&copy=2" hold no entity.
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|([A-Za-z][A-Za-z0-9]{1,31}));")
_ESCAPED_AT_MOST = 5
_WEB_ADDRESS = re.compile(r"https?://[^\s/?#\x00-\x1f]+[^\x00-\x1f\ud800-\udfff]*", re.I)
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n"))


class BadInput(ValueError):
    """Input that cannot be read; the message is the cause, in words for the user."""


def make_document(
    body: str | Sequence[str],
    *,
    id: str | None = None,
    title: str | None = None,
    published: date | None = None,
    url: str | None = None,
    kind: DocumentKind | None = None,
    id_scope: str | None = None,
) -> Document:
    """`body` is the text, or a list of pages that are already in paragraphs and each end in their own white space.

    Without an `id`, the document is named after its text. Raises `BadInput` when there is no text, or too much.
    """
    pages = [body] if isinstance(body, str) else body
    if sum(map(len, pages)) + len(title or "") > MAX_DOCUMENT_CHARACTERS:
        raise BadInput(f"the text is longer than the limit of {MAX_DOCUMENT_CHARACTERS:,} characters")
    title = clean_line(title or "") or None
    pages = [clean_text(page) for page in pages]
    cleaned = (unwrap(pages[0]) if isinstance(body, str) else "".join(pages)).rstrip()
    text = f"{title}\n\n{cleaned}" if title and cleaned else title or cleaned
    if not text:
        raise BadInput("there is no text")
    if len(text) > MAX_SENTENCE_CHARACTERS:
        _check_sentences(text)
    starts = () if isinstance(body, str) else accumulate(map(len, pages[:-1]), initial=len(text) - len(cleaned))
    url = url and url.strip()
    return Document(
        id=_FORBIDDEN.sub("\ufffd", id) if id else Document("", text).key,
        text=text,
        title=title,
        published=published,
        url=url if url and _WEB_ADDRESS.fullmatch(url) else None,
        kind=kind or kind_of(title, cleaned),
        id_scope=id_scope,
        # The title stands on the first page.
        page_starts=tuple(min(start, len(text)) if page else 0 for page, start in enumerate(starts)),
    )


def clean_text(text: str) -> str:
    """Line ends become `\\n`, what XML forbids a space, HTML entities their characters, and accents are composed."""
    for _ in range(_ESCAPED_AT_MOST):
        if "&" not in text or (decoded := _ENTITY.sub(_decode_entity, text)) == text:
            break
        text = decoded
    if text.isascii() and len(text.encode().translate(None, _CONTROL_BYTES)) == len(text):
        return text
    text = _FORBIDDEN.sub(" ", _LINE_END.sub("\n", _COLOUR_CODE.sub("", text)))
    if unicodedata.is_normalized("NFC", text):
        return text
    # Word by word, because composing takes quadratic time in a run of accents.
    return _WORD.sub(lambda word: unicodedata.normalize("NFC", word[0]), text)


def clean_line(text: str) -> str:
    """For a title or a name: one line, with plain spaces and no tags."""
    return _INLINE_TAG.sub("", clean_text(text)).replace("\n", " ").replace("\xa0", " ").strip()


def _decode_entity(entity: re.Match[str]) -> str:
    return unescape(entity[0]) if entity[1] is None else html5.get(f"{entity[1]};", entity[0])


def _check_sentences(text: str) -> None:
    for line in text.split("\n"):
        if len(line) > MAX_SENTENCE_CHARACTERS and any(
            end - start > MAX_SENTENCE_CHARACTERS for start, end in split_sentences(line)
        ):
            raise BadInput(f"a sentence is longer than the limit of {MAX_SENTENCE_CHARACTERS:,} characters")
