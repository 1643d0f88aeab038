"""Makes one deal of the claims about it: the best claim's values, the latest status, and the steps on the way."""

import hashlib
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any, Self

from ..documents.claim import Kind, Role, Status, Terms
from ..documents.partial_date import PartialDate
from .features import Record
from .grouping import closeness
from .rates import in_dollars
from .records import Action, Deal, DealParty, Decision, Standing, Step, Testimony
from .selection import MODELS, Selection, Selector, select_all

# Raised whenever a change to the code changes deals, so that the next write derives them anew.
_CODE_VERSION = 1


@dataclass(frozen=True, slots=True)
class FusionSettings:
    selector: Selector = Selector.FOREST
    deal_threshold: float = 0.65
    listed_only: bool = False

    @classmethod
    def among(cls, settings: dict[str, Any]) -> Self:
        return cls(**{field.name: settings[field.name] for field in fields(cls) if field.name in settings})

    def version(self) -> str:
        forests = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(MODELS.glob("*.npz"))))
        return f"{_CODE_VERSION} {self.selector} {self.deal_threshold} {self.listed_only} {forests.hexdigest()[:8]}"


class Rulings(dict[str, tuple[int, Action]]):
    """By claim: the latest decision on it, and that decision's place in time."""

    @classmethod
    def of(cls, decisions: list[Decision]) -> Self:
        return cls({key: (n, decision.action) for n, decision in enumerate(decisions) for key in decision.claims})


def fuse(records: list[Record], settings: FusionSettings, rulings: Rulings) -> list[Deal]:
    deals = []
    for record, selection in zip(records, select_all(records, settings.selector), strict=True):
        is_unlisted = settings.listed_only and len(selection.ranked[0].listed) < len(selection.ranked[0].parties)
        standing = (
            Standing.DOUBTFUL if selection.confidence < settings.deal_threshold or is_unlisted else Standing.SHOWN
        )
        ruled = max(
            (claim for claim in record.claims if claim.key in rulings), key=lambda c: rulings[c.key], default=None
        )
        if ruled and rulings[ruled.key][1] == Action.REJECT:
            standing = Standing.REJECTED
        elif ruled:
            standing = Standing.ACCEPTED
            selection = Selection([ruled, *(c for c in selection.ranked if c is not ruled)], selection.status, 1.0)
        deals.append(deal_from(record, selection, standing))
    return deals


def deal_from(record: Record, selection: Selection, standing: Standing = Standing.SHOWN) -> Deal:
    best = selection.ranked[0]
    when = _date(record)
    # Claims at the best claim's price may add the particulars that it leaves out.
    price = record.prices[best.key]
    alike = [t for t in selection.ranked if t is best or (closeness(price, record.prices[t.key]) or 0) >= 0.97]
    return Deal(
        key=record.key,
        kind=best.claim.kind,
        predicate=best.claim.predicate,
        parties=best.parties if standing == Standing.ACCEPTED else _parties(record, best),
        amount=best.claim.amount,
        dollars=in_dollars(best.claim.amount, when),
        terms=_terms(best, [t for t in alike if t.claim.kind == best.claim.kind]),
        date=when,
        status=selection.status,
        confidence=selection.confidence,
        claims=tuple(testimony.key for testimony in selection.ranked),
        timeline=tuple(_timeline(record, selection.status)),
        standing=standing,
    )


def _parties(record: Record, best: Testimony) -> tuple[DealParty, ...]:
    """The best claim's, and those that many other reports name: a seller, a co-investor."""
    parties = {party.entity: party for party in best.parties}
    least = max(len(record.reports) * 0.4, 1 if len(record.reports) <= 2 else 2)
    for report in record.reports:
        for party in report.parties:
            fits_kind = party.role != Role.TARGET or best.claim.kind == Kind.ACQUISITION
            is_second_name = party.role != Role.PAYER and best.holding(party.role) - report.holding(party.role)
            if record.roles[party.role, party.entity] >= least and fits_kind and not is_second_name:
                parties.setdefault(party.entity, party)
    return tuple(sorted(parties.values(), key=lambda party: tuple(Role).index(party.role)))


def _terms(best: Testimony, alike: list[Testimony]) -> Terms:
    def first(name: str, among: list[Testimony]) -> Any:
        return next((value for t in among if (value := getattr(t.claim.terms, name)) is not None), None)

    amount = best.claim.amount
    in_currency = [
        t for t in alike if t is best or (amount and t.claim.amount and t.claim.amount.currency == amount.currency)
    ]
    return Terms(
        includes_debt=first("includes_debt", [t for t in alike if t.claim.amount == amount]),
        stake_percent=first("stake_percent", alike),
        price_per_share=first("price_per_share", in_currency),
        paid_in=first("paid_in", alike),
        round=first("round", alike),
    )


def _date(record: Record) -> PartialDate | None:
    """That of the agreement; failing that of the completion, the first bid, or the end."""
    agreed, completed = _sound_dates(record, Status.AGREED), _sound_dates(record, Status.COMPLETED)
    bids = sorted(r.order[0] for r in record.reports if r.claim.status == Status.PROPOSED and r.is_fresh)
    done = sorted(when.year for when in completed)
    # No deal is agreed while most of its bidding is still to come, or after most reports have it done.
    settled = [when for when in agreed if len(bids) - bisect_right(bids, when.latest) <= max(len(bids) / 3, 2)]
    timely = [when for when in settled or agreed if bisect_left(done, when.year) <= len(agreed)]
    dates = timely or completed or _sound_dates(record, Status.PROPOSED, Status.CANCELLED)
    return min(dates, key=lambda when: (when.latest, when.earliest), default=None)


def _sound_dates(record: Record, *statuses: Status) -> list[PartialDate]:
    """A lone citation that puts the deal in another year than all the others has most likely dated something else."""
    dated = [(r.claim.date, r.is_fresh) for r in record.reports if r.claim.status in statuses and r.claim.date]
    years = Counter(when.year for when, _ in dated)
    sound = [when for when, is_fresh in dated if is_fresh or years[when.year] * 6 > len(dated)]
    return sound or [when for when, _ in dated]


def _timeline(record: Record, outcome: Status) -> Iterator[Step]:
    """The first dated report of each status and price. Completions that the outcome belies are left out."""
    dated = [(voice.claim.date, voice) for voice in record.voices if voice.claim.date]
    seen: list[tuple[Status, dict[str | None, float]]] = []
    for when, voice in sorted(dated, key=lambda pair: (pair[0].latest, not pair[1].claim.amount, pair[1].order)):
        status, price = voice.claim.status, record.prices[voice.key]
        if status == Status.COMPLETED != outcome:
            continue
        if not any(was == status and (not price or (closeness(price, old) or 0) >= 0.95) for was, old in seen):
            seen.append((status, price))
            yield Step(status, when, voice.claim.amount, voice.key)
