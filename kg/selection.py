"""The four ways to rank a deal's claims, and to settle its status."""

from collections import Counter
from enum import StrEnum
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..documents.claim import Status
from .features import SHADOW_COLUMN, Record
from .forest import Forest
from .records import Testimony
from .rivals import Shadow

MODELS = Path(__file__).parent / "models"
CLAIM_FOREST, STATUS_FOREST = MODELS / "claims.npz", MODELS / "statuses.npz"
# Showing a dead deal as done is the worst error, so this much doubt rules "completed" out.
_MAY_BE_DEAD = 0.2


class Selector(StrEnum):
    FOREST = "forest"
    EARLIEST = "earliest"
    LATEST = "latest"
    FREQUENT = "frequent"


class Selection(NamedTuple):
    ranked: list[Testimony]
    status: Status
    confidence: float


def select_all(records: list[Record], selector: Selector) -> list[Selection]:
    """Quicker than one by one, as the forest takes all their claims at once."""
    if selector != Selector.FOREST or not records:
        return [select(record, selector) for record in records]
    claims, statuses = _shipped_forests()
    chances = iter(claims.predict([row for record in records for row in _claim_rows(record)]))
    return [_by_chances(record, list(islice(chances, len(record.claims))), statuses) for record in records]


def select(record: Record, selector: Selector) -> Selection:
    if selector == Selector.FOREST:
        return by_forests(record, *_shipped_forests())
    ranked = record.claims[::-1] if selector == Selector.LATEST else record.claims
    if selector == Selector.FREQUENT:
        counts = Counter(voice.claim.amount for voice in record.voices)
        ranked = sorted(ranked, key=lambda testimony: -counts[testimony.claim.amount])
    ranked = sorted(ranked, key=lambda testimony: testimony.claim.amount is None)
    return Selection(ranked, record.reports[-1].claim.status, ranked[0].claim.confidence)


def by_forests(record: Record, claims: Forest, statuses: Forest) -> Selection:
    return _by_chances(record, claims.predict(_claim_rows(record)), statuses)


def bearing(shadow: Shadow, reports: int) -> tuple[int, bool]:
    """Equal for two shadows that give a deal with so many reports the same selection."""
    return int(_shadow_cuts().searchsorted(float(np.float32(shadow.reports / reports)))), shadow.is_echo


@cache
def _shadow_cuts() -> NDArray[np.float64]:
    return _shipped_forests()[0].cuts(SHADOW_COLUMN)


def _claim_rows(record: Record) -> list[list[float]]:
    return [list(record.claim_features(testimony).values()) for testimony in record.claims]


def _by_chances(record: Record, chances: list[float], statuses: Forest) -> Selection:
    """The confidence is the forest's estimate that the best claim has the deal's parties and final price."""
    ranked = sorted(zip(chances, record.claims, strict=True), key=lambda pair: (pair[1].claim.amount is None, -pair[0]))
    said = [status for status in Status if status in record.statuses]
    if record.died:
        said = [Status.CANCELLED]
    if len(said) > 1:
        scores = statuses.predict([list(record.status_features(status).values()) for status in said])
        chances_of = dict(zip(said, scores, strict=True))
        if chances_of.get(Status.CANCELLED, 0) >= _MAY_BE_DEAD:
            chances_of.pop(Status.COMPLETED, None)
        said = [max(chances_of, key=lambda status: chances_of[status])]
    confidence = ranked[0][0] / (2 if record.shadow.is_echo else 1)
    return Selection([testimony for _, testimony in ranked], said[0], round(confidence, 3))


@cache
def _shipped_forests() -> tuple[Forest, Forest]:
    return Forest.load(CLAIM_FOREST), Forest.load(STATUS_FOREST)
