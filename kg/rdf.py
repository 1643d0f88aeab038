"""Each record as triples. The graph is nothing else, so it can always be written anew from the catalog."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime
from decimal import Decimal

from pyoxigraph import Literal, NamedNode

from ..documents.claim import Claim
from ..documents.document import Document, DocumentKind
from ..documents.span import Span
from ..documents.summary import Summary
from ..ontology.lexicon import predicate_for
from ..ontology.terms import Terms, prefixes
from .catalog import Catalog
from .records import Deal, Decision, Entity, Testimony
from .uris import Uris

# Raised whenever a record's triples change, so that the next write makes the graph anew.
LAYOUT = 1

Statement = tuple[NamedNode, NamedNode, NamedNode | Literal]
Value = NamedNode | Literal | str | int | Decimal | datetime | None


def _borrowed(prefix: str, names: str) -> Iterator[NamedNode]:
    return (NamedNode(prefixes()[prefix] + name) for name in names.split())


(TYPE,) = _borrowed("rdf", "type")
(LABEL,) = _borrowed("rdfs", "label")
(ALT_LABEL,) = _borrowed("skos", "altLabel")
(SAME_AS,) = _borrowed("owl", "sameAs")
TITLE, IDENTIFIER, ISSUED = _borrowed("dcterms", "title identifier issued")
DERIVED_FROM, ENDED_AT = _borrowed("prov", "wasDerivedFrom endedAtTime")
DECIMAL, DATE_TIME, ANY_URI = _borrowed("xsd", "decimal dateTime anyURI")
PASSAGE, QUOTE, POSITION = _borrowed("oa", "SpecificResource TextQuoteSelector TextPositionSelector")
HAS_SOURCE, HAS_SELECTOR, EXACT, START, END = _borrowed("oa", "hasSource hasSelector exact start end")

_CLASSES = {DocumentKind.NEWS: "NewsArticle", DocumentKind.CALL: "EarningsCall", DocumentKind.REPORT: "AnnualReport"}


def _about(subject: NamedNode, *facts: tuple[NamedNode, Value]) -> list[Statement]:
    return [(subject, predicate, _term(value)) for predicate, value in facts if value is not None]


def _term(value: NamedNode | Literal | str | int | Decimal | datetime) -> NamedNode | Literal:
    if isinstance(value, NamedNode | Literal):
        return value
    if isinstance(value, Decimal):
        return Literal(format(value.normalize(), "f"), datatype=DECIMAL)  # "1E+9" is no xsd:decimal
    if isinstance(value, datetime):
        return Literal(value.isoformat(timespec="seconds").replace("+00:00", "Z"), datatype=DATE_TIME)
    return Literal(str(value) if isinstance(value, str) else value)


def _instant(day: date | None, *time: int) -> datetime | None:
    return datetime(day.year, day.month, day.day, *time) if day else None  # pyright: ignore[reportArgumentType]


def _part(whole: NamedNode, name: str) -> NamedNode:
    return NamedNode(f"{whole.value}{'-' if '#' in whole.value else '#'}{name}")


class Describer:
    def __init__(self, base: str) -> None:
        self._oee, self.uris = Terms(base), Uris(base)

    def entity(self, entity: Entity) -> list[Statement]:
        return _about(
            self.uris.entity(entity.key),
            (TYPE, self._oee.EconomicAgent),
            (LABEL, entity.label),
            *((ALT_LABEL, alias) for alias in entity.aliases),
            *((self._oee.identifier, identifier) for identifier in entity.identifiers),
            *((SAME_AS, NamedNode(uri)) for uri in entity.same_as),
        )

    def deal(self, deal: Deal) -> list[Statement]:
        if not deal.is_shown:
            return []
        oee, uri, claims = self._oee, self.uris.deal(deal.key), [self.uris.claim(key) for key in deal.claims]
        statements = self._particulars(uri, deal) + _about(
            uri,
            (TYPE, oee.Deal),
            (TYPE, oee[deal.kind.capitalize()]),
            (LABEL, deal.label),
            (oee.status, deal.status),
            (oee.amountUsd, deal.dollars and deal.dollars.value),
            (oee.usdRateDate, _instant(deal.dollars and deal.dollars.rate_date)),
            (oee.bestClaim, claims[0]),
            *((oee[party.role], self.uris.entity(party.entity)) for party in deal.parties),
            *((oee.claim, claim) for claim in claims),
        )
        statements += [(claim, oee.rank, Literal(rank)) for rank, claim in enumerate(claims, 1)]
        for position, step in enumerate(deal.timeline, 1):
            node = _part(uri, f"step-{position}")
            statements.append((uri, oee.step, node))
            statements += _about(
                node,
                (TYPE, oee.Step),
                (oee.position, position),
                (oee.stepStatus, step.status),
                (oee.stepDate, step.date and str(step.date)),
                (oee.stepAmount, step.amount and step.amount.value),
                (oee.stepCurrency, step.amount and step.amount.currency),
                (DERIVED_FROM, self.uris.claim(step.claim)),
            )
        return statements

    def decision(self, decision: Decision, stored_claims: Iterable[str]) -> list[Statement]:
        oee = self._oee
        return _about(
            self.uris.decision(decision.key),
            (TYPE, oee.Decision),
            (oee.action, decision.action),
            (oee.editor, decision.editor),
            (ENDED_AT, decision.made_at),
            *((oee.concerns, self.uris.claim(key)) for key in stored_claims),
            *((oee.concernsName, name) for name in decision.names),
        )

    def document(self, catalog: Catalog, key: str) -> list[Statement]:
        """The document with its claims and summary; nothing if it is no longer stored."""
        document = catalog.document(key)
        if document is None:
            return []
        oee, uri = self._oee, self.uris.document(key)
        issuer, year, version = catalog.execute(
            "SELECT issuer, fiscal_year, deals_version FROM documents WHERE key = ?", (key,)
        ).fetchone()
        company = self.uris.entity(catalog.entity_named(issuer).key) if issuer else None
        statements = _about(
            uri,
            (TYPE, oee.Document),
            (TYPE, oee[_CLASSES[document.kind]]),
            (TITLE, document.title),
            (IDENTIFIER, document.id),
            (ISSUED, _instant(document.published)),
            (oee.sourceUrl, Literal(document.url, datatype=ANY_URI) if document.url else None),
            (oee.about, company),
            (oee.fiscalYear, year),
        )
        for testimony in catalog.testimonies(key):
            statements += self._claim(testimony, document, uri, version)
        if summary := catalog.summary(key):
            statements += self._summary(summary, document, uri, company)
        return statements

    def _claim(self, testimony: Testimony, document: Document, source: NamedNode, version: str) -> list[Statement]:
        oee, claim, uri = self._oee, testimony.claim, self.uris.claim(testimony.key)
        subjects, _, objects = testimony.wording()
        statements = self._particulars(uri, claim) + self._evidence(uri, "evidence", claim.evidence, document, source)
        links = [(oee[f"claimed{party.role.capitalize()}"], party) for party in testimony.parties]
        links += [(oee.subject, party) for party in subjects] + [(oee.object, party) for party in objects]
        statements += [(uri, link, self.uris.entity(party.entity)) for link, party in links]
        return statements + _about(
            uri,
            (TYPE, oee.Claim),
            (oee.claimedKind, claim.kind),
            (oee.claimedStatus, claim.status),
            (oee.superseded, claim.superseded or None),
            (oee.extractorVersion, version),
            (DERIVED_FROM, source),
        )

    def _particulars(self, uri: NamedNode, record: Claim | Deal) -> list[Statement]:
        oee, amount, terms, when = self._oee, record.amount, record.terms, record.date
        statements = _about(
            uri,
            (oee.predicate, oee[predicate_for(record.predicate, record.kind).term]),
            (oee.confidence, Decimal(str(record.confidence))),
            (oee.includesDebt, terms.includes_debt),
            (oee.stakePercent, terms.stake_percent),
            (oee.pricePerShare, terms.price_per_share),
            (oee.paidIn, terms.paid_in),
            (oee.round, terms.round),
        )
        if amount:
            statements += _about(
                uri,
                (oee.amount, amount.value),
                (oee.amountMax, amount.maximum),
                (oee.currency, amount.currency),
                (oee.qualifier, amount.qualifier),
            )
        if when:
            statements += _about(
                uri,
                (oee.date, str(when)),
                (oee.datePrecision, when.precision),
                (oee.earliest, _instant(when.earliest)),
                (oee.latest, _instant(when.latest, 23, 59, 59)),
                (oee.year, when.year),
            )
        return statements

    def _summary(
        self, summary: Summary, document: Document, source: NamedNode, company: NamedNode | None
    ) -> list[Statement]:
        oee, uri = self._oee, _part(source, "summary")
        statements = _about(
            uri,
            (TYPE, oee.Document),
            (TYPE, oee.Summary),
            (TITLE, document.title and f"Summary of {document.title}"),
            (oee.summarizes, source),
            (oee.method, summary.method),
            (oee.about, company),
        )
        for position, line in enumerate(summary.lines, 1):
            node = _part(source, f"line-{position}")
            statements.append((uri, oee.line, node))
            statements += _about(
                node,
                (TYPE, oee.SummaryLine),
                (oee.position, position),
                (oee.text, line.text),
                (oee.heading, line.heading),
            )
            for number, span in enumerate(line.evidence, 1):
                statements += self._evidence(node, f"evidence-{number}", span, document, source)
        return statements

    def _evidence(
        self, fact: NamedNode, name: str, span: Span, document: Document, source: NamedNode
    ) -> list[Statement]:
        passage = _part(fact, name)
        quote, position = _part(passage, "quote"), _part(passage, "position")
        return [
            (fact, self._oee.evidence, passage),
            *_about(
                passage,
                (TYPE, PASSAGE),
                (HAS_SOURCE, source),
                (HAS_SELECTOR, quote),
                (HAS_SELECTOR, position),
                (self._oee.page, document.page_at(span.start)),
            ),
            *_about(quote, (TYPE, QUOTE), (EXACT, span.of(document.text))),
            *_about(position, (TYPE, POSITION), (START, span.start), (END, span.end)),
        ]
