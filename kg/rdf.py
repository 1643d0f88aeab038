"""Each record as triples. The graph is nothing else, so it can always be written anew from the catalog."""

from collections.abc import Iterable
from functools import lru_cache
from types import SimpleNamespace

from pyoxigraph import NamedNode

from ..documents.claim import Claim
from ..documents.document import Document, DocumentKind
from ..documents.figure import Figure, FiscalPeriod
from ..documents.relation import Stance, Tie
from ..documents.span import Span
from ..documents.summary import Summary
from ..ontology.lexicon import predicate_for
from ..ontology.terms import Terms, declared_names
from .catalog import Catalog
from .connections import connection_of, ends_of
from .records import Connection, Deal, Decision, Ends, Entity, State, Testimony, relation_key
from .statements import (
    ALT_LABEL,
    ANY_URI,
    DERIVED_FROM,
    ENDED_AT,
    IDENTIFIER,
    ISSUED,
    LABEL,
    SAME_AS,
    TITLE,
    TYPE,
    Statement,
    about,
    boolean,
    day,
    decimal,
    instant,
    integer,
    part,
    passage,
    string,
)  # fmt: skip
from .uris import Uris, tie_key

# Raised whenever a record's triples change, so that the next write makes the graph anew.
LAYOUT = 2

_CLASSES = {DocumentKind.NEWS: "NewsArticle", DocumentKind.CALL: "EarningsCall", DocumentKind.REPORT: "AnnualReport"}
_MIRRORS = {Tie.OWNS: Tie.SUBSIDIARY_OF} | {tie: tie for tie in Tie if tie.is_symmetric}


