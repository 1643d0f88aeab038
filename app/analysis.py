"""The work on one document: a pure function of the document and the settings, the same in any process."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ..documents.document import Document, DocumentKind
from ..documents.summary import Summary
from ..extractors.issuer import fiscal_year_of, issuer_of
from ..extractors.model import ExtractorSettings
from ..kg.records import Findings, Stage
from .settings import in_scope

if TYPE_CHECKING:
    from ..extractors.transactions import TransactionExtractor


@dataclass(frozen=True, slots=True)
class Analyst:
    extraction: ExtractorSettings
    method: str = "sections"
    words: int = 1000
    reports_model: Path | None = None

    @classmethod
    def of(cls, settings: dict[str, Any]) -> Self:
        return cls(ExtractorSettings(**in_scope(settings, "extraction")), **in_scope(settings, "summary"))

    def versions(self, stages: set[Stage], kind: DocumentKind) -> dict[Stage, str]:
        """Those of `stages` that apply to this kind of document, each with its model's version."""
        return {
            s: _version(self, s) for s in Stage if s in stages and (s == Stage.DEALS or kind == DocumentKind.REPORT)
        }

    def analyse(self, document: Document, stages: set[Stage]) -> Findings:
        versions = self.versions(stages, document.kind)
        if not versions:
            return Findings({})
        return Findings(
            versions,
            tuple(_extractor(self.extraction, versions[Stage.DEALS]).claims(document))
            if Stage.DEALS in versions
            else (),
            self.summary(document) if Stage.SUMMARIES in versions else None,
            issuer_of(document),
            fiscal_year_of(document),
        )

    def summary(self, document: Document) -> Summary:
        from ..extractors.proper_names import leading_names
        from ..summarizers.reports import summarize_report

        return summarize_report(document, self.method, self.words, self.reports_model, find_names=leading_names)


def _version(analyst: Analyst, stage: Stage) -> str:
    if stage == Stage.DEALS:
        return analyst.extraction.version()
    from ..summarizers.reports import version

    return version(analyst.method, analyst.words, analyst.reports_model)


@lru_cache(maxsize=2)
def _extractor(settings: ExtractorSettings, version: str) -> "TransactionExtractor":
    from ..extractors.transactions import TransactionExtractor

    return TransactionExtractor(settings)
