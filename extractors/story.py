"""Joins a document's readings into stories: all that it says about one deal."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import permutations

import numpy as np

from ..documents.claim import Kind, Role, Status
from ..documents.money import Money
from ..documents.partial_date import PartialDate
from ..documents.span import Span
from .cast import Cast, Member
from .encoder import Scores
from .names import ends_with, starts_with
from .reading import Reading

_KINDS, _STATUSES, _ROLES = tuple(Kind), tuple(Status), tuple(Role)
_HOLDS_ROLE = 0.6
# A round usually has several backers, and the encoder is less sure of those that only take part.
_BACKS_ROUND = 0.45
_ENOUGH_READINGS = 30
_PLAIN = 0.95
# A side with nobody sure on it takes its best candidate, and pays for that in confidence.
_FILLS_ROLE = 0.25
# The encoder is slow to date a deal that is told in passing, but when it leans to a date, that is seldom wrong.
_UNDATED = 0.75


@dataclass(slots=True)
class Story:
    """`readings[0]` leads: it gives the amount and the evidence."""

    readings: list[Reading]
    cast: Cast
    parties: dict[Member, tuple[Role, float]] = field(init=False)

    def __post_init__(self) -> None:
        self.parties = self._weigh_parties()

    def add(self, reading: Reading) -> None:
        self.readings.append(reading)
        if len(self.readings) <= _ENOUGH_READINGS:
            self.parties = self._weigh_parties()

    @property
    def current(self) -> list[Reading]:
        return [reading for reading in self.readings if reading.superseded < 0.5] or self.readings[:1]

    @property
    def kinds(self) -> Scores:
        total = np.sum([reading.kinds for reading in self.readings], axis=0)
        return total / total.sum()

    @property
    def kind(self) -> Kind:
        return _KINDS[int(self.kinds.argmax())]

    @property
    def status(self) -> Status:
        return _STATUSES[int(np.sum([r.statuses * _weight(r) for r in self.current], axis=0).argmax())]

    @property
    def date(self) -> tuple[PartialDate | None, float]:
        """With the probability that its year is right."""
        chances: dict[PartialDate | None, float] = {}
        for reading in self.current:
            for date, chance in reading.dates.items():
                # One passage that dates the deal outweighs others that are silent.
                discount = 0.5 if date is None and len(self.current) > 1 else 1
                chances[date] = chances.get(date, 0) + chance * _weight(reading) * discount
        is_undated = chances[None] >= _UNDATED * sum(chances.values())
        best = None if is_undated else max(filter(None, chances), key=lambda date: chances[date])
        agreeing = sum(chance for date, chance in chances.items() if date is None or (best and date.year == best.year))
        return best, agreeing / sum(chances.values())

    def holding(self, *roles: Role) -> set[Member]:
        return {member for member, (role, _) in self.parties.items() if role in roles}

    def mention(self, member: Member, near: Span) -> Span:
        spans = [span for reading in self.readings for span, _ in reading.mentions if self.cast.member(span) is member]
        return min(spans, key=near.gap)

    def _weigh_parties(self) -> dict[Member, tuple[Role, float]]:
        views: dict[Member, list[tuple[Scores, float]]] = {}
        for reading in self.readings:
            for span, roles in reading.mentions:
                nearness = 1 if span.gap(reading.anchor.span) < 200 else 0.5
                views.setdefault(self.cast.member(span), []).append((roles, _weight(reading) * nearness))
        scores: dict[Member, tuple[Role, float]] = {}
        for member, seen in views.items():
            roles, weights = np.array([view[0] for view in seen]), np.array([view[1] for view in seen])
            if self.kind != Kind.ACQUISITION:
                roles = roles @ np.array([[1, 0, 0], [0, 1, 0], [0, 1, 0]])  # only an acquisition has a target
            role = int((weights @ roles).argmax())
            best = float((roles[:, role] * np.minimum(weights / weights.max() + 0.3, 1)).max())
            scores[member] = (_ROLES[role], (best + float(weights @ roles[:, role] / weights.sum())) / 2)
        least = {Role.PAYER: _BACKS_ROUND} if self.kind == Kind.INVESTMENT else {}
        parties = {member: score for member, score in scores.items() if score[1] >= least.get(score[0], _HOLDS_ROLE)}
        for side in ((Role.PAYER,), (Role.PAYEE, Role.TARGET)):
            candidates = [member for member, (role, score) in scores.items() if role in side and score >= _FILLS_ROLE]
            if candidates and not any(member in parties for member in candidates):
                member = max(candidates, key=lambda member: scores[member][1])
                parties[member] = scores[member]
        if self.kind == Kind.INVESTMENT:  # a round goes into one company, unless the text is plain about more
            investees = sorted((m for m in parties if parties[m][0] == Role.PAYEE), key=lambda m: -parties[m][1])
            parties = {m: score for m, score in parties.items() if m not in investees[1:] or score[1] >= _PLAIN}
        return {member: score for member, score in parties.items() if not _is_second_name(member, parties)}


def _is_second_name(member: Member, parties: dict[Member, tuple[Role, float]]) -> bool:
    """In one role, "Acme" beside "Acme Tools" is one party; the surer name stays."""
    role, score = parties[member]
    return any(
        (their_role, their_score > score) == (role, True)
        and any(test(a, b) for test in (starts_with, ends_with) for a, b in permutations((member.name, other.name)))
        for other, (their_role, their_score) in parties.items()
    )


def _weight(reading: Reading) -> float:
    return reading.deal_probability * (1.5 if reading.anchor.sentence <= 2 else 1)


def tell_stories(readings: list[Reading], cast: Cast) -> list[Story]:
    """In the order of the text."""
    stories: list[Story] = []
    sharing: defaultdict[object, set[int]] = defaultdict(set)  # only stories that share a figure or a party can join
    for reading in sorted(readings, key=_standing, reverse=True):
        single = Story([reading], cast)
        handles = [*(money.value for money in _sums(single)), *(cast.member(span) for span, _ in reading.mentions)]
        near = sorted({number for handle in handles for number in sharing[handle]})
        number = next((number for number in near if _same_deal(stories[number], single)), len(stories))
        if number < len(stories):
            stories[number].add(reading)
        else:
            stories.append(single)
        for handle in handles:
            sharing[handle].add(number)
    return sorted(stories, key=lambda story: min(reading.anchor.span for reading in story.readings))


def _standing(reading: Reading) -> float:
    """A sure, current, priced reading leads; a sentence before a headline, which rounds; an early one before a late."""
    sentence = reading.anchor.sentence
    place = -0.1 if sentence == 0 else -0.02 * math.log2(sentence)
    return reading.deal_probability * (1 - reading.superseded) + place + (reading.anchor.amount is not None)


def _sums(story: Story) -> list[Money]:
    amounts = [reading.anchor.amount for reading in story.readings]
    return [money for amount in amounts if amount for money in (amount.money, amount.conversion) if money]


def _same_deal(story: Story, other: Story) -> bool:
    ratios = [a.ratio(b) for a in _sums(story) for b in _sums(other) if a.currency == b.currency]
    closeness = max(ratios, default=0)
    shared = story.parties.keys() & other.parties.keys()
    sides = ((Role.PAYER,), (Role.PAYEE, Role.TARGET), (Role.TARGET,))
    pairs = [(story.holding(*side), other.holding(*side)) for side in sides]
    clash = any(mine and theirs and not mine & theirs for mine, theirs in pairs)
    if closeness == 1:
        # The same figure is the same deal, unless it is told of other parties.
        return not (clash and len(shared) < 2) or other.readings[0].deal_probability < 0.5
    if clash or story.kind != other.kind or not shared:
        return False
    if other.readings[0].superseded >= 0.5 or closeness >= 0.9 or other.readings[0].anchor.amount is None:
        return True
    (date, _), (other_date, _) = story.date, other.date
    if date and other_date and date.year != other_date.year:
        return False
    if story.kind != Kind.ACQUISITION:
        return not ratios and len(shared) >= 2  # one sum in two currencies
    stakes = {s.readings[0].stake_percent for s in (story, other)} - {None}
    one_is_done = (story.status == Status.COMPLETED) != (other.status == Status.COMPLETED)
    return (
        len(stakes) < 2 and not (one_is_done and ratios and closeness < 0.5) and (len(shared) >= 2 or closeness > 0.5)
    )
