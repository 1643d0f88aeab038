"""A model's arrays, kept as safetensors."""

from collections.abc import Iterable
from pathlib import Path

from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file


def read_weights(file: Path, names: Iterable[str] | None = None) -> dict[str, NDArray]:
    try:
        arrays = load_file(file)
        return arrays if names is None else {name: arrays[name] for name in names}
    except (OSError, KeyError, SafetensorError) as error:
        raise ValueError(f"{file} is no model from `dealgraph train calls`: {error}") from error
