"""One stream of bytes to be read: a file, standard input, or a member of an archive or a mail."""

import io
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

from .. import limits
from ..cleaning import BadInput, make_document
from ..document import Document

T = TypeVar("T")

_HEAD_BYTES = 1 << 20
# Unicode, and what Windows and old Macs write for English and Portuguese. More candidates mean more wrong guesses.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac-roman")
_UNDECODED = re.compile("[\udc80-\udcff]")
_UTF8_AS_WINDOWS = re.compile("[ÂÃ][\xa0-\xbf]|â[€‚]")


@dataclass(frozen=True)
class ReadOptions:
    """`columns` maps a field (`text`, `title`, `published`, `url`, `id`) to the column or key that holds it."""

    columns: Mapping[str, str] = field(default_factory=dict)
    day_first: bool | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Failure:
    source: str
    line: int | None
    cause: str

    def __str__(self) -> str:
        place = self.source if self.line is None else f"{self.source}:{self.line}"
        # File names and values are the user's text: they may neither break the line nor steer a terminal.
        return "".join(sign if sign.isprintable() else ascii(sign)[1:-1] for sign in f"{place}: {self.cause}")


class OverLimit(BadInput):
    """Ends the reading of a whole file, from however deep inside it."""


class Allowance:
    """The bytes that one file may still unpack to, shared by all that is nested in it."""

    def __init__(self) -> None:
        self.left = limits.MAX_UNPACKED_BYTES

    def spend(self, size: int) -> None:
        self.require(size)
        self.left -= size

    def require(self, size: int) -> None:
        if size > self.left:
            raise OverLimit(
                f"it unpacks to more than the limit of {limits.MAX_UNPACKED_BYTES // 10**6} MB "
                f"plus {limits.MAX_UNPACKED_RATIO} times its size; unpack it first if that is meant"
            )


