"""zip and tar, and the Office files that are zip archives inside."""

import io
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial

from ..cleaning import BadInput
from ..document import Document
from ..limits import MAX_MARKUP_BYTES, MAX_UNPACKED_RATIO
from . import spreadsheets, word
from .formats import read_member
from .source import Failure, Source
from .walk import is_hidden, is_page_asset

_OTHER_PACKAGES = {"ppt/presentation.xml": "a PowerPoint file", "content.xml": "an OpenDocument file"}


def read(source: Source) -> Iterator[Document | Failure]:
    empty = True
    for result in _zip(source) if source.head.startswith(b"PK") and source.head[2] < 32 else _tar(source):
        empty = False
        yield result
    if empty:
        raise BadInput("the archive holds no files to read")


def _wanted(name: str) -> bool:
    return not any(is_hidden(part) for part in name.split("/") if part not in (".", ".."))


def _tar(source: Source) -> Iterator[Document | Failure]:
    with tarfile.open(fileobj=io.BufferedReader(source), mode="r|") as archive:
        for member in archive:
            if member.isfile() and _wanted(member.name):
                yield from read_member(source, member.name, partial(archive.extractfile, member))


def _zip(source: Source) -> Iterator[Document | Failure]:
    with ExitStack() as stack:
        # A zip file lists its members at its end, so one that comes through a pipe is first written out.
        file = stack.enter_context(source.path.open("rb") if source.path else tempfile.TemporaryFile())  # noqa: SIM115
        if source.path:
            source.allowance.left += MAX_UNPACKED_RATIO * (source.path.stat().st_size - len(source.head))
        else:
            shutil.copyfileobj(source, file)
        try:
            archive = stack.enter_context(zipfile.ZipFile(file))
        except zipfile.BadZipFile:
            raise BadInput("the file is cut short or damaged: its table of contents is missing") from None
        members = sorted(archive.infolist(), key=lambda member: member.filename)
        source.allowance.require(sum(member.file_size for member in members))
        names = {member.filename for member in members}
        is_word = "word/document.xml" in names or "word/document2.xml" in names
        if is_word or names & {"xl/workbook.xml", "xl/workbook.bin"} or b"opendocument.spreadsheet" in source.head[:99]:
            source.allowance.spend(sum(member.file_size for member in members))
            if is_word and any(m.file_size > MAX_MARKUP_BYTES and m.filename.endswith(".xml") for m in members):
                raise BadInput(f"its text is larger than the limit of {MAX_MARKUP_BYTES // 10**6} MB")
            file.seek(0)
            source.restart(file)
            yield from (word if is_word else spreadsheets).read(source)
            return
        for mark, package in _OTHER_PACKAGES.items():
            if mark in names and names & {"mimetype", "[Content_Types].xml"}:
                raise BadInput(f"this is {package}; save it as PDF or .docx")
        if any(member.flag_bits & 1 for member in members):
            raise BadInput("the archive is encrypted; unpack it first")
        for member in members:
            name = member.filename
            if not member.is_dir() and _wanted(name) and not is_page_asset(name.rpartition("/")[0], names):
                yield from read_member(source, name, partial(archive.open, member))
