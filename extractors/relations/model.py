"""A relation model's files, and the settings that bear on what it extracts. Light to import."""

from dataclasses import dataclass
from pathlib import Path

from ...documents.digests import model_digest
from ..model import SHIPPED_MODEL, ModelFolder

SHIPPED_RELATIONS = SHIPPED_MODEL.with_name("relations")
# Raised whenever a change to the code changes the relations, so that `reextract` redoes them.
_CODE_VERSION = 2


@dataclass(frozen=True, slots=True)
class RelationFolder(ModelFolder):
    """Its one tokenizer and gate serve every language."""

    @property
    def pairs(self) -> Path:
        return self.path / "pairs.onnx"

    @property
    def files(self) -> tuple[Path, ...]:
        return self.encoder, self.pairs, self.tokenizer, self.gate, self.calibration


@dataclass(frozen=True, slots=True)
class RelationSettings:
    relations_model: Path = SHIPPED_RELATIONS
    relation_threshold: float = 0.7

    def version(self) -> str:
        """Equal for two extractors only if they give the same relations."""
        files = RelationFolder(self.relations_model).files
        return f"relations-{_CODE_VERSION}-{model_digest(files, (self.relation_threshold,))}"