class Source(io.RawIOBase):
    """Can be read once. `head` shows its start beforehand, so that a pipe needs no seeking."""

    def __init__(self, stream: Any, label: str, options: ReadOptions, path: Path | None, outer: "Source | None" = None):  # noqa: ANN204
        self.label = label
        self.name = PurePosixPath(label.replace("\\", "/").rpartition("!")[2]).name
        self.suffix = PurePosixPath(self.name).suffix.lower()
        self.options = options
        # Where a crawl or a browser got it.
        self.url: str | None = None
        # Set only where the bytes lie in a file as they are.
        self.path = path
        self.scope = str(path.resolve()) if path else None
        self.depth: int = outer.depth + 1 if outer else 0
        self.allowance: Allowance = outer.allowance if outer else Allowance()
        self._read = getattr(stream, "read1", stream.read)
        self._error: Exception | None = None
        head = bytearray()
        try:
            while len(head) < _HEAD_BYTES and (chunk := self._pull(_HEAD_BYTES - len(head))):
                head += chunk
        except Exception as error:
            if not head:
                raise
            self._error = error  # raised when reading gets there: the records before a cut are good
        self.head = bytes(head)
        self._unread = io.BytesIO(self.head)

    def inner(self, stream: Any, member: str | None = None) -> "Source":
        """A member of this archive or, without a name, this file's decompressed content."""
        if self.depth >= limits.MAX_NESTING:
            raise OverLimit(f"archives are nested deeper than the limit of {limits.MAX_NESTING}")
        self.allowance.spend(limits.MEMBER_BYTES)
        tail = "" if member is None else f"!{member}"
        inner = Source(stream, self.label + tail, self.options, None, self)
        inner.scope = self.scope and self.scope + tail
        if member is None:
            inner.suffix = PurePosixPath(self.name.removesuffix(PurePosixPath(self.name).suffix)).suffix.lower()
        return inner

    def restart(self, copy: Any) -> None:
        """Reads from a copy of the content, after a look inside has used the stream up."""
        self._unread, self._read = copy, lambda size: b""

    def _pull(self, size: int) -> bytes:
        if self._error:
            raise self._error
        chunk = self._read(size)
        self.allowance.spend(len(chunk) if self.depth else -limits.MAX_UNPACKED_RATIO * len(chunk))
        return chunk

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        chunk = self._unread.read(len(buffer)) or self._pull(len(buffer))
        buffer[: len(chunk)] = chunk
        return len(chunk)

    def whole(self, limit: int = limits.MAX_FILE_BYTES) -> bytes:
        content = io.BytesIO()
        size = self.path.stat().st_size if self.path else 0
        while size <= limit and (chunk := self.read(_HEAD_BYTES)):
            size = max(size, content.tell() + content.write(chunk))
        if size > limit:
            raise BadInput(f"the file is larger than the limit of {limit // 10**6} MB for its format")
        return content.getvalue()

    @cached_property
    def encoding(self) -> str | None:
        """None for bytes that are no text."""
        return self.options.encoding or detect_encoding(self.head)

    @cached_property
    def opening(self) -> str:
        """The start as text, to tell formats apart."""
        start = self.head[: 1 << 16].decode(self.encoding or "latin-1", "replace").lstrip("\ufeff")
        return start.replace("\r\n", "\n").replace("\r", "\n")

    def text(self) -> io.TextIOWrapper:
        """Line ends come as `\\n`. Bytes that do not decode are kept for `check_decoded`, to fail one record only."""
        if self.encoding is None:
            raise BadInput("this is a binary file, in no format that Dealgraph reads")
        encoding = "utf-8-sig" if self.encoding.lower().replace("-", "") == "utf8" else self.encoding
        return io.TextIOWrapper(io.BufferedReader(self, 1 << 16), encoding, "surrogateescape")

    def whole_text(self) -> str:
        text = self.text().read(limits.MAX_DOCUMENT_CHARACTERS + 1)
        if len(text) > limits.MAX_DOCUMENT_CHARACTERS:
            raise BadInput(f"the text is longer than the limit of {limits.MAX_DOCUMENT_CHARACTERS:,} characters")
        self.check_decoded(text)
        return text

    def lines(self) -> Iterator[str]:
        read_line = self.text().readline
        empty = 0
        while line := read_line(limits.MAX_RECORD_CHARACTERS + 1):
            if len(line) > limits.MAX_RECORD_CHARACTERS:
                raise BadInput(f"a line is longer than the limit of {limits.MAX_RECORD_CHARACTERS:,} characters")
            empty = 0 if line.lstrip(" \t\n,;") else empty + 1
            if empty > limits.MAX_EMPTY_LINES_IN_A_ROW:
                raise BadInput(f"more than the limit of {limits.MAX_EMPTY_LINES_IN_A_ROW:,} lines in a row are empty")
            yield line.lstrip("\ufeff")  # files that were joined each bring their mark

    def check_decoded(self, text: str) -> None:
        if text.isascii():
            return
        guessed_windows = self.encoding == "cp1252" and not self.options.encoding
        if _UNDECODED.search(text) or (guessed_windows and _UTF8_AS_WINDOWS.search(text)):
            other = "utf-8" if self.encoding == "cp1252" else "cp1252"
            raise BadInput(f"the text is not all {self.encoding}; name its encoding, as in --encoding {other}")

    def document(
        self, body: str | list[str], title: str | None, published: date | None, url: str | None = None
    ) -> Document:
        """The document of a file that holds just one."""
        return make_document(body, id=self.name, title=title, published=published, url=url or self.url)

    def failure(self, cause: str | Exception, line: int | None = None) -> Failure:
        return Failure(self.label, line, cause if isinstance(cause, str) else explain(cause))


def detect_encoding(sample: bytes, declared: bool = False) -> str | None:
    """`declared` says that markup in the sample names the encoding, which may then be any."""
    import chardet

    found = chardet.detect(
        sample,
        max_bytes=_HEAD_BYTES,
        include_encodings=None if declared else _ENCODINGS,
        no_match_encoding="utf-8",
        prefer_superset=declared,
        compat_names=False,
    )["encoding"]
    return "utf-8" if found == "ascii" else found


def read_path(path: str | Path, options: ReadOptions, reader: Callable[[Source], Iterable[T]]) -> Iterator[T | Failure]:
    """Runs `reader` on a file, or on standard input for "-"."""
    file = None if str(path) == "-" else Path(path)
    label = str(file or "<stdin>")
    try:
        with file.open("rb") if file else nullcontext(sys.stdin.buffer) as stream:
            yield from reader(Source(stream, label, options, file if file and file.is_file() else None))
    except Exception as error:  # parsers raise anything at all on damaged files
        yield Failure(label, None, explain(error))


def explain(error: Exception) -> str:
    if isinstance(error, BadInput):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    if isinstance(error, EOFError):
        return "the file is cut short"
    if isinstance(error, MemoryError | RecursionError):
        return "the content is too large or too deeply nested to read"
    if isinstance(error, UnicodeError) or str(error).startswith("unknown encoding"):
        return f"the text cannot be decoded ({error}); name its encoding with --encoding"
    return f"the file is damaged or cut short ({str(error)[:200] or type(error).__name__})"
