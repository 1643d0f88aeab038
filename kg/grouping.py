"""Which stories, from any documents, tell of one deal: by kind, parties in their roles, amount and time."""

import re
from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from decimal import Decimal
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from ..documents.claim import Kind, Role, Status
from ..documents.partial_date import PartialDate
from ..extractors.names import parse_name
from ..extractors.places import is_government
from .rates import in_dollars
from .records import DealParty, Testimony

# Two figures this close are one price, rounded or at another day's exchange rate.
SAME_PRICE = 0.9
_PART = re.compile(r"(?i)\bstakes?\b|\bpercent (?:of|interest|holding)\b|\bfatia\b|\bparticipação\b|\d% d[aeo]s?\b")
_REST = re.compile(
    r"(?i)\b(?:remaining|restantes?|remanescentes?|rest of|(?:does|did) not (?:already )?own|n't (?:already )?own)\b"
)


def figures(testimony: Testimony) -> dict[str | None, float]:
    """A claim's amount in each currency that it can be compared in."""
    claim = testimony.claim
    found = {money.currency: float(money.value) for money in (claim.conversion, claim.amount) if money}
    if found and "USD" not in found:
        when = PartialDate.of(testimony.published) if testimony.published else claim.date
        if dollars := in_dollars(claim.amount, when):
            found["USD"] = float(dollars.value)
    return found


def closeness(one: dict[str | None, float], other: dict[str | None, float]) -> float | None:
    """The smaller over the larger, in the currency where they are nearest; None if they do not compare."""
    best = None
    for currency, value in one.items():
        if theirs := other.get(currency):
            ratio = value / theirs if value < theirs else theirs / value
            best = ratio if best is None or ratio > best else best
    return best


class Sides(NamedTuple):
    """The keys of entities. `others` are the payees and the targets."""

    payers: frozenset[str]
    others: frozenset[str]
    targets: frozenset[str]


_SIDES = (Role.PAYER,), (Role.PAYEE, Role.TARGET), (Role.TARGET,)


@lru_cache(maxsize=1 << 14)
def _sides(parties: tuple[DealParty, ...]) -> Sides:
    return Sides(*(frozenset(party.entity for party in parties if party.role in roles) for roles in _SIDES))


class Story:
    """One document's claims about one deal."""

    __slots__ = ("claims", "lead", "links", "period", "prices", "sides", "strength")

    def __init__(self, claims: list[Testimony]) -> None:
        lead = self.lead = claims[0]
        self.claims = claims
        self.prices = [price for price in map(figures, claims) if price]
        when = lead.claim.date
        self.period = _period(when) if when else None
        self.links = lead.links if len(claims) == 1 else frozenset[str]().union(*(claim.links for claim in claims))
        self.sides = _sides(lead.parties)
        # Full, priced, fresh stories go first, and the others join them.
        sides = bool(self.sides.payers) + bool(self.sides.others)
        self.strength = -sides, lead.claim.confidence < 0.6, not self.prices, not lead.is_fresh, lead.order

    @property
    def is_part(self) -> bool:
        """It buys a stake, as opposed to the whole or the rest."""
        return _is_part(self.lead.claim.terms.stake_percent, self.lead.sentence)


@lru_cache(maxsize=1 << 15)
def _is_part(stake: Decimal | float | None, sentence: str) -> bool:
    return (stake < 50 if stake else bool(_PART.search(sentence))) and not _REST.search(sentence)


@lru_cache(maxsize=1 << 14)
def _period(when: PartialDate) -> tuple[int, int]:
    return when.earliest.toordinal(), when.latest.toordinal()


