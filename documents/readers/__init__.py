"""Reads files, folders and standard input into documents. See docs/inputs.md."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ..document import Document
from .formats import read_source
from .source import Failure, ReadOptions, read_path
from .walk import walk

__all__ = ["Failure", "ReadOptions", "list_files", "read_documents"]


def read_documents(paths: Iterable[str | Path], options: ReadOptions = ReadOptions()) -> Iterator[Document | Failure]:  # noqa: B008
    """Streams every document in `paths`; "-" is standard input. Bad input is yielded as a `Failure`, never raised."""
    for path in paths:
        found = False
        for entry in walk(Path(path)):
            found = True
            if isinstance(entry, Failure):
                yield entry
            else:
                yield from read_path(entry, options, read_source)
        if not found:
            yield Failure(str(path), None, "the folder holds no files to read")


def list_files(paths: Iterable[str | Path]) -> Iterator[Path]:
    """The files that `read_documents` would open, in its order."""
    for path in paths:
        yield from (entry for entry in walk(Path(path)) if isinstance(entry, Path) and entry.is_file())
