"""Stores made from hand-written claims, for tests that must not depend on what the model extracts."""

from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from dealgraph.documents.claim import Claim, Kind, Party, Role, Status, Terms
from dealgraph.documents.cleaning import make_document
from dealgraph.documents.language import Language
from dealgraph.documents.partial_date import PartialDate
from dealgraph.documents.relation import EntityType, Named, Relation, Stance, Tie
from dealgraph.documents.span import Span
from dealgraph.extractors.amounts import find_amounts
from dealgraph.kg.listing import DealFilter, find_deals
from dealgraph.kg.records import Findings, Stage
from dealgraph.kg.store import Store
from dealgraph.ontology.lexicon import general_predicate


@dataclass
class Said:
    """One document with one claim. Its price is the sentence's first amount.

    A party is "Name", "Name=Alias" or "Name=Alias@TICKER"; several in one role are joined by "; ".
    `when` is the deal's date: "published", None, or such as "2008-03".
    """

    published: str | None
    sentence: str
    payer: str = ""
    target: str = ""
    payee: str = ""
    status: str = "agreed"
    kind: str = "acquisition"
    when: str | None = "published"
    confidence: float = 0.95
    terms: Terms = field(default_factory=Terms)
    title: str | None = None
    id: str | None = None
    url: str | None = None
    language: Language = Language.ENGLISH

    def document(self):
        published = date.fromisoformat(self.published) if self.published else None
        title = self.title or f"News of {self.published}"
        return make_document(self.sentence, id=self.id or title, title=title, published=published, url=self.url)

    def findings(self):
        text = self.document().text
        evidence = Span(text.index("\n\n") + 2, len(text))
        amount = next((amount for amount in find_amounts(text, self.language) if evidence.holds(amount.span)), None)
        when = self.published if self.when == "published" else self.when
        sides = {Role.PAYER: self.payer, Role.PAYEE: self.payee, Role.TARGET: self.target}
        claim = Claim(
            kind=Kind(self.kind),
            predicate=general_predicate(Kind(self.kind)).name,
            parties=tuple(
                _party(role, written, text, evidence)
                for role, side in sides.items()
                for written in side.split("; ")
                if written
            ),
            amount=amount and amount.money,
            date=PartialDate.parse(when) if when else None,
            status=Status(self.status),
            confidence=self.confidence,
            anchor=amount.span if amount else evidence,
            evidence=evidence,
            conversion=amount and amount.conversion,
            terms=self.terms,
            date_stated=self.when not in ("published", None),
        )
        return Findings({Stage.DEALS: "by-hand"}, (claim,))


@dataclass
class Told:
    """One document with one relation, whose sentence is its subject, phrase and object.

    An end is written as a party is, after "person:" or "place:" unless it is an organisation.
    """

    published: str | None
    subject: str
    phrase: str
    object: str
    tie: str | None = None
    stance: str = "affirmed"
    title: str | None = None
    id: str | None = None
    url: str | None = None

    def document(self):
        sentence = f"{_end(self.subject, 0).name} {self.phrase} {_end(self.object, 0).name}."
        return Said(self.published, sentence, title=self.title, id=self.id, url=self.url).document()

    def findings(self):
        text = self.document().text
        subject = _end(self.subject, start := text.index("\n\n") + 2)
        phrase = Span(subject.span.end + 1, subject.span.end + 1 + len(self.phrase))
        tie, evidence = self.tie and Tie(self.tie), Span(start, len(text))
        relation = Relation(subject, _end(self.object, phrase.end + 1), phrase, tie, Stance(self.stance), 0.9, evidence)
        return Findings({Stage.RELATIONS: "by-hand"}, relations=(relation,))


def _end(written, start):
    kind, _, written = written.rpartition(":")
    party = _party(Role.PAYER, written, "", Span(0, 0))
    span = Span(start, start + len(party.name))
    return Named(EntityType(kind or "organisation"), party.name, span, party.aliases, party.ticker)


def _party(role, written, text, evidence):
    names, _, ticker = written.partition("@")
    name, *aliases = names.split("=")
    start = text.find(name, evidence.start)
    return Party(role, name, Span(start, start + len(name)) if start >= 0 else evidence, tuple(aliases), ticker or None)


def put(path: Path, *reports: Said | Told, base: str | None = None, **settings) -> Store:
    """Adds the reports to the store at `path`, making it if need be."""
    store = Store(path)
    with store.write(create=True, base=base) as writer:
        writer.configure(settings)
        for said in reports:
            writer.shelf.put(said.document(), said.findings())
    return store


def deals(store: Store, **filters):
    with store.read() as snapshot:
        return list(find_deals(snapshot.catalog, DealFilter(**filters)))


def quads(store: Store) -> set[str]:
    with store.read() as snapshot:
        return {str(quad) for quad in snapshot.graph}
