"""An anchor in its context, as the encoder's input: word pieces, and how each stands to the anchor."""

import re
from dataclasses import dataclass
from datetime import date
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from ..documents.span import Span
from .amounts import AmountMention
from .anchors import Anchor, Outline
from .dates import DateMention, find_dates
from .names import TICKER

# A longer sentence is read in a window: around the anchor in its own sentence, from the start in the others.
OWN_SENTENCE_PIECES = 128
OTHER_SENTENCE_PIECES = 72
# Deep in the text, earlier sentences serve mostly to say who "it" is, and their openings do that.
BACKGROUND_PIECES = 36
MOST_PIECES = 320

_DATELINE = re.compile(r".{0,90}?(?:\((?:Reuters|AP|AFP|Bloomberg|[A-Z ]*WIRE)\)|/PRNewswire[^/]*/)\s*[-–—]+\s*")


class Feature(IntEnum):
    """Rows of one embedding table; a piece takes one row from each of five groups."""

    NONE = 0
    # Letter case, which the uncased vocabulary hides.
    CONTINUATION = auto()
    LOWER = auto()
    CAPITALISED = auto()
    UPPER = auto()
    SYMBOL = auto()
    # The sentence that the piece is in.
    TITLE = auto()
    LEAD = auto()
    BEFORE = auto()
    AFTER = auto()
    OWN = auto()
    OWN_TITLE = auto()
    OWN_LEAD = auto()
    # What the grammars found there.
    ANCHOR_WORD = auto()
    ANCHOR_AMOUNT = auto()
    SAME_AMOUNT = auto()
    CLOSE_AMOUNT = auto()
    LARGER_AMOUNT = auto()
    SMALLER_AMOUNT = auto()
    OTHER_AMOUNT = auto()
    UNIT_PRICE = auto()
    TODAY = auto()
    RECENT = auto()
    PAST = auto()
    FUTURE = auto()
    UNRESOLVED_DATE = auto()
    BEFORE_TICKER = auto()
    # A capitalised word that stands both in the anchor's sentence and in another.
    ECHO = auto()
    # First of the rows for the signed distance to the anchor, in powers of two.
    DISTANCE = auto()


FEATURE_ROWS = Feature.DISTANCE + 17
OWN_ZONES = (Feature.OWN, Feature.OWN_TITLE, Feature.OWN_LEAD)
SHAPE, ZONE, MARK, ECHO, DISTANCE = range(5)


class Piece(NamedTuple):
    id: int
    start: int
    end: int
    shape: int
    mark: int = Feature.NONE
    word: str = ""  # in lower case, on the first piece of a capitalised word
    value: AmountMention | DateMention | None = None


@dataclass(slots=True)
class Passage:
    anchor: Anchor
    pieces: list[Piece]
    ids: NDArray[np.int64]
    features: NDArray[np.int64]
    position: int  # of the anchor's first piece


