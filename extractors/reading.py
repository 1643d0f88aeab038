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
from .encoder import Scores
from .names import CONNECTORS
from .passage import Feature, Passage
from .terms import percent_at

# Low, because the mentions of one party are weighed together afterwards.
_IN_A_NAME = 0.3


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


def read(outline: Outline, passage: Passage, scores: Scores) -> Reading:
    row = scores[passage.position]
    stated = {i: piece.value.date for i, piece in enumerate(passage.pieces) if isinstance(piece.value, DateMention)}
    published = outline.document.published
    options = [PartialDate.of(published) if published else None, None, *stated.values()]
    chances = _softmax(
        np.append(row[[encoder.DATE_OF_PUBLICATION, encoder.NO_DATE]], scores[list(stated), encoder.DATE])
    )
    dates: dict[PartialDate | None, float] = {}
    for date, chance in zip(options, chances.tolist(), strict=True):
        dates[date] = dates.get(date, 0) + chance
    return Reading(
        anchor=passage.anchor,
        kinds=_softmax(row[encoder.KIND])[1:],
        statuses=_softmax(row[encoder.STATUS]),
        superseded=float(1 / (1 + np.exp(-row[encoder.SUPERSEDED]))),
        dates=dates,
        stated_dates={date for date in stated.values() if date},
        mentions=_mentions(outline.text, passage, scores),
        stake_percent=_stake(outline.text, passage, scores),
        price_per_share=_share_price(passage, scores),
    )


def _softmax(scores: Scores) -> Scores:
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def _mentions(text: str, passage: Passage, scores: Scores) -> list[tuple[Span, Scores]]:
    roles = _softmax(scores[:, encoder.ROLE])[:, 1:]
    named, starts = (roles.sum(axis=1) > _IN_A_NAME).tolist(), (scores[:, encoder.NAME_START] > 0).tolist()
    runs: list[tuple[list[int], list[int]]] = []  # the first piece of each word, and every piece
    is_open = False
    for index, piece in enumerate(passage.pieces):
        if piece.shape == Feature.CONTINUATION:
            if is_open:
                runs[-1][1].append(index)
        elif named[index] and piece.end and not isinstance(piece.value, AmountMention):
            previous = passage.pieces[index - 1]
            attached = previous.end == piece.start and text[piece.start - 1] != "/"
            if not is_open or (starts[index] and not attached) or piece.start - previous.end > 2:
                runs.append(([], []))
            runs[-1][0].append(index)
            runs[-1][1].append(index)
            is_open = True
        else:
            is_open = False
    mentions = []
    for words, pieces in runs:
        span = _trimmed(text, Span(passage.pieces[pieces[0]].start, passage.pieces[pieces[-1]].end))
        if span:
            mentions.append((span, roles[words].mean(axis=0)))
    return mentions


def _trimmed(text: str, span: Span) -> Span | None:
    """Without stray punctuation, connectors or a possessive at its ends, and not stopping inside "AT&T" or "U.S."."""
    start, end = span
    while end + 1 < len(text) and text[end] in "&." and text[end + 1].isupper() and text[end - 1].isupper():
        end += 2
    while start < end:
        words = text[start:end].split()
        if not text[start].isalnum():
            start += 1
        elif not text[end - 1].isalnum() and text[end - 1] not in "+!" and not _closes(text[start:end]):
            end -= 1
        elif words[-1] in CONNECTORS:
            end -= len(words[-1])
        elif words[0] in CONNECTORS:
            start += len(words[0])
        else:
            break
    if end - start < 2 and not text[start:end].isupper():
        return None
    return Span(start, end + (text[end - 2 : end - 1] == "." and text[end : end + 1] == "."))


def _closes(name: str) -> bool:
    return name[-1] == ")" and "(" in name


def _stake(text: str, passage: Passage, scores: Scores) -> Decimal | None:
    for index in _likeliest(scores[:, encoder.STAKE]):
        if passage.pieces[index].end and (percent := percent_at(text, passage.pieces[index].start)):
            return percent
    return None


def _share_price(passage: Passage, scores: Scores) -> Decimal | None:
    """In the deal's own currency, as the record has no other for it."""
    price = passage.anchor.amount
    for index in _likeliest(scores[:, encoder.SHARE_PRICE]):
        amount = passage.pieces[index].value
        if isinstance(amount, AmountMention) and may_price_a_share(amount):
            for money in filter(None, (amount.money, amount.conversion)):
                if price is None or money.currency == price.money.currency:
                    return money.value
    return None


def _likeliest(column: Scores) -> list[int]:
    return sorted(np.flatnonzero(column > 0).tolist(), key=lambda index: -column[index])
