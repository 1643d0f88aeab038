"""Turns a labelled document into what the encoder should answer for each of its anchors."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from ..documents.claim import Kind, Role
from ..documents.partial_date import PartialDate
from ..documents.span import Span
from ..extractors.amounts import AmountMention
from ..extractors.anchors import Anchor, Outline, may_price_a_share
from ..extractors.dates import DateMention
from ..extractors.encoder import COLUMNS, KINDS, ROLES, STATUSES
from ..extractors.gate import Gate, cues
from ..extractors.names import LEGAL_FORMS
from ..extractors.passage import OWN_ZONES, ZONE, Feature, Passage, PassageMaker, Piece
from ..extractors.runtime import Scores
from ..extractors.terms import percent_at
from .labels import Event, Labelled

IGNORED = -100


class Mention(NamedTuple):
    span: Span
    role: Role
    names: tuple[str, ...]


@dataclass(slots=True)
class Example:
    """Arrays have a row a piece; `dates` has two more, for the day of publication and for no date."""

    ids: NDArray[np.int64]
    features: NDArray[np.int64]
    position: int
    kind: NDArray[np.float32]
    status: int
    superseded: int
    roles: NDArray[np.int64]
    role_weights: NDArray[np.float32]
    name_starts: NDArray[np.int64]
    stakes: NDArray[np.int64]
    share_prices: NDArray[np.int64]
    dates: NDArray[np.int64]
    # Where a role, a date, a stake and a share's price can be.
    is_word: NDArray[np.bool_]
    is_date: NDArray[np.bool_]
    is_percent: NDArray[np.bool_]
    is_price: NDArray[np.bool_]
    # A larger encoder's scores, or zeros.
    teacher: Scores


def judged_anchors(labelled: Labelled, outline: Outline) -> Iterator[tuple[Anchor, list[Event]]]:
    """Each amount that the labeller saw, with the events that it prices."""
    for anchor in outline.priced_anchors():
        if labelled.judged is None or _touches(anchor, labelled.judged):
            yield anchor, [event for event in labelled.events if _touches(anchor, event.amounts + event.superseded)]


def examples(labelled: Labelled, tokenizer: Tokenizer, gate: Gate) -> Iterator[Example]:
    outline = Outline(labelled.document)
    maker = PassageMaker(outline, tokenizer)
    priced = [(a, events) for a, events in judged_anchors(labelled, outline) if not outline.repeats_lead(a)]
    for anchor, events in priced:
        if events or gate.admits(cues(outline, anchor)):
            yield _example(maker.passage(anchor), events, labelled)
    anchor = outline.unpriced_anchor()
    if anchor and not any(events and a.sentence in outline.head for a, events in priced):
        sentence = outline.sentences[anchor.sentence]
        here = [e for e in labelled.events if e.kind == Kind.ACQUISITION and _names_two(e, labelled, sentence)]
        if len(here) < 2:
            yield _example(maker.passage(anchor), here, labelled)


def unjudged_examples(labelled: Labelled, tokenizer: Tokenizer, gate: Gate) -> Iterator[Example]:
    """The amounts that no labeller saw, with no answers."""
    outline = Outline(labelled.document)
    maker, judged = PassageMaker(outline, tokenizer), labelled.judged
    for anchor in outline.priced_anchors() if judged is not None else ():
        if (
            not _touches(anchor, judged or ())
            and not outline.repeats_lead(anchor)
            and gate.admits(cues(outline, anchor))
        ):
            yield _unanswered(maker.passage(anchor), outline.text)


def _touches(anchor: Anchor, spans: tuple[Span, ...]) -> bool:
    return any(anchor.span.overlaps(span) for span in spans)


def _names_two(event: Event, labelled: Labelled, sentence: Span) -> bool:
    text = sentence.of(labelled.document.text)
    return sum(bool(_pattern(names).search(text)) for _, names in event.parties) >= 2


def _pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    """Any of a party's names, with or without its legal form, as written or in capitals."""
    forms = set(names)
    for name in names:
        words = name.split()
        while len(words) > 1 and (words[-1].replace(".", "").lower() in LEGAL_FORMS or words[-1] in ("&", "and")):
            words.pop()
            forms.add(" ".join(words).rstrip(","))
    forms |= {form.upper() for form in forms if len(form) > 3}
    ordered = sorted((form.rstrip(".") if form.count(".") == 1 else form for form in forms), key=len, reverse=True)
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, ordered))})(?!\w)")


