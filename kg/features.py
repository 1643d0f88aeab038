"""What the forests know of a deal's claims: the paper's 18 features or their stand-ins, and our own."""

import math
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..documents.claim import Kind, Party, Role, Status
from ..extractors.names import parse_name
from ..extractors.places import is_government
from ..ontology.lexicon import predicate_for
from .grouping import figures
from .records import Testimony
from .regrouping import Stories, group
from .rivals import Rival, Shadow, shadows_among

Price = tuple[tuple[str | None, float], ...]
# Where "overshadowed" stands among a claim's features.
SHADOW_COLUMN = 14
_PRICES_AT_ONCE = 16
_STAGES = {Status.PROPOSED: 0, Status.CANCELLED: 1, Status.AGREED: 2, Status.COMPLETED: 3}
# The shares of a deal's voices that agree with a price, each with the closeness that counts as agreeing.
_SUPPORTS = {
    "values ratio": 0.995,
    "close values ratio": 0.95,
    "agreed values ratio": 0.95,
    "late values ratio": 0.95,
    "late agreed values ratio": 0.95,
    "called superseded": 0.98,
}
_HEDGE = re.compile(
    r"(?i)\b(?=[cefmrs])(?:could|may|might|reported(?:ly)?|sources?|familiar|rumou?r\w*|estimat\w+|expected)\b"
)
_FEE = re.compile(r"(?i)(?=[bt])\b(?:break-?(?:up)? ?fee|termination fee)")
_FAILED = re.compile(
    r"(?i)\b(?:fail\w+|abort\w+|abandon\w*|collaps\w+|terminat\w+|withdr[ea]w\w*|scrap\w*|drop(?:s|ped)?|block(?:ed|s)"
    r"|walk\w* away|call\w* off|(?:fell|falls?) (?:apart|through)|br(?:oke|eaks?) (?:down|off)|tried to|attempted"
    r"|unsuccessful|reject\w+|rebuff\w+|spurn\w+|scuttl\w+|pull\w* out|lost out|ends|had (?:agreed|offered|planned))\b"
)
_DONE = re.compile(
    r"(?i)\b(?:complet(?:ed|es)|closed|bought|acquired|purchased|paid|sold|took over|fined|since|after its)\b"
)
_PENDING = re.compile(
    r"(?i)\b(?:pending|planned|proposed|is (?:buying|acquiring|being)|will|would|expected|approv\w+)\b"
)
_AGREED = re.compile(r"(?i)\b(?:agree[ds]|agreement|announced|signed|struck)\b")