class PassageMaker:
    """Makes the passages of one document, splitting each sentence into pieces once."""

    def __init__(self, outline: Outline, tokenizer: Tokenizer) -> None:
        self.outline = outline
        self._tokenizer = tokenizer
        self._sentences: dict[int, list[Piece]] = {}

    def passage(self, anchor: Anchor) -> Passage:
        windows = self._windows(anchor)
        own_words = {piece.word for piece in windows[anchor.sentence]}
        other_words = {piece.word for n, window in windows.items() if n != anchor.sentence for piece in window}
        echoes = (own_words & other_words) - {"", "the"}
        pieces = [self._symbol("[CLS]")]
        rows: list[tuple[int, ...]] = [(Feature.SYMBOL, 0, 0, 0, 0)]
        position = 0
        for sentence, window in windows.items():
            zone, is_own = self._zone(sentence, anchor), sentence == anchor.sentence
            at = _index_of(anchor, window) if is_own else 0
            if is_own:
                position = len(pieces) + at
            for index, piece in enumerate(window):
                mark = piece.mark
                if is_own and index == at:
                    mark = Feature.ANCHOR_AMOUNT if anchor.amount else Feature.ANCHOR_WORD
                elif isinstance(piece.value, AmountMention):
                    mark = _amount_mark(piece.value, anchor.amount)
                distance = _distance_row(index - at) if is_own else 0
                rows.append((piece.shape, zone, mark, Feature.ECHO if piece.word in echoes else 0, distance))
            pieces += window
            pieces.append(self._symbol("[SEP]"))
            rows.append((Feature.SYMBOL, zone, 0, 0, 0))
        ids = np.array([piece.id for piece in pieces], dtype=np.int64)
        return Passage(anchor, pieces, ids, np.array(rows, dtype=np.int64), position)

    def _windows(self, anchor: Anchor) -> dict[int, list[Piece]]:
        own = self._pieces(anchor.sentence)
        if others := self.outline.earlier_items(anchor):
            own = [piece for piece in own if not others.start <= piece.start < others.end]
        first = max(min(_index_of(anchor, own) - OWN_SENTENCE_PIECES // 2, len(own) - OWN_SENTENCE_PIECES), 0)
        own = own[first : first + OWN_SENTENCE_PIECES]
        context = self.outline.context(anchor)
        room = MOST_PIECES - len(own) - 2
        windows: dict[int, list[Piece]] = {}
        for sentence in context:
            if sentence == anchor.sentence:
                windows[sentence] = own
            elif room > 1:
                is_background = sentence < anchor.sentence and anchor.sentence > len(self.outline.head) + 1
                most = BACKGROUND_PIECES if is_background else OTHER_SENTENCE_PIECES
                windows[sentence] = self._pieces(sentence)[: min(most, room - 1)]
                room -= len(windows[sentence]) + 1
        return windows

    def _zone(self, sentence: int, anchor: Anchor) -> int:
        is_own = sentence == anchor.sentence
        if sentence < self.outline.title_sentences:
            return Feature.OWN_TITLE if is_own else Feature.TITLE
        if sentence in self.outline.head:
            return Feature.OWN_LEAD if is_own else Feature.LEAD
        return Feature.OWN if is_own else Feature.BEFORE if sentence < anchor.sentence else Feature.AFTER

    def _symbol(self, token: str, span: Span | None = None, value: AmountMention | None = None) -> Piece:
        start, end = span or (0, 0)
        return Piece(self._tokenizer.token_to_id(token) or 0, start, end, Feature.SYMBOL, value=value)

    def _pieces(self, sentence: int) -> list[Piece]:
        if sentence not in self._sentences:
            self._sentences[sentence] = self._split(sentence)
        return self._sentences[sentence]

    def _split(self, sentence: int) -> list[Piece]:
        """Datelines and tickers are left out and an amount shrinks to two pieces: a fifth less to encode."""
        text, span = self.outline.text, self.outline.sentences[sentence]
        amounts = self.outline.amounts.get(sentence, [])
        cuts: list[tuple[Span, AmountMention | None]] = [(Span(*m.span()), None) for m in TICKER.finditer(text, *span)]
        cuts += [(amount.span, amount) for amount in amounts]
        cuts += [(Span(a.span.end, a.conversion_span.end + 1), None) for a in amounts if a.conversion_span]
        cuts.sort(key=lambda cut: cut[0])
        at = span.start
        dateline = _DATELINE.match(text, *span)
        if dateline and not (amounts and amounts[0].span.start < dateline.end()):
            at = dateline.end()
        dates = find_dates(text, self.outline.document.published, span, self.outline.language)
        pieces: list[Piece] = []
        for cut, amount in cuts:
            pieces += self._words(Span(at, cut.start), dates)
            if amount:
                pieces += [self._symbol("$", cut, amount), self._symbol(_scale_word(amount), cut)]
            elif pieces and pieces[-1].shape != Feature.SYMBOL:
                pieces[-1] = pieces[-1]._replace(mark=Feature.BEFORE_TICKER)
            at = max(at, cut.end)
        return pieces + self._words(Span(at, span.end), dates) or [self._symbol("[UNK]", span)]

    def _words(self, span: Span, dates: list[DateMention]) -> list[Piece]:
        if span.end <= span.start:
            return []
        text = span.of(self.outline.text)
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        pieces: list[Piece] = []
        starts = {mention.span.start: mention for mention in dates}
        previous = None
        for piece_id, (start, end), word in zip(encoding.ids, encoding.offsets, encoding.word_ids, strict=True):
            first, capitalised = text[start], ""
            if word == previous:
                shape = Feature.CONTINUATION
            elif first.isupper():
                capitalised = text[slice(*encoding.word_to_chars(word or 0) or (start, end))]
                shape = Feature.UPPER if capitalised.isupper() else Feature.CAPITALISED
            else:
                shape = Feature.LOWER if first.isalpha() else Feature.SYMBOL
            previous = word
            mention = starts.get(span.start + start)
            mark = _date_mark(mention, self.outline.document.published) if mention else Feature.NONE
            pieces.append(
                Piece(piece_id, span.start + start, span.start + end, shape, mark, capitalised.lower(), mention)
            )
        return pieces


def asides(text: str, sentence: Span) -> list[Span]:
    """The dateline and the tickers, which say nothing of how names relate."""
    matches = (_DATELINE.match(text, *sentence), *TICKER.finditer(text, *sentence))
    return [Span(*match.span()) for match in matches if match]


def _index_of(anchor: Anchor, pieces: list[Piece]) -> int:
    return next((index for index, piece in enumerate(pieces) if piece.end > anchor.span.start), len(pieces) - 1)


def _distance_row(distance: int) -> int:
    steps = min(abs(distance).bit_length(), 8)
    return Feature.DISTANCE + 8 + (steps if distance > 0 else -steps)


def _scale_word(amount: AmountMention) -> str:
    value = amount.money.value
    return "billion" if value >= 10**9 else "million" if value >= 10**6 else "thousand" if value >= 1000 else "10"


def _amount_mark(other: AmountMention, own: AmountMention | None) -> int:
    if other.per_unit:
        return Feature.UNIT_PRICE
    for mine in (own.money, own.conversion) if own else ():
        for theirs in (other.money, other.conversion):
            if mine and theirs and mine.currency == theirs.currency:
                if mine.value == theirs.value:
                    return Feature.SAME_AMOUNT
                if abs(mine.value - theirs.value) * 16 <= mine.value:
                    return Feature.CLOSE_AMOUNT
                return Feature.LARGER_AMOUNT if theirs.value > mine.value else Feature.SMALLER_AMOUNT
    return Feature.OTHER_AMOUNT


def _date_mark(mention: DateMention, published: date | None) -> int:
    if mention.date is None or published is None:
        return Feature.UNRESOLVED_DATE
    age = (published - mention.date.earliest).days
    if mention.date.day and 0 <= age <= 7:
        return Feature.RECENT if age else Feature.TODAY
    return Feature.PAST if age >= 0 else Feature.FUTURE