class Describer:
    def __init__(self, base: str) -> None:
        terms, self.uris = Terms(base), Uris(base)
        self._term = {name: str(terms[name]) for name in declared_names()}
        self._oee = SimpleNamespace(**self._term)
        self._entity = lru_cache(maxsize=1 << 16)(lambda key: str(self.uris.entity(key)))

    def entity(self, entity: Entity) -> list[Statement]:
        return about(
            self._entity(entity.key),
            (TYPE, self._oee.EconomicAgent if entity.is_agent else None),
            (TYPE, entity.type and self._term[entity.type.capitalize()]),
            (LABEL, string(entity.label)),
            *((ALT_LABEL, string(alias)) for alias in entity.aliases),
            *((self._oee.identifier, string(identifier)) for identifier in entity.identifiers),
            *((SAME_AS, str(NamedNode(uri))) for uri in entity.same_as),
        )

    def deal(self, deal: Deal) -> list[Statement]:
        if not deal.is_shown:
            return []
        oee, uri, claims = self._oee, str(self.uris.deal(deal.key)), [str(self.uris.claim(key)) for key in deal.claims]
        statements = self._particulars(uri, deal) + about(
            uri,
            (TYPE, oee.Deal),
            (TYPE, self._term[deal.kind.capitalize()]),
            (LABEL, string(deal.label)),
            (oee.status, f'"{deal.status}"'),
            (oee.amountUsd, decimal(deal.dollars and deal.dollars.value)),
            (oee.usdRateDate, day(deal.dollars and deal.dollars.rate_date)),
            (oee.bestClaim, claims[0]),
            *((self._term[party.role], self._entity(party.entity)) for party in deal.parties),
            *((oee.claim, claim) for claim in claims),
        )
        statements += [f"{claim} {oee.rank} {integer(rank)}" for rank, claim in enumerate(claims, 1)]
        for position, step in enumerate(deal.timeline, 1):
            node = part(uri, f"step-{position}")
            statements.append(f"{uri} {oee.step} {node}")
            statements += about(
                node,
                (TYPE, oee.Step),
                (oee.position, integer(position)),
                (oee.stepStatus, f'"{step.status}"'),
                (oee.stepDate, step.date and f'"{step.date}"'),
                (oee.stepAmount, decimal(step.amount and step.amount.value)),
                (oee.stepCurrency, string(step.amount and step.amount.currency)),
                (DERIVED_FROM, str(self.uris.claim(step.claim))),
            )
        return statements

    def tie(self, tie: Connection) -> list[Statement]:
        """The node, and while it is current the plain statement and its mirror."""
        if not tie.is_tie:
            return []
        oee, subject, target = self._oee, self._entity(tie.subject), self._entity(tie.object)
        statements = about(
            self._tie(tie.ends),
            (TYPE, oee.Tie),
            (oee.subject, subject),
            (oee.object, target),
            (oee.relationType, self._term[tie.tie]),
            (oee.current, boolean(tie.state == State.CURRENT)),
            (oee.firstReported, day(tie.first)),
            (oee.lastReported, day(tie.last)),
            (oee.endReported, day(tie.ended)),
        )
        if tie.state == State.CURRENT:
            statements.append(f"{subject} {self._term[tie.tie]} {target}")
            if mirror := _MIRRORS.get(Tie(tie.tie)):
                statements.append(f"{target} {self._term[mirror]} {subject}")
        return statements

    def _tie(self, ends: Ends) -> str:
        return str(self.uris.tie(tie_key(ends)))

    def decision(self, decision: Decision, stored_claims: Iterable[str]) -> list[Statement]:
        oee = self._oee
        return about(
            str(self.uris.decision(decision.key)),
            (TYPE, oee.Decision),
            (oee.action, f'"{decision.action}"'),
            (oee.editor, string(decision.editor)),
            (ENDED_AT, instant(decision.made_at)),
            *((oee.concerns, str(self.uris.claim(key))) for key in stored_claims),
            *((oee.concernsName, string(name)) for name in decision.names),
        )

    def document(self, catalog: Catalog, key: str) -> list[Statement]:
        """The document with its claims, relations and summary; nothing if it is no longer stored."""
        document = catalog.document(key)
        if document is None:
            return []
        oee, uri, summary = self._oee, str(self.uris.document(key)), catalog.summary(key)
        issuer, year, version, summariser = catalog.execute(
            "SELECT issuer, fiscal_year, deals_version, summaries_version FROM documents WHERE key = ?", (key,)
        ).fetchone()
        company = self._entity(catalog.party(issuer).key) if issuer else None
        period = summary and summary.period
        statements = self._period(uri, period, year) + about(
            uri,
            (TYPE, oee.Document),
            (TYPE, self._term[_CLASSES[document.kind]]),
            (TITLE, string(document.title)),
            (IDENTIFIER, string(document.id)),
            (ISSUED, day(document.published)),
            (oee.sourceUrl, document.url and f"{string(document.url)}^^{ANY_URI}"),
            (oee.about, company),
        )
        for testimony in catalog.testimonies(key):
            statements += self._claim(testimony, document, uri, version)
        if summary:
            statements += self._summary(summary, document, uri, company, summariser)
        return statements + self._relations(catalog, key, document, uri)

    def _claim(self, testimony: Testimony, document: Document, source: str, version: str) -> list[Statement]:
        oee, claim, uri = self._oee, testimony.claim, str(self.uris.claim(testimony.key))
        subjects, _, objects = testimony.wording()
        evidence = part(uri, "evidence")
        statements = self._particulars(uri, claim) + passage(evidence, claim.evidence, document, source, oee.page)
        links = [(self._term[f"claimed{party.role.capitalize()}"], party) for party in testimony.parties]
        links += [(oee.subject, party) for party in subjects] + [(oee.object, party) for party in objects]
        statements += [f"{uri} {link} {self._entity(party.entity)}" for link, party in links]
        return statements + about(
            uri,
            (TYPE, oee.Claim),
            (oee.evidence, evidence),
            (oee.claimedKind, f'"{claim.kind}"'),
            (oee.claimedStatus, f'"{claim.status}"'),
            (oee.superseded, boolean(claim.superseded or None)),
            (oee.extractorVersion, string(version)),
            (DERIVED_FROM, source),
        )

    def _relations(self, catalog: Catalog, key: str, document: Document, source: str) -> list[Statement]:
        """The relations of one sentence share its passage."""
        oee, statements, passages = self._oee, list[Statement](), dict[Span, str]()
        for relation in catalog.relations(key):
            uri, tie = str(self.uris.relation(relation_key(key, relation))), relation.tie
            subject, target = ends_of(catalog, relation, key)
            if relation.evidence not in passages:
                node = passages[relation.evidence] = part(uri, "evidence")
                statements += passage(node, relation.evidence, document, source, oee.page)
            statements += (
                f"{uri} {TYPE} {oee.Relation}",
                f"{uri} {oee.subject} {self._entity(subject)}",
                f"{uri} {oee.object} {self._entity(target)}",
                f"{uri} {oee.phrase} {string(relation.phrase.of(document.text))}",
                f'{uri} {oee.stance} "{relation.stance}"',
                f"{uri} {oee.confidence} {decimal(relation.confidence)}",
                f"{uri} {oee.evidence} {passages[relation.evidence]}",
            )
            if tie:
                statements.append(f"{uri} {oee.relationType} {self._term[tie]}")
                if subject != target and relation.stance in (Stance.AFFIRMED, Stance.FORMER):
                    statements.append(f"{uri} {oee.supports} {self._tie(connection_of(subject, tie, target))}")
        return statements

    def _particulars(self, uri: str, record: Claim | Deal) -> list[Statement]:
        oee, amount, terms, when = self._oee, record.amount, record.terms, record.date
        statements = about(
            uri,
            (oee.predicate, self._term[predicate_for(record.predicate, record.kind).term]),
            (oee.confidence, decimal(record.confidence)),
            (oee.includesDebt, boolean(terms.includes_debt)),
            (oee.stakePercent, decimal(terms.stake_percent)),
            (oee.pricePerShare, decimal(terms.price_per_share)),
            (oee.paidIn, string(terms.paid_in)),
            (oee.round, string(terms.round)),
        )
        if amount:
            statements += about(
                uri,
                (oee.amount, decimal(amount.value)),
                (oee.amountMax, decimal(amount.maximum)),
                (oee.currency, string(amount.currency)),
                (oee.qualifier, amount.qualifier and f'"{amount.qualifier}"'),
            )
        if when:
            statements += (
                f'{uri} {oee.date} "{when}"',
                f'{uri} {oee.datePrecision} "{when.precision}"',
                f"{uri} {oee.earliest} {day(when.earliest)}",
                f"{uri} {oee.latest} {day(when.latest, '23:59:59')}",
                f"{uri} {oee.year} {integer(when.year)}",
            )
        return statements

    def _summary(
        self, summary: Summary, document: Document, source: str, company: str | None, version: str
    ) -> list[Statement]:
        oee, uri = self._oee, part(source, "summary")
        statements = about(
            uri,
            (TYPE, oee.Document),
            (TYPE, oee.Summary),
            (TITLE, string(document.title and f"Summary of {document.title}")),
            (oee.summarizes, source),
            (oee.method, string(summary.method)),
            (oee.extractorVersion, string(version)),
            (oee.about, company),
        )
        for position, line in enumerate(summary.lines, 1):
            node = part(source, f"line-{position}")
            statements.append(f"{uri} {oee.line} {node}")
            statements += about(
                node,
                (TYPE, oee.SummaryLine),
                (oee.position, integer(position)),
                (oee.text, string(line.text)),
                (oee.heading, string(line.heading)),
            )
            for number, span in enumerate(line.evidence, 1):
                evidence = part(node, f"evidence-{number}")
                statements += [
                    f"{node} {oee.evidence} {evidence}",
                    *passage(evidence, span, document, source, oee.page),
                ]
            for number, figure in enumerate(line.figures, 1):
                stated = part(node, f"figure-{number}")
                statements += [f"{node} {oee.figure} {stated}", *self._figure(stated, figure)]
        return statements

    def _figure(self, uri: str, figure: Figure) -> list[Statement]:
        oee = self._oee
        return self._period(uri, figure.period) + about(
            uri,
            (TYPE, oee.Figure),
            (oee.metric, string(figure.metric)),
            (oee.value, decimal(figure.value)),
            (oee.valueMax, decimal(figure.value_max)),
            (oee.unit, string(figure.unit)),
            (oee.basis, f'"{figure.basis}"'),
            (oee.adjusted, boolean(figure.adjusted)),
        )

    def _period(self, uri: str, period: FiscalPeriod | None, year: int | None = None) -> list[Statement]:
        oee = self._oee
        return about(
            uri,
            (oee.fiscalPeriod, period and f'"{period}"'),
            (oee.fiscalYear, integer((period and period.year) or year)),
            (oee.fiscalQuarter, integer(period and period.quarter)),
            (oee.fiscalHalf, integer(period and period.half)),
        )
