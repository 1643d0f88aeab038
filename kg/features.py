"""What the forests know of a deal's claims: the paper's 18 features or their stand-ins, and our own."""

import math
import re
from collections import Counter
from datetime import date
from functools import cached_property

from ..documents.claim import Kind, Role, Status
from ..ontology.lexicon import predicates
from .grouping import closeness, figures
from .records import Testimony

_STAGES = {Status.PROPOSED: 0, Status.CANCELLED: 1, Status.AGREED: 2, Status.COMPLETED: 3}
_HEDGE = re.compile(r"(?i)\b(?:could|may|might|reported(?:ly)?|sources?|familiar|rumou?r\w*|estimat\w+|expected)\b")
_FEE = re.compile(r"(?i)\b(?:break-?(?:up)? ?fee|termination fee)")
_FAILED = re.compile(
    r"(?i)\b(?:fail\w+|abort\w+|abandon\w+|collaps\w+|terminat\w+|withdr[ea]w\w*"
    r"|scrapp\w+|dropp?e?[ds]|block(?:ed|s)|walk\w* away|call\w* off)\b"
)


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
        self.prices = {testimony.key: figures(testimony) for testimony in self.claims}
        self._support: dict[tuple[object, ...], dict[str, float]] = {}

    @cached_property
    def roles(self) -> Counter[tuple[Role, str]]:
        return Counter((party.role, party.entity) for report in self.reports for party in report.parties)

    @cached_property
    def kinds(self) -> Counter[Kind]:
        return Counter(report.claim.kind for report in self.reports)

    @cached_property
    def _dates(self) -> int:
        return len({voice.claim.date for voice in self.voices})

    def claim_features(self, testimony: Testimony) -> dict[str, float]:
        claim, count = testimony.claim, len(self.reports)
        payers, others = testimony.holding(Role.PAYER), testimony.holding(Role.PAYEE, Role.TARGET)
        predicate = predicates().get(claim.predicate)
        return {
            "dates count": self._dates,
            "article length": testimony.document_length,
            "sentence length": len(testimony.sentence),
            "sentence order": claim.evidence.start,
            "extractor confidence": claim.confidence,
            "predicate generality": len(predicate.frames) if predicate else 0,
            "noun predicate": claim.noun_predicate,
            "stage": _STAGES[claim.status],
            "stated date": claim.date_stated,
            "has date": claim.date is not None,
            "payer listed": bool(payers & testimony.listed),
            "counterpart listed": bool(others & testimony.listed),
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
            "recency": sum(report.order[0] <= testimony.order[0] for report in self.reports) / count,
            **self._price_support(self.prices[testimony.key]),
        }

    def _price_support(self, price: dict[str | None, float]) -> dict[str, float]:
        key = tuple(price.items())
        if key not in self._support:
            priced = [voice for voice in self.voices if self.prices[voice.key]]
            near = [closeness(price, self.prices[voice.key]) or 0 for voice in priced]

            def share(weights: list[float], least: float = 0.95) -> float:
                agreeing = sum(weight for weight, ratio in zip(weights, near, strict=True) if ratio >= least)
                return agreeing / sum(weights) if sum(weights) else -1

            live = [0 if voice.claim.superseded else voice.claim.confidence for voice in priced]
            firm = [w * (_STAGES[voice.claim.status] >= 2) for w, voice in zip(live, priced, strict=True)]
            dollars = [self.prices[voice.key].get("USD", 0) for voice in priced if not voice.claim.superseded]
            self._support[key] = {
                "values ratio": share([1] * len(priced), 0.995),
                "close values ratio": share(live),
                "agreed values ratio": share(firm),
                "late values ratio": share(_fading(live)),
                "late agreed values ratio": share(_fading(firm)),
                "called superseded": share([voice.claim.superseded for voice in priced], 0.98),
                "size against largest": price.get("USD", 0) / max(*dollars, 1, 1),
            }
        return self._support[key]

    def status_features(self, status: Status) -> dict[str, float]:
        reports = self.reports
        says = [report.claim.status == status for report in reports]
        fresh = [report.claim.status for report in reports if report.is_fresh]
        first, last = says.index(True), len(says) - 1 - says[::-1].index(True)
        later = Counter(report.claim.status for report in reports[last + 1 :])
        counts = Counter(report.claim.status for report in reports)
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
            "failure words": sum(bool(_FAILED.search(report.sentence)) for report in reports[-5:]),
            "acquisition": self.kinds[Kind.ACQUISITION] / len(reports),
        }


def _fading(weights: list[float]) -> list[float]:
    """Halved for each fifth of the record that came after."""
    return [
        weight * math.pow(0.5, 5 * (len(weights) - 1 - n) / max(len(weights), 5)) for n, weight in enumerate(weights)
    ]


def _days(start: date | None, end: date | None) -> int:
    return (end - start).days if start and end else 0
