"""What the encoder made of one anchor: its scores as probabilities over the passage's own words."""

from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from ..documents.partial_date import PartialDate
from ..documents.span import Span
from . import encoder
from .amounts import AmountMention
from .anchors import Anchor, Outline, may_price_a_share
from .dates import DateMention
from .mentions import find_mentions
from .passage import Passage
from .runtime import Scores, softmax
from .terms import is_difference, percent_at

_SURE = 0.7
# The encoder is surer of new text than it should be.
_TEMPERATURE = 1.4


@dataclass(slots=True)
class Reading:
    """`kinds`, `statuses` and each mention's roles are in the order of their enums."""

    anchor: Anchor
    kinds: Scores
    statuses: Scores
    superseded: float
    dates: dict[PartialDate | None, float]
    stated_dates: set[PartialDate]
    mentions: list[tuple[Span, Scores]]
    stake_percent: Decimal | None
    price_per_share: Decimal | None

    @property
    def deal_probability(self) -> float:
        return float(self.kinds.sum())

    def opposed(self) -> list[tuple[Span, Span]]:
        """Mentions that are surely the payer, each paired with those near it that are surely not."""
        payers = [span for span, roles in self.mentions if roles[0] > _SURE]
        others = [span for span, roles in self.mentions if roles[1:].sum() > _SURE]
        return [(payer, other) for payer in payers for other in others if payer.gap(other) < 200]


def read(outline: Outline, passage: Passage, scores: Scores) -> Reading:
    scores = scores / np.float32(_TEMPERATURE)
    row = scores[passage.position]
    stated = {i: piece.value.date for i, piece in enumerate(passage.pieces) if isinstance(piece.value, DateMention)}
    published = outline.document.published
    options = [PartialDate.of(published) if published else None, None, *stated.values()]
    chances = softmax(
        np.append(row[[encoder.DATE_OF_PUBLICATION, encoder.NO_DATE]], scores[list(stated), encoder.DATE])
    )
    dates: dict[PartialDate | None, float] = {}
    for date, chance in zip(options, chances.tolist(), strict=True):
        dates[date] = dates.get(date, 0) + chance
    return Reading(
        anchor=passage.anchor,
        kinds=softmax(row[encoder.KIND])[1:],
        statuses=softmax(row[encoder.STATUS]),
        superseded=float(1 / (1 + np.exp(-row[encoder.SUPERSEDED]))),
        dates=dates,
        stated_dates={date for date in stated.values() if date},
        mentions=find_mentions(
            outline.text,
            passage,
            softmax(scores[:, encoder.ROLE])[:, 1:],
            scores[:, encoder.NAME_START],
            outline.language,
        ),
        stake_percent=_stake(outline.text, passage, scores),
        price_per_share=_share_price(outline.text, passage, scores),
    )


def _stake(text: str, passage: Passage, scores: Scores) -> Decimal | None:
    for index in _likeliest(scores[:, encoder.STAKE]):
        if passage.pieces[index].end and (percent := percent_at(text, passage.pieces[index].start)):
            return percent
    return None


def _share_price(text: str, passage: Passage, scores: Scores) -> Decimal | None:
    """In the deal's own currency, as the record has no other for it."""
    price = passage.anchor.amount
    for index in _likeliest(scores[:, encoder.SHARE_PRICE]):
        amount = passage.pieces[index].value
        if isinstance(amount, AmountMention) and may_price_a_share(amount) and not is_difference(text, amount.span):
            for money in filter(None, (amount.money, amount.conversion)):
                if price is None or money.currency == price.money.currency:
                    return money.value
    return None


def _likeliest(column: Scores) -> list[int]:
    return sorted(np.flatnonzero(column > 0).tolist(), key=lambda index: -column[index])
