"""A call model's files, and the settings that bear on a summary. Light to import."""

from dataclasses import dataclass
from pathlib import Path

from ...documents.digests import model_digest

METHODS = ("bullets", "finbps")
DEFAULT_METHOD = METHODS[0]
# Each size's base is google/flan-t5-SIZE. Without a setting, the first that the model's folder has an adapter for.
SIZES = ("small", "base", "large")
SHIPPED_MODEL = Path(__file__).parent.parent / "models" / "calls"
RANKER_FILE = "ranker.safetensors"
TOPICS_FILE = "topics.json"
# It judges the rules, not an editor's taste, so every model uses the shipped one.
TRUST_FILE = "trust.safetensors"
# Goes up whenever the code would summarise the same text differently with the same weights.
_REVISION = 4


class ModelMissing(Exception):
    """Something that a method needs is not on this machine and cannot be fetched. The message says what."""


def adapter_file(folder: Path, method: str, size: str) -> Path:
    return folder / f"{method}-{size}.safetensors"


@dataclass(frozen=True, slots=True)
class CallSettings:
    call_method: str = DEFAULT_METHOD
    calls_model: Path = SHIPPED_MODEL
    model_size: str | None = None

    def size(self) -> str:
        """Raises `ValueError` for a wrong setting, or a folder with no adapter for it."""
        if self.call_method not in METHODS:
            raise ValueError(f"{self.call_method!r} is no method for earnings calls; choose from {', '.join(METHODS)}")
        if self.model_size not in (None, *SIZES):
            raise ValueError(f"{self.model_size!r} is no model size; choose from {', '.join(SIZES)}")
        for size in [self.model_size] if self.model_size else SIZES:
            if adapter_file(self.calls_model, self.call_method, size).is_file():
                return size
        wanted = f"{self.call_method} adapter" + (f" of size {self.model_size}" if self.model_size else "")
        raise ValueError(f"{self.calls_model} has no {wanted}; `dealgraph train calls` makes one")

    @property
    def adapter(self) -> Path:
        return adapter_file(self.calls_model, self.call_method, self.size())

    @property
    def selector(self) -> Path:
        """The file of the part that chooses passages."""
        return self.calls_model / (TOPICS_FILE if self.call_method == "finbps" else RANKER_FILE)

    def version(self) -> str:
        """Equal for two settings only if they give the same summaries."""
        files = "".join(map(digest, (self.adapter, self.selector, SHIPPED_MODEL / TRUST_FILE)))
        return f"{self.call_method}-{_REVISION}-{self.size()}-{files}"


def digest(file: Path) -> str:
    if not file.is_file():
        raise ValueError(f"{file.parent} has no {file.name}; give a folder that `dealgraph train calls` wrote")
    return model_digest([file])
