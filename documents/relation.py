"""What one sentence says about how two named things stand to each other."""

from dataclasses import dataclass
from enum import StrEnum

from .span import Span


class EntityType(StrEnum):
    ORGANISATION = "organisation"
    PERSON = "person"
    PLACE = "place"


class Tie(StrEnum):
    """The relations that have a property in the ontology. Each reads from subject to object."""

    OWNS = "owns"
    SUBSIDIARY_OF = "subsidiaryOf"
    SHAREHOLDER_OF = "shareholderOf"
    PARTNER_OF = "partnerOf"
    COMPETES_WITH = "competesWith"
    SUPPLIES = "supplies"
    EXECUTIVE_OF = "executiveOf"
    WORKS_FOR = "worksFor"
    FOUNDER_OF = "founderOf"
    LOCATED_IN = "locatedIn"
    OPERATES_IN = "operatesIn"

    @property
    def is_symmetric(self) -> bool:
        return self in (Tie.PARTNER_OF, Tie.COMPETES_WITH)


class Stance(StrEnum):
    """Only an affirmed relation is a fact at the time of writing."""

    AFFIRMED = "affirmed"
    FORMER = "former"
    POSSIBLE = "possible"
    DENIED = "denied"


@dataclass(frozen=True, slots=True)
class Named:
    """`name` is the fullest name that the document uses, `aliases` its others, and `span` this mention."""

    type: EntityType
    name: str
    span: Span
    aliases: tuple[str, ...] = ()
    ticker: str | None = None


@dataclass(frozen=True, slots=True)
class Relation:
    """`phrase` is the words that state the relation and `evidence` their sentence. An open relation has no `tie`."""

    subject: Named
    object: Named
    phrase: Span
    tie: Tie | None
    stance: Stance
    confidence: float
    evidence: Span
