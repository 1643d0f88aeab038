"""A transaction model's files, and the settings that bear on what it extracts. Light to import."""

import hashlib
from dataclasses import dataclass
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
        digest = hashlib.sha256(repr((self.min_confidence, self.noun_predicates, self.enforce_roles)).encode())
        for file in ModelFolder(self.deals_model).files:
            digest.update(file.read_bytes())
        return f"deals-{_CODE_VERSION}-{digest.hexdigest()[:8]}"