class Record:
    """The claims of one deal, oldest first, with each reprinted sentence counted once."""

    def __init__(self, claims: list[Testimony]) -> None:
        self.claims = sorted(claims, key=lambda testimony: testimony.order)
        voices: dict[tuple[object, ...], Testimony] = {}
        for testimony in self.claims:
            voices.setdefault((testimony.voice, testimony.claim.amount), testimony)
        self.voices = list(voices.values())
        # For the outcome, a document speaks once however often it names the price.
        current = [voice for voice in self.voices if not voice.claim.superseded] or self.voices
        self.reports = list({voice.document: voice for voice in current}.values())
        self._days = sorted(report.order[0] for report in self.reports)
        self.prices = {testimony.key: figures(testimony) for testimony in self.claims}
        self.key = self.claims[0].key
        self.price_links = {link for voice in self.voices for link in voice.price_links}
        self.shadow = Shadow()

    def as_rival(self) -> Rival:
        years = frozenset(report.claim.date.year for report in self.reports if report.claim.date)
        return Rival(
            self.key, len(self.reports), years if self.kinds.most_common(1)[0][0] == Kind.ACQUISITION else None
        )

    @cached_property
    def roles(self) -> Counter[tuple[Role, str]]:
        return Counter((party.role, party.entity) for report in self.reports for party in report.parties)

    @cached_property
    def kinds(self) -> Counter[Kind]:
        return Counter(report.claim.kind for report in self.reports)

    @cached_property
    def statuses(self) -> Counter[Status]:
        return Counter(report.claim.status for report in self.reports)

    @property
    def died(self) -> bool:
        """The last fresh news was its end, and later citations, which blur that, do not mostly say that it was done."""
        last = max((n for n, report in enumerate(self.reports) if report.is_fresh), default=0)
        since = Counter(report.claim.status for report in self.reports[last:])
        is_ended = self.reports[last].is_fresh and self.reports[last].claim.status == Status.CANCELLED
        return is_ended and since[Status.CANCELLED] >= since[Status.COMPLETED] + since[Status.AGREED]

    @cached_property
    def _dates(self) -> int:
        return len({voice.claim.date for voice in self.voices})

    def claim_features(self, testimony: Testimony) -> dict[str, float]:
        claim, count = testimony.claim, len(self.reports)
        payers, others = testimony.holding(Role.PAYER), testimony.holding(Role.PAYEE, Role.TARGET)
        return {
            "dates count": self._dates,
            "article length": testimony.document_length,
            "sentence length": len(testimony.sentence),
            "sentence order": claim.evidence.start,
            "extractor confidence": claim.confidence,
            "predicate generality": len(predicate_for(claim.predicate, claim.kind).frames),
            "noun predicate": claim.noun_predicate,
            "stage": _STAGES[claim.status],
            "stated date": claim.date_stated,
            "has date": claim.date is not None,
            "payer identified": any(_is_identified(party) for party in claim.parties if party.role == Role.PAYER),
            "counterpart identified": any(_is_identified(party) for party in claim.parties if party.role != Role.PAYER),
            "government": any(is_government(party.label) for party in testimony.parties),
            "parties": len(testimony.parties),
            "overshadowed": self.shadow.reports / count,
            "reports": count,
            "fresh": testimony.is_fresh,
            "superseded": claim.superseded,
            "priced": claim.amount is not None,
            "qualified": bool(claim.amount and (claim.amount.qualifier or claim.amount.maximum)),
            "digits": len(claim.amount.value.normalize().as_tuple().digits) if claim.amount else 0,
            "with debt": bool(claim.terms.includes_debt),
            "hedged": bool(_HEDGE.search(testimony.sentence)),
            "break fee": bool(_FEE.search(testimony.sentence)),
            "sides": bool(payers) + bool(others),
            "party support": min(self.roles[party.role, party.entity] for party in testimony.parties) / count,
            "kind support": self.kinds[claim.kind] / count,
            "acquisition": claim.kind == Kind.ACQUISITION,
            "recency": bisect_right(self._days, testimony.order[0]) / count,
            **self._support[tuple(self.prices[testimony.key].items())],
        }

    @cached_property
    def _support(self) -> dict[Price, dict[str, float]]:
        priced = [voice for voice in self.voices if self.prices[voice.key]]
        superseded = [voice.claim.superseded for voice in priced]
        live = [0 if voice.claim.superseded else voice.claim.confidence for voice in priced]
        firm = [weight * (_STAGES[voice.claim.status] >= 2) for weight, voice in zip(live, priced, strict=True)]
        distinct = dict.fromkeys(tuple(price.items()) for price in self.prices.values())
        places = {price: n for n, price in enumerate(distinct)}
        weights = np.zeros((len(places), len(_SUPPORTS)))
        if priced:
            rows = np.array([[1] * len(priced), live, firm, _fading(live), _fading(firm), superseded]).T
            np.add.at(weights, [places[tuple(self.prices[voice.key].items())] for voice in priced], rows)
        largest = max([1, *(self.prices[v.key].get("USD", 0) for v in self.voices if not v.claim.superseded)])
        return {
            price: dict(zip(_SUPPORTS, shares, strict=True))
            | {"size against largest": dict(price).get("USD", 0) / largest}
            for price, shares in zip(places, _agreeing(list(map(dict, places)), weights), strict=True)
        }

    def status_features(self, status: Status) -> dict[str, float]:
        reports = self.reports
        says = [report.claim.status == status for report in reports]
        fresh = [report.claim.status for report in reports if report.is_fresh]
        first, last = says.index(True), len(says) - 1 - says[::-1].index(True)
        later = Counter(report.claim.status for report in reports[last + 1 :])
        counts = self.statuses
        weights = _fading([report.claim.confidence for report in reports])
        start = next((report for report in reports if report.is_fresh), reports[0])
        return {
            **{f"is {other}": status == other for other in Status},
            **{f"{other} share": counts[other] / len(reports) for other in Status},
            **{f"{other} later": later[other] for other in Status},
            "reports": len(reports),
            "count": counts[status],
            "late share": sum(weight for weight, yes in zip(weights, says, strict=True) if yes) / sum(weights),
            "share since first": counts[status] / (len(says) - first),
            "fresh count": fresh.count(status),
            "last fresh": fresh[-1:] == [status],
            "days after start": _days(start.published, reports[last].published),
            "days before end": _days(reports[last].published, reports[-1].published),
            "failure words": _late_share(_FAILED, [report.sentence for report in reports]),
            "failure headlines": _late_share(_FAILED, [report.title for report in reports if _names_a_party(report)]),
            "completion words": _late_share(_DONE, [report.sentence for report in reports]),
            "pending words": _late_share(_PENDING, [report.sentence for report in reports]),
            "agreement words": _late_share(_AGREED, [report.sentence for report in reports]),
            "acquisition": self.kinds[Kind.ACQUISITION] / len(reports),
        }