class Group:
    """Its counts are brought up to date by `tally`, as many of the stored groups are never looked at."""

    def __init__(self) -> None:
        self.stories: list[Story] = []
        self.kinds: defaultdict[Kind, int] = defaultdict(int)
        self._roles = {role: defaultdict[str, int](int) for role in Role}
        # By currency, in order.
        self.figures: defaultdict[str | None, list[float]] = defaultdict(list)
        # The first and the last days of its stories' periods, each in order.
        self._starts: list[int] = []
        self._ends: list[int] = []
        self.rounds: set[str] = set()
        self.is_open = False
        self._tallied = self._parts = self._parted = 0
        # As last worked out, and the number of stories up to which they cannot change.
        self._sides, self._steady = _sides(()), 0

    def tally(self) -> None:
        for story in self.stories[self._tallied :]:
            claim = story.lead.claim
            self.kinds[claim.kind] += 1
            for party in story.lead.parties:
                self._roles[party.role][party.entity] += 1
            for price in story.prices:
                for currency, value in price.items():
                    if value:
                        insort(self.figures[currency], value)
            if story.period:
                insort(self._starts, story.period[0])
                insort(self._ends, story.period[1])
            if claim.terms.round:
                self.rounds.add(claim.terms.round)
            self.is_open |= claim.status == Status.PROPOSED
        self._tallied = len(self.stories)

    @property
    def is_part(self) -> bool:
        """Most of its stories buy a stake."""
        self._parts += sum(story.is_part for story in self.stories[self._parted :])
        self._parted = len(self.stories)
        return 2 * self._parts > len(self.stories)

    @property
    def sides(self) -> Sides:
        """Leaves out a party that only a stray report names: under a quarter as often as the commonest on its side."""
        if self._tallied > self._steady:
            sides, steady = [], self._tallied
            for roles in _SIDES:
                counts = [pair for role in roles for pair in self._roles[role].items()]
                most = max([count for _, count in counts], default=0)
                margins = [(entity, 4 * count - most) for entity, count in counts]
                sides.append(frozenset(entity for entity, margin in margins if margin >= 0))
                # One more story moves a margin by at most 1 down or 4 up. A party yet to be named has a count of 0.
                steady = min([steady, max(most - 1, 0) // 4, *(m if m >= 0 else (-m - 1) // 4 for _, m in margins)])
            self._sides, self._steady = Sides(*sides), self._tallied + steady
        return self._sides

    def nearest(self, story: Story) -> float | None:
        """The closeness of the story's and the group's nearest prices."""
        best = None
        for price in story.prices:
            for currency, value in price.items():
                if known := self.figures.get(currency):
                    at = bisect_left(known, value)
                    ratio = max(known[at - 1] / value if at else 0, value / known[at] if at < len(known) else 0)
                    best = ratio if best is None or ratio > best else best
        return best

    def days_from(self, period: tuple[int, int] | None) -> int | None:
        """The gap to the nearest of its stories' periods."""
        if period is None or not self._starts:
            return None
        start, end = period
        ended, begun = bisect_left(self._ends, start), bisect_right(self._starts, end)
        if begun > ended:
            return 0
        gaps = [start - self._ends[ended - 1]] if ended else []
        return min(gaps + [first - end for first in self._starts[begun : begun + 1]])


def fit(story: Story, known: Group) -> float:
    """Above 0 if the story may tell of the group's deal, and higher the nearer their prices are.

    Two busy parties have hundreds of deals, so prices and dates, which are cheap to compare, go before the parties.
    """
    known.tally()
    lead, claim, near = story.lead, story.lead.claim, known.nearest(story)
    if known.rounds and claim.terms.round and claim.terms.round not in known.rounds:
        return 0
    same_kind = 3 * known.kinds.get(claim.kind, 0) >= len(known.stories)
    if near is None or near < SAME_PRICE:
        is_same = (
            same_kind and _is_repriced(story, known, near) and _agreement(claim.kind, story.sides, known.sides) == 2
        )
        return 0.1 + (near or 0.5) if is_same else 0
    days = known.days_from(story.period) or 0
    is_repeat = days > (730 if claim.kind == Kind.ACQUISITION else 300) and lead.is_fresh
    if is_repeat or (agreement := _agreement(claim.kind, story.sides, known.sides)) is None:
        return 0
    # A buyer's name and a figure are little to go on, so the figure must be the very same.
    is_enough = agreement == 2 or (near > 0.98 and (same_kind or near == 1) and days <= 370)
    return 1 + near + agreement if is_enough else 0


@lru_cache(maxsize=1 << 14)
def _agreement(kind: Kind, told: Sides, known: Sides) -> int | None:
    """On how many of the two sides the parties agree; None where they name different ones."""
    (payers, others, targets), (their_payers, their_others, their_targets) = told, known
    if kind == Kind.ACQUISITION and payers & their_others and others & their_payers:
        return 1  # a merger told the other way round
    if targets and their_targets and not (targets & their_others or their_targets & others):
        is_renamed = others & their_others or _may_be_one(targets, their_targets)  # one unit under two names
        return 1 if payers & their_payers and is_renamed else None
    sides = ((payers, their_payers), (others, their_others))
    if any(mine and theirs and not mine & theirs and not _may_be_one(mine, theirs) for mine, theirs in sides):
        return None
    return sum(bool(mine & theirs) for mine, theirs in sides)


def _may_be_one(mine: frozenset[str], theirs: frozenset[str]) -> bool:
    """Entities too unlike to merge, yet one party where all else agrees: "Treasury" and "U.S.", or two Motorolas."""
    names = [[parse_name(key.replace("-", " ")).words for key in side] for side in (mine, theirs)]
    is_state = all(is_government(key.replace("-", " ")) for key in mine | theirs)
    return is_state or any(_are_kin(one, other) or _are_kin(other, one) for one, other in product(*names))


def _are_kin(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    return set(short) <= set(full) or short == ("".join(word[0] for word in full),)


def _is_repriced(story: Story, known: Group, near: float | None) -> bool:
    """Whether the same parties' deal at another price, or at none, is still the same deal."""
    claim = story.lead.claim
    if claim.kind != Kind.ACQUISITION:
        is_settling = known.is_open or claim.status == Status.PROPOSED
        days = known.days_from(story.period) if is_settling and (near or 1) >= 0.5 else None
        return days is not None and days <= 120
    if ((days := known.days_from(story.period)) or 0) > 500:
        return False
    if not story.sides.targets & known.sides.targets:
        return near is None or near >= 0.7  # one seller may part with several units
    # A stake and a takeover are two deals; any other stray figure, such as a break fee, is a rival claim.
    if story.is_part != known.is_part:
        return near is None or near >= 0.7
    return not story.is_part or near is None or near >= 0.7 or (days is not None and days <= 45)
