"""A model's arrays, kept as safetensors."""

from pathlib import Path

from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file


def read_weights(file: Path) -> dict[str, NDArray]:
    try:
        return load_file(file)
    except (OSError, SafetensorError) as error:
        raise ValueError(f"{file} is no model from `dealgraph train calls`: {error}") from error
