"""The graph's records: what documents gave, and the entities and deals derived from that."""

import hashlib
import re
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from enum import IntEnum, StrEnum
from functools import cached_property, lru_cache
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from ..documents.claim import Claim, Kind, Role, Status, Terms
from ..documents.money import Money
from ..documents.partial_date import PartialDate
from ..documents.relation import EntityType, Relation
from ..documents.span import Span
from ..documents.summary import Summary

if TYPE_CHECKING:  # a query needs neither the lexicon nor the rules for names
    from ..ontology.lexicon import Predicate


def short_hash(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


def claim_key(document: str, anchor: Span) -> str:
    return short_hash(f"{document} {anchor.start} {anchor.end}")


def relation_key(document: str, relation: Relation) -> str:
    subject, target, phrase = relation.subject.span, relation.object.span, relation.phrase
    return f"{document}-{short_hash(f'{subject.start} {target.start} {phrase.start} {phrase.end} {relation.tie}')[:10]}"


class Stage(StrEnum):
    DEALS = "deals"
    RELATIONS = "relations"
    SUMMARIES = "summaries"


@dataclass(frozen=True, slots=True)
class Findings:
    """The work on one document. `versions` has the stages that ran, each with its model's version."""

    versions: dict[Stage, str]
    claims: tuple[Claim, ...] = ()
    summary: Summary | None = None
    issuer: str | None = None
    fiscal_year: int | None = None
    relations: tuple[Relation, ...] = ()


@dataclass(frozen=True, slots=True)
class Entity:
    """`type` is None for a party that nothing shows to be one or another. A place is an agent if it makes deals."""

    key: str
    label: str
    aliases: tuple[str, ...] = ()
    identifiers: tuple[str, ...] = ()
    same_as: tuple[str, ...] = ()
    listed: bool = False
    type: EntityType | None = None
    is_agent: bool = True


# The keys of two entities, with a `Tie` or the empty string between them.
Ends = tuple[str, str, str]


class State(IntEnum):
    """Only the first two are ties in the graph. An unconfirmed one was only ever reported as possible or denied."""

    CURRENT = 0
    ENDED = 1
    UNCONFIRMED = 2
    OPEN = 3


class Connection(NamedTuple):
    """All the relations of one tie between two entities, or with an empty `tie` all the open ones.

    The days, in ISO form, are those of the first and last supporting report, and of the first that ended the tie.
    """

    subject: str
    tie: str
    object: str
    state: int
    reports: int
    first: str | None
    last: str | None
    ended: str | None

    @property
    def ends(self) -> Ends:
        return self.subject, self.tie, self.object

    @property
    def is_tie(self) -> bool:
        return self.state <= State.ENDED


class DealParty(NamedTuple):
    role: Role
    entity: str
    label: str


@dataclass(frozen=True)
class Testimony:
    """A stored claim with all that fusion weighs it by."""

    key: str
    document: str
    published: date | None
    title: str
    document_length: int
    sentence: str
    claim: Claim
    parties: tuple[DealParty, ...]
    listed: frozenset[str] = frozenset()

    @cached_property
    def voice(self) -> str:
        """Equal for reprints, which differ only in dateline, tickers and spacing."""
        from ..extractors.names import TICKER

        body = self.sentence.rpartition(") - ")[2]
        return "".join(re.findall(r"\w+", TICKER.sub("", body))).casefold()

    @property
    def links(self) -> frozenset[str]:
        """Stories bear on each other only if they share a link: a pair of parties, or a party and a figure."""
        return _links(self.parties, self._sums)[0]

    @property
    def price_links(self) -> frozenset[str]:
        return _links(self.parties, self._sums)[1]

    @property
    def _sums(self) -> tuple[str, ...]:
        amount, conversion = self.claim.amount, self.claim.conversion
        return tuple([f"{money.currency} {money.value:.1e}" for money in (amount, conversion) if money])

    @property
    def order(self) -> tuple[date, str]:
        return self.published or date.max, self.key

    @property
    def is_fresh(self) -> bool:
        """News of the last days, as opposed to background."""
        when = self.claim.date
        return bool(when and when.day and self.published and 0 <= (self.published - when.earliest).days <= 7)

    def holding(self, *roles: Role) -> set[str]:
        return {party.entity for party in self.parties if party.role in roles}

    def wording(self) -> tuple[list[DealParty], "Predicate", list[DealParty]]:
        """Subjects, predicate and objects. "A bought a unit from B" has no target, so its object is B."""
        from ..ontology.lexicon import predicate_for

        predicate = predicate_for(self.claim.predicate, self.claim.kind)
        frame = predicate.frames[self.claim.kind]
        sides = {role: [party for party in self.parties if party.role == role] for role in Role}
        subjects = sides.pop(frame.subject)
        return subjects, predicate, sides.get(frame.object) or next(filter(None, sides.values()), [])


@lru_cache(maxsize=1 << 14)
def _links(parties: tuple[DealParty, ...], sums: tuple[str, ...]) -> tuple[frozenset[str], frozenset[str]]:
    """All of them, and those of a figure. Most claims of a large deal have the same."""
    from ..extractors.places import is_government

    # A government deals in every figure, so its figures say little.
    telling = [party for party in parties if not is_government(party.label)] or parties
    priced = frozenset(f"{party.entity} {figure}" for party in telling for figure in sums)
    pairs = combinations(sorted(parties, key=lambda party: party.entity), 2)
    return priced.union(f"{one.entity} {other.entity}" for one, other in pairs if one.role != other.role), priced


@dataclass(frozen=True, slots=True)
class Step:
    status: Status
    date: PartialDate | None
    amount: Money | None
    claim: str


@dataclass(frozen=True, slots=True)
class Dollars:
    """`rate_date` is None for an amount that was stated in dollars."""

    value: Decimal
    rate_date: date | None = None


class Standing(StrEnum):
    """Only the first two are in the graph."""

    SHOWN = "shown"
    ACCEPTED = "accepted"
    DOUBTFUL = "doubtful"
    REJECTED = "rejected"


@dataclass(frozen=True, slots=True)
class Deal:
    """`claims` are ranked, the best first; `key` is that of the earliest."""

    key: str
    kind: Kind
    predicate: str
    parties: tuple[DealParty, ...]
    amount: Money | None
    dollars: Dollars | None
    terms: Terms
    date: PartialDate | None
    status: Status
    confidence: float
    claims: tuple[str, ...]
    timeline: tuple[Step, ...]
    standing: Standing = Standing.SHOWN

    @property
    def is_shown(self) -> bool:
        return self.standing in (Standing.SHOWN, Standing.ACCEPTED)

    def named(self, role: Role) -> list[DealParty]:
        return [party for party in self.parties if party.role == role]

    @property
    def label(self) -> str:
        """Says nothing of the outcome: "Acquisition of Yahoo Inc by Microsoft Corp"."""
        parts = [self.kind.capitalize()]
        for word, role in _WORDING[self.kind]:
            if names := [party.label for party in self.named(role)]:
                parts += [word, ", ".join(names[:3]) + (" and others" if len(names) > 3 else "")]
        return " ".join(parts)


_WORDING = {
    Kind.ACQUISITION: (("of", Role.TARGET), ("by", Role.PAYER), ("from", Role.PAYEE)),
    Kind.INVESTMENT: (("in", Role.PAYEE), ("by", Role.PAYER)),
    Kind.LOAN: (("to", Role.PAYEE), ("from", Role.PAYER)),
    Kind.CONTRACT: (("for", Role.PAYEE), ("from", Role.PAYER)),
    Kind.PENALTY: (("on", Role.PAYER), ("payable to", Role.PAYEE)),
    Kind.PAYMENT: (("by", Role.PAYER), ("to", Role.PAYEE)),
}


class Action(StrEnum):
    ACCEPT = "accept"
    REJECT = "reject"
    MERGE = "merge"
    SPLIT = "split"


@dataclass(frozen=True, slots=True)
class Decision:
    """An editor's ruling, anchored to claims or to names, which outlive the deals and entities made from them.

    Accept: `claims[0]` speaks for its deal. Reject: a deal with any of `claims` is no deal.
    Merge: `names` are one entity. Split: `names` are one entity, apart from every other name.
    Where decisions disagree, the later holds.
    """

    action: Action
    made_at: datetime
    editor: str
    claims: tuple[str, ...] = ()
    names: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return short_hash(f"{self.action} {self.claims} {self.names}")