def records_of(stories: Stories) -> list[Record]:
    """From nothing, in memory."""
    records = [Record(claims) for claims in group(stories)]
    rivals: defaultdict[str, list[Rival]] = defaultdict(list)
    for record in records:
        for link in record.price_links:
            rivals[link].append(record.as_rival())
    shadows = {link: shadows_among(found) for link, found in rivals.items()}
    for record in records:
        record.shadow = Shadow.deepest(shadows[link][record.key] for link in record.price_links)
    return records


def _agreeing(prices: list[dict[str | None, float]], weights: NDArray[np.float64]) -> Iterator[list[float]]:
    """For each price and each of `_SUPPORTS`, the share of that column of weights that is close enough; -1 of none.

    This is `closeness` for all pairs at once. A sum in euros has another value in dollars on each day, so a deal that
    is in the news for years has thousands of prices.
    """
    currencies = {currency for price in prices for currency in price}
    columns = [np.array([price.get(currency) or np.nan for price in prices]) for currency in currencies]
    totals = weights.sum(axis=0).tolist()
    for start in range(0, len(prices), _PRICES_AT_ONCE):
        ratios = np.zeros((min(len(prices) - start, _PRICES_AT_ONCE), len(prices)))
        for column in columns:
            own = column[start : start + _PRICES_AT_ONCE, None]
            if not np.isnan(own).all():
                np.fmax(ratios, np.minimum(own, column) / np.maximum(own, column), out=ratios)
        sums = {least: (ratios >= least) @ weights for least in set(_SUPPORTS.values())}
        for row in zip(*(sums[least][:, n].tolist() for n, least in enumerate(_SUPPORTS.values())), strict=True):
            yield [weight / total if total else -1 for weight, total in zip(row, totals, strict=True)]


def _names_a_party(report: Testimony) -> bool:
    return any(
        name.split()[0] in report.title for party in report.claim.parties for name in (party.name, *party.aliases)
    )


def _late_share(words: re.Pattern[str], texts: list[str]) -> float:
    texts = texts[-12:]
    weights = _fading([1.0] * len(texts))
    return sum(weight for weight, text in zip(weights, texts, strict=True) if words.search(text)) / (sum(weights) or 1)


def _is_identified(party: Party) -> bool:
    """Stands in for the paper's knowledge-base identifiers."""
    return bool(party.ticker or parse_name(party.name).family)


def _fading(weights: list[float]) -> list[float]:
    """Halved for each fifth of the record that came after."""
    return [
        weight * math.pow(0.5, 5 * (len(weights) - 1 - n) / max(len(weights), 5)) for n, weight in enumerate(weights)
    ]


def _days(start: date | None, end: date | None) -> int:
    return (end - start).days if start and end else 0
