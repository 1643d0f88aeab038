"""From a document to its claims: the grammars find amounts, the gate thins them, the encoder reads the rest."""

from collections.abc import Iterable
from dataclasses import replace

from tokenizers import Tokenizer

from ..documents.claim import Claim, Kind, Party, Status, Terms
from ..documents.document import Document
from ..documents.language import Language
from ..documents.span import Span
from . import terms
from .anchors import Anchor, Outline
from .cast import Cast
from .confidence import Calibration, signs
from .encoder import Encoder
from .gate import Gate, cues
from .issuer import issuer_of
from .model import ExtractorSettings
from .passage import PassageMaker
from .predicates import choose_predicate
from .reading import Reading, read
from .runtime import in_runs
from .story import Story, tell_stories

# A reading below this neither makes a deal nor supports one.
_WORTH_KEEPING = 0.1


class TransactionExtractor:
    """Reads one language. A pure function of the document, the model's files and the settings."""

    def __init__(self, settings: ExtractorSettings, language: Language = Language.ENGLISH) -> None:
        self.settings, self.language = settings, language
        folder = settings.folder(language)
        self._tokenizer = Tokenizer.from_file(str(folder.tokenizer))
        self._gate = Gate.load(folder.gate)
        self._encoder = Encoder(folder.encoder)
        self._calibration = Calibration.load(folder.calibration)

    def claims(self, document: Document) -> list[Claim]:
        outline = Outline(document, self.language)
        claims: list[Claim] = []
        number = 0
        for story in self.stories(outline):
            confidence = self._calibration.confidence(signs(story))
            if confidence >= self.settings.min_confidence and (told := self._claims(outline, story, confidence)):
                claims += (replace(claim, deal_number=number) for claim in told)
                number += 1
        return claims

    def stories(self, outline: Outline) -> list[Story]:
        readings = self.readings(outline)
        if not readings:
            return []
        document = outline.document
        mentions = [span for reading in readings for span, _ in reading.mentions]
        opposed = [pair for reading in readings for pair in reading.opposed()]
        cast = Cast(outline.text, len(document.title or ""), mentions, opposed, issuer_of(document), outline.language)
        for reading in readings:
            reading.mentions = [mention for mention in reading.mentions if cast.is_named(mention[0])]
        return [story for story in tell_stories(readings, cast) if _is_a_deal(story)]

    def readings(self, outline: Outline) -> list[Reading]:
        maker = PassageMaker(outline, self._tokenizer)

        def read_all(anchors: Iterable[Anchor]) -> list[Reading]:
            return [read(outline, *scored) for scored in in_runs(map(maker.passage, anchors), self._encoder.score)]

        anchors = [anchor for anchor in outline.priced_anchors() if not outline.repeats_lead(anchor)]
        readings = read_all(anchor for anchor in anchors if self._gate.admits(cues(outline, anchor)))
        head_is_priced = any(r.anchor.sentence in outline.head and r.deal_probability >= 0.5 for r in readings)
        if not head_is_priced and (anchor := outline.unpriced_anchor()):
            readings += read_all([anchor])
        readings = [reading for reading in readings if reading.deal_probability >= _WORTH_KEEPING]
        return readings if self.settings.enforce_roles else _with_every_amount(readings, outline)

    def _claims(self, outline: Outline, story: Story, confidence: float) -> list[Claim]:
        text, leader, kind = outline.text, story.readings[0], story.kind
        date, _ = story.date
        claims: list[Claim] = []
        for reading in story.readings:
            anchor, sentence = reading.anchor, outline.sentences[reading.anchor.sentence]
            nearby = [sentence, *outline.head_sentences]
            predicate, is_noun = choose_predicate(text, kind, anchor.span, nearby, outline.language)
            if (is_noun and not self.settings.noun_predicates) or (claims and reading.deal_probability < 0.5):
                continue
            is_current = any(reading is current for current in story.current)
            claim = Claim(
                kind=kind,
                predicate=predicate.name,
                parties=_parties(story, anchor.span),
                amount=anchor.amount.money if anchor.amount else None,
                date=date if is_current else None,
                status=story.status if is_current else Status.PROPOSED,
                confidence=round(confidence * min(reading.deal_probability / leader.deal_probability, 1), 3),
                anchor=anchor.span,
                evidence=sentence,
                conversion=anchor.amount.conversion if anchor.amount else None,
                terms=_terms(outline, story, reading) if is_current else Terms(),
                superseded=not is_current,
                noun_predicate=is_noun,
                date_stated=is_current and any(date in current.stated_dates for current in story.current),
            )
            claims.append(claim)
        return claims


def _is_a_deal(story: Story) -> bool:
    if story.readings[0].anchor.amount is None:
        return story.kind == Kind.ACQUISITION and len({role for role, _ in story.parties.values()}) >= 2
    return bool(story.parties)


def _with_every_amount(readings: list[Reading], outline: Outline) -> list[Reading]:
    """Without enforced roles, each sum in a deal's sentence is a candidate for its price."""
    best = {r.anchor.sentence: r for r in sorted(readings, key=lambda reading: reading.deal_probability)}
    priced = [replace(best[a.sentence], anchor=a) for a in outline.priced_anchors() if a.sentence in best]
    return priced + [reading for reading in readings if reading.anchor.amount is None]


def _parties(story: Story, anchor: Span) -> tuple[Party, ...]:
    parties = (
        Party(role, member.name, story.mention(member, anchor), tuple(sorted(member.aliases)), member.ticker)
        for member, (role, _) in story.parties.items()
    )
    return tuple(sorted(parties, key=lambda party: (party.role != "payer", party.role, party.span)))


def _terms(outline: Outline, story: Story, reading: Reading) -> Terms:
    """Debt belongs to this reading's own figure; the rest may come from any current passage of the story."""
    text, language, amount = outline.text, outline.language, reading.anchor.amount
    others = [reading, *story.current]
    places = [(r.anchor.span, outline.sentences[r.anchor.sentence]) for r in others]
    if story.kind == Kind.INVESTMENT:
        if reading.anchor.sentence in outline.head:
            places += [(reading.anchor.span, sentence) for sentence in outline.head_sentences]
        round_ = next(filter(None, (terms.funding_round(text, *place, language) for place in places)), None)
        return Terms(stake_percent=next(filter(None, (r.stake_percent for r in others)), None), round=round_)
    if story.kind != Kind.ACQUISITION:
        return Terms()
    figure = amount and Span(amount.span.start, (amount.conversion_span or amount.span).end)
    in_currency = [r for r in others if _currency(r) in (None, _currency(reading))]
    return Terms(
        includes_debt=terms.includes_debt(text, figure, places[0][1], language) if figure else None,
        stake_percent=next(filter(None, (r.stake_percent for r in others)), None),
        price_per_share=next(filter(None, (r.price_per_share for r in in_currency)), None),
        paid_in=next(filter(None, (terms.paid_in(sentence.of(text), language) for _, sentence in places)), None),
    )


def _currency(reading: Reading) -> str | None:
    return reading.anchor.amount.money.currency if reading.anchor.amount else None
