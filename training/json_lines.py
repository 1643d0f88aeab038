"""Reads the JSON Lines that a summariser is trained on."""

import lzma
from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import Path


def placed_lines(file: Path) -> Iterator[tuple[str, bytes]]:
    """Each line that is not blank, after its place for an error message. The file may be `.xz`."""
    try:
        with (lzma.open if file.suffix == ".xz" else open)(file, "rb") as lines:
            for number, line in enumerate(lines, start=1):
                if record := line.removeprefix(BOM_UTF8).strip():
                    yield f"{file}, line {number}", record
    except (OSError, EOFError, lzma.LZMAError) as error:
        raise ValueError(f"{file}: cannot be read: {error}") from error
