"""A model's files: NumPy archives of plain arrays."""

from collections.abc import Iterable
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray


def read_arrays(file: Path, names: Iterable[str]) -> dict[str, NDArray]:
    try:
        with file.open("rb") as stream, np.load(stream, allow_pickle=False) as archive:
            return {name: archive[name] for name in names}
    except (OSError, EOFError, KeyError, ValueError, BadZipFile) as error:
        raise ValueError(f"{file} is no model from `dealgraph train reports`: {error}") from error


def pack_words(words: Iterable[str]) -> NDArray:
    return np.frombuffer("\n".join(words).encode(), dtype=np.uint8)


def read_words(packed: NDArray) -> list[str]:
    return packed.tobytes().decode().splitlines()