def _mentions(events: list[Event], labelled: Labelled) -> list[Mention]:
    """Every mention of the events' parties, except those inside a longer name of any party in the document."""
    found = {
        (Span(*match.span()), role if event in events else None, names)
        for event in labelled.events
        for role, names in event.parties
        for match in _pattern(names).finditer(labelled.document.text)
    }
    own = sorted(Mention(span, role, names) for span, role, names in found if role)
    return [m for m in own if not any(other.holds(m.span) and other != m.span for other, _, _ in found)]


def _unanswered(passage: Passage, text: str) -> Example:
    def ignored(more: int = 0) -> NDArray[np.int64]:
        return np.full(len(passage.ids) + more, IGNORED, dtype=np.int64)

    places = np.array([_may_hold(piece, text) for piece in passage.pieces]).T.copy()
    return Example(
        passage.ids, passage.features, passage.position, np.zeros(len(KINDS), dtype=np.float32),
        IGNORED, IGNORED, ignored(), np.ones(len(passage.ids), dtype=np.float32),
        ignored(), ignored(), ignored(), ignored(2), places[0], places[1], places[2], places[3],
        np.zeros((len(passage.ids), COLUMNS), dtype=np.float32),
    )  # fmt: skip


def _may_hold(piece: Piece, text: str) -> tuple[bool, bool, bool, bool]:
    is_word = piece.end > 0 and piece.shape != Feature.CONTINUATION
    is_price = isinstance(piece.value, AmountMention) and may_price_a_share(piece.value)
    is_percent = piece.end > 0 and percent_at(text, piece.start) is not None
    return is_word, isinstance(piece.value, DateMention), is_percent, is_price


def _example(passage: Passage, events: list[Event], labelled: Labelled) -> Example:
    example = _unanswered(passage, labelled.document.text)
    if not events:
        example.kind[0] = 1
        return example
    event = events[0]
    example.kind[KINDS.index(event.kind)] = 0.6 if event.optional else 1
    example.kind[0] = 1 - example.kind.sum()
    example.superseded = _touches(passage.anchor, event.superseded)
    _mark_roles(example, passage, _mentions(events, labelled))
    if not example.superseded:
        example.status = STATUSES.index(event.status)
        _mark_terms(example, passage, event, labelled.document.text)
        _mark_dates(example, passage, event.date, labelled)
    return example


def _mark_roles(example: Example, passage: Passage, mentions: list[Mention]) -> None:
    """A party of the anchor's own sentence counts for less elsewhere, where its role may be another deal's."""
    own = [piece for piece, row in zip(passage.pieces, passage.features, strict=True) if row[ZONE] in OWN_ZONES]
    sentence = Span(own[0].start, max(piece.end for piece in own))
    near = {mention.names for mention in mentions if sentence.overlaps(mention.span)}
    for index, piece in enumerate(passage.pieces):
        if piece.end and piece.shape != Feature.CONTINUATION:
            mention = next((m for m in mentions if m.span.start <= piece.start < m.span.end), None)
            example.roles[index] = ROLES.index(mention and mention.role)
            if mention:
                example.name_starts[index] = piece.start == mention.span.start
                is_repeat = mention.names in near and not sentence.overlaps(mention.span)
                example.role_weights[index] = 0.4 if is_repeat else 1.5


def _mark_terms(example: Example, passage: Passage, event: Event, text: str) -> None:
    for index, piece in enumerate(passage.pieces):
        if isinstance(piece.value, AmountMention):
            if may_price_a_share(piece.value):
                example.share_prices[index] = event.price_per_share in _as_written(piece.value)
        elif piece.end and (percent := percent_at(text, piece.start)) is not None:
            example.stakes[index] = percent == event.stake_percent


def _as_written(amount: AmountMention) -> tuple[object, ...]:
    """Labels give the number that the text has, which may count pence or cents."""
    return amount.money.value, amount.money.value * 100, amount.conversion.value if amount.conversion else ""


def _mark_dates(example: Example, passage: Passage, answer: PartialDate | None, labelled: Labelled) -> None:
    published = labelled.document.published
    options = {
        index: piece.value.date for index, piece in enumerate(passage.pieces) if isinstance(piece.value, DateMention)
    }
    options[-2] = PartialDate.of(published) if published else None
    right = [index for index, date in options.items() if date == answer] if answer else [-1]
    if not right:
        right = [i for i, date in options.items() if i >= 0 and date and str(date)[:7] == str(answer)[:7]]
    if right:
        example.dates[[*options, -1]] = 0
        example.dates[right] = 1
