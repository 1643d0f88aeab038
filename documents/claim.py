"""What one passage says about a transaction."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from .money import Money
from .partial_date import PartialDate
from .span import Span


class Kind(StrEnum):
    ACQUISITION = "acquisition"
    INVESTMENT = "investment"
    LOAN = "loan"
    CONTRACT = "contract"
    PENALTY = "penalty"
    PAYMENT = "payment"


class Status(StrEnum):
    PROPOSED = "proposed"
    AGREED = "agreed"
    COMPLETED = "completed"
    CANCELLED = "cancelled"


class Role(StrEnum):
    PAYER = "payer"
    PAYEE = "payee"
    TARGET = "target"


@dataclass(frozen=True, slots=True)
class Party:
    """`name` is the fullest name that the document uses, `aliases` its others, and `span` the nearest mention."""

    role: Role
    name: str
    span: Span
    aliases: tuple[str, ...] = ()
    ticker: str | None = None


@dataclass(frozen=True, slots=True)
class Terms:
    """The particulars of a deal; None where the text is silent."""

    includes_debt: bool | None = None
    stake_percent: Decimal | None = None
    price_per_share: Decimal | None = None
    paid_in: str | None = None
    round: str | None = None


@dataclass(frozen=True, slots=True)
class Claim:
    """`anchor` is the amount's words, or the predicate's when there is no price; `evidence` is its sentence."""

    kind: Kind
    predicate: str
    parties: tuple[Party, ...]
    amount: Money | None
    date: PartialDate | None
    status: Status
    confidence: float
    anchor: Span
    evidence: Span
    # Claims of one document with the same number are about one deal; the first of them speaks for it.
    deal_number: int = 0
    # The same sum in another currency, as the text gives it in brackets.
    conversion: Money | None = None
    terms: Terms = Terms()
    # An earlier price that the document mentions beside a later one.
    superseded: bool = False
    noun_predicate: bool = False
    # False when `date` is only the day of publication.
    date_stated: bool = False

    def named(self, role: Role) -> list[Party]:
        return [party for party in self.parties if party.role == role]
