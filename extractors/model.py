"""A transaction model's files, and the settings that bear on what it extracts. Light to import."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

SHIPPED_MODEL = Path(__file__).parent / "models" / "deals"
# Raised whenever a change to the code changes the claims, so that `reextract` redoes them.
_CODE_VERSION = 1


@dataclass(frozen=True, slots=True)
class ModelFolder:
    path: Path

    @property
    def encoder(self) -> Path:
        return self.path / "encoder.onnx"

    @property
    def tokenizer(self) -> Path:
        return self.path / "tokenizer.json"

    @property
    def gate(self) -> Path:
        return self.path / "gate.json"

    @property
    def calibration(self) -> Path:
        return self.path / "calibration.json"

    @property
    def files(self) -> tuple[Path, ...]:
        return self.encoder, self.tokenizer, self.gate, self.calibration


@dataclass(frozen=True, slots=True)
class ExtractorSettings:
    deals_model: Path = SHIPPED_MODEL
    min_confidence: float = 0.35
    noun_predicates: bool = True
    enforce_roles: bool = True

    def version(self) -> str:
        """Equal for two extractors only if they give the same claims."""
        stamps = tuple((file, file.stat().st_mtime_ns) for file in ModelFolder(self.deals_model).files)
        return f"deals-{_CODE_VERSION}-{_digest(self, stamps)}"


@lru_cache(maxsize=8)
def _digest(settings: ExtractorSettings, stamps: tuple[tuple[Path, int], ...]) -> str:
    """The stamps let a long-lived process notice a model that was trained anew in the same folder."""
    digest = hashlib.sha256(repr((settings.min_confidence, settings.noun_predicates, settings.enforce_roles)).encode())
    for file, _ in stamps:
        digest.update(file.read_bytes())
    return digest.hexdigest()[:8]
