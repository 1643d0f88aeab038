"""The work on one document: a pure function of the document and the settings, the same in any process."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self

from ..documents.document import Document, DocumentKind
from ..documents.language import Language, reading_language
from ..documents.summary import Summary
from ..extractors.issuer import fiscal_year_of, issuer_of
from ..extractors.model import ExtractorSettings
from ..extractors.relations.model import RelationSettings
from ..kg.records import Findings, Stage
from ..summarizers.calls import CallSettings, summarize_calls
from .settings import in_scope

if TYPE_CHECKING:
    from ..extractors.relations.extractor import RelationExtractor
    from ..extractors.transactions import TransactionExtractor

REPORT_DEFAULTS = {"method": "sections", "words": 1000, "reports_model": None}


@dataclass(frozen=True, slots=True)
class Analyst:
    """Holds only the settings that were given, so that another machine uses the models of its own installation."""

    settings: dict[str, Any]

    @classmethod
    def of(cls, settings: dict[str, Any]) -> Self:
        return cls(dict(settings))

    @property
    def deals(self) -> ExtractorSettings:
        return ExtractorSettings(**in_scope(self.settings, "extraction"))

    @property
    def relations(self) -> RelationSettings:
        return RelationSettings(**in_scope(self.settings, "relations"))

    @property
    def calls(self) -> CallSettings:
        return CallSettings(**in_scope(self.settings, "calls"))

    @property
    def _reports(self) -> tuple[Any, ...]:
        return tuple((REPORT_DEFAULTS | in_scope(self.settings, "reports")).values())

    def versions(self, stages: set[Stage], kind: DocumentKind) -> dict[Stage, str]:
        """Those of `stages` that apply to this kind of document, each with its model's version."""
        applying = (s for s in Stage if s in stages and (s != Stage.SUMMARIES or kind != DocumentKind.NEWS))
        return {stage: self._version(stage, kind) for stage in applying}

    def analyse(self, document: Document, stages: set[Stage]) -> Findings:
        versions = self.versions(stages, document.kind)
        if not versions:
            return Findings({})
        # Publishers keep "Acme Inc" on one line with a no-break space. A plain one in its place moves no offset.
        plain = replace(document, text=document.text.replace("\xa0", " ").replace("\u202f", " "))
        language, issuer = reading_language(plain.text) or Language.ENGLISH, issuer_of(plain)
        claims, relations, summary = [], [], None
        if version := versions.get(Stage.DEALS):
            claims = _deal_extractor(self.deals, language, version).claims(plain)
        if Stage.RELATIONS in versions:
            relations = self.relation_extractor().relations(plain, language)
        if Stage.SUMMARIES in versions and language == Language.ENGLISH:
            summary = self.summary(document, issuer)
        return Findings(versions, tuple(claims), summary, issuer, fiscal_year_of(document), tuple(relations))

    def relation_extractor(self) -> "RelationExtractor":
        return _relation_extractor(self.relations, self.relations.version())

    def summary(self, document: Document, issuer: str | None) -> Summary:
        if document.kind == DocumentKind.CALL:
            return summarize_calls([(document, issuer)], self.calls)[0]
        from ..extractors.proper_names import leading_names
        from ..summarizers.reports import summarize_report

        return summarize_report(document, *self._reports, find_names=leading_names)

    def _version(self, stage: Stage, kind: DocumentKind) -> str:
        if stage != Stage.SUMMARIES:
            return (self.deals if stage == Stage.DEALS else self.relations).version()
        if kind == DocumentKind.CALL:
            return self.calls.version()
        from ..summarizers.reports import version

        return version(*self._reports)


@lru_cache(maxsize=2 * len(Language))
def _deal_extractor(settings: ExtractorSettings, language: Language, version: str) -> "TransactionExtractor":
    from ..extractors.transactions import TransactionExtractor

    return TransactionExtractor(settings, language)


@lru_cache(maxsize=2)
def _relation_extractor(settings: RelationSettings, version: str) -> "RelationExtractor":
    from ..extractors.relations.extractor import RelationExtractor

    return RelationExtractor(settings)
