"""A transaction model's files, and the settings that bear on what it extracts. Light to import."""

from dataclasses import dataclass
from pathlib import Path

from ..documents.digests import model_digest
from ..documents.language import Language

SHIPPED_MODEL = Path(__file__).parent / "models" / "deals"
# Raised whenever a change to the code changes the claims, so that `reextract` redoes them.
_CODE_VERSION = 3


@dataclass(frozen=True, slots=True)
class ModelFolder:
    """One encoder reads every language; each language has its own tokenizer and gate."""

    path: Path
    language: Language = Language.ENGLISH

    @property
    def _suffix(self) -> str:
        return "" if self.language == Language.ENGLISH else f"-{self.language}"

    @property
    def encoder(self) -> Path:
        return self.path / "encoder.onnx"

    @property
    def tokenizer(self) -> Path:
        return self.path / f"tokenizer{self._suffix}.json"

    @property
    def gate(self) -> Path:
        return self.path / f"gate{self._suffix}.json"

    @property
    def calibration(self) -> Path:
        return self.path / "calibration.json"

    @property
    def files(self) -> tuple[Path, ...]:
        return self.encoder, self.tokenizer, self.gate, self.calibration


@dataclass(frozen=True, slots=True)
class ExtractorSettings:
    deals_model: Path = SHIPPED_MODEL
    min_confidence: float = 0.3
    noun_predicates: bool = True
    enforce_roles: bool = True

    def folder(self, language: Language) -> ModelFolder:
        """A model that was trained on English alone leaves other languages to the shipped one."""
        own = ModelFolder(self.deals_model, language)
        return own if language == Language.ENGLISH or own.tokenizer.exists() else ModelFolder(SHIPPED_MODEL, language)

    def version(self) -> str:
        """Equal for two extractors only if they give the same claims."""
        files = dict.fromkeys(file for language in Language for file in self.folder(language).files)
        choices = self.min_confidence, self.noun_predicates, self.enforce_roles
        return f"deals-{_CODE_VERSION}-{model_digest(files, choices)}"
