"""Fetches pretrained models from the Hugging Face hub, once."""

from collections.abc import Sequence
from pathlib import Path

from httpx2 import HTTPError
from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache

from .settings import ModelMissing

_BASE_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_PATIENCE = 5


def fetch_base(size: str) -> Path:
    return fetch(f"google/flan-t5-{size}", _BASE_FILES)


def fetch(repository: str, files: Sequence[str]) -> Path:
    """The folder that holds `files`, the first of which lies at its top. The hub's client shows the progress."""
    cached = [try_to_load_from_cache(repository, file) for file in files]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    try:
        # A download retries for minutes; this asks once.
        get_hf_file_metadata(hf_hub_url(repository, files[0]), timeout=_PATIENCE)
        paths = [hf_hub_download(repository, file) for file in files]
    except (OSError, HTTPError) as error:
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise ModelMissing(
            f"summarising earnings calls needs the model {repository}, which is not on this machine and could not be "
            f"fetched from the Hugging Face hub ({cause}). Run again with a network"
        ) from error
    return Path(paths[0]).parent
