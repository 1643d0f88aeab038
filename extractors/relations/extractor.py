"""From a document to its relations, and from a given pair of names to the words that relate them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ...documents.document import Document
from ...documents.language import Language
from ...documents.relation import EntityType, Relation, Stance, Tie
from ...documents.sentences import split_sentences
from ...documents.span import Span
from ..gate import Gate
from ..passage import asides
from ..runtime import Scores, softmax
from . import columns
from .model import RelationFolder, RelationSettings
from .naming import Naming
from .phrases import best_phrase, mention_pairs
from .pieces import MOST_PIECES, Pieces
from .reader import Encoded, Name, Reader
from .screening import cues

_ORGANISATION, _PERSON, _PLACE = EntityType
# The types that a tie's subject and object may have. A state may own, partner and buy.
_ANY, _BODY = set(EntityType), {_ORGANISATION, _PLACE}
_ENDS = {
    Tie.OWNS: (_ANY, {_ORGANISATION}),
    Tie.SUBSIDIARY_OF: ({_ORGANISATION}, _ANY),
    Tie.SHAREHOLDER_OF: (_ANY, {_ORGANISATION}),
    Tie.EXECUTIVE_OF: ({_PERSON}, {_ORGANISATION}),
    Tie.WORKS_FOR: ({_PERSON}, {_ORGANISATION}),
    Tie.FOUNDER_OF: ({_PERSON, _ORGANISATION}, {_ORGANISATION}),
    Tie.LOCATED_IN: (_BODY, {_PLACE}),
    Tie.OPERATES_IN: ({_ORGANISATION}, {_PLACE}),
}
# In a long list, a name is paired with the sentence's first and with this many on either side.
_NEIGHBOURS = 10
# A fact needs more than a bare majority over "former", "possible" and "denied".
_AFFIRMED = 0.7
_LEAST_AFFINITY = -3.0
_RELATED_SCORE = -0.5
_WORD = re.compile(r"\w")


class _Statement(NamedTuple):
    subject: Span
    object: Span
    phrase: Span
    tie: Tie | None
    stance: Stance
    confidence: float


class RelationExtractor:
    """A pure function of the document, the model's files and the settings."""

    def __init__(self, settings: RelationSettings) -> None:
        self._threshold = settings.relation_threshold
        folder = RelationFolder(settings.relations_model)
        self._reader, self._gate = Reader(folder), Gate.load(folder.gate)
        self._encoded = lru_cache(maxsize=64)(self._encode)

    def relations(self, document: Document, language: Language) -> list[Relation]:
        """In the order of the text. A relation that the document repeats is given once, where it is surest."""
        text, mentions, stated = document.text, dict[Span, EntityType](), list[tuple[_Statement, Span]]()
        for sentence in split_sentences(text, language):
            skipped = asides(text, sentence)
            if not ((found := cues(text, sentence, skipped)) and self._gate.admits(found)):
                continue
            for encoded in self._read(text, sentence, skipped):
                names = encoded.names()
                mentions |= {encoded.pieces.span(name.rows): name.type for name in names}
                stated += ((statement, sentence) for statement in self._statements(text, encoded, names))
        if not stated:
            return []
        naming = Naming(document, language, mentions, [(one.subject, one.object) for one, _ in stated])
        kept: dict[object, Relation] = {}
        for (*ends, phrase, tie, stance, confidence), sentence in sorted(stated, key=lambda pair: -pair[0].confidence):
            subject, other = map(naming.named, ends)
            if subject and other and subject.name != other.name and _fits(tie, subject.type, other.type):
                names = (
                    frozenset((subject.name, other.name)) if tie and tie.is_symmetric else (subject.name, other.name)
                )
                relation = Relation(subject, other, phrase, tie, stance, round(confidence, 3), sentence)
                kept.setdefault((names, tie or phrase.of(text).casefold(), stance), relation)
        return sorted(
            kept.values(), key=lambda relation: (relation.phrase, relation.subject.span, relation.object.span)
        )

    def names(self, text: str, language: Language) -> dict[Span, EntityType]:
        """Every mention of an organisation, a person or a place."""
        return {
            encoded.pieces.span(name.rows): name.type
            for sentence in split_sentences(text, language)
            for encoded in self._read(text, sentence, asides(text, sentence))
            for name in encoded.names()
        }

    def pair(self, sentence: str, one: str, other: str) -> tuple[bool, Span | None]:
        """Whether the two are related, and the best phrase either way. Raises ValueError if the sentence lacks them."""
        spans = next(mention_pairs(one, other, sentence), None)
        pieces, encoded = self._encoded(sentence)
        if spans and encoded is None:
            middle = sum(rows.start for rows in map(pieces.rows, spans) if rows) // 2
            encoded = self._reader.encode(pieces.window(max(middle - MOST_PIECES // 2, 1)))
        if spans is None or encoded is None:
            raise ValueError(f"the sentence does not have both {one!r} and {other!r}")
        first, second = map(encoded.pieces.rows, sorted(spans))
        if first is None or second is None:
            raise ValueError(f"{one!r} and {other!r} stand more than {MOST_PIECES} word pieces apart")
        (scores,) = self._reader.pairs(encoded, [(first, second)])
        phrase = best_phrase(sentence, encoded.pieces, scores[:, columns.LOOSE_PHRASE], (first, second))
        return phrase is not None and bool(scores[0, columns.RELATED] > _RELATED_SCORE), phrase

    def _encode(self, sentence: str) -> tuple[Pieces, Encoded | None]:
        pieces = Pieces.of(self._reader.tokenizer, sentence, Span(0, len(sentence)))
        return pieces, self._reader.encode(pieces) if len(pieces) <= MOST_PIECES else None

    def _read(self, text: str, sentence: Span, skipped: list[Span]) -> Iterator[Encoded]:
        return map(self._reader.encode, Pieces.of(self._reader.tokenizer, text, sentence, skipped).windows())

    def _statements(self, text: str, encoded: Encoded, names: list[Name]) -> Iterator[_Statement]:
        pieces = encoded.pieces
        pairs = [(a, b) for (i, a), (j, b) in combinations(enumerate(names), 2) if i == 0 or j - i <= _NEIGHBOURS]
        pairs = [(a, b) for a, b in pairs if encoded.affinities[a.rows.start, b.rows.start] > _LEAST_AFFINITY]
        if not pairs:
            return
        scores = self._reader.pairs(encoded, [(a.rows, b.rows) for a, b in pairs])
        links = softmax(scores[:, 0, columns.LINK])
        for index in np.flatnonzero(1 - links[:, 0] >= self._threshold).tolist():
            first, second = pairs[index]
            tie, forward, chance = _link(links[index])
            stance = _stance(softmax(scores[index, 0, columns.STANCE]))
            confidence = chance * min(first.confidence, second.confidence)
            edges = scores[index, :, columns.PHRASE]
            if confidence >= self._threshold and (
                phrase := best_phrase(text, pieces, edges, (first.rows, second.rows))
            ):
                subject, other = (first, second) if forward else (second, first)
                if _WORD.search(text, *phrase):
                    yield _Statement(
                        pieces.span(subject.rows), pieces.span(other.rows), phrase, tie, stance, confidence
                    )


def _link(chances: Scores) -> tuple[Tie | None, bool, float]:
    """The likeliest tie, whether the first name is its subject, and its chance with that of its mirror image."""
    best = int(chances[1:].argmax()) + 1
    tie, forward = columns.LINKS[best] or (None, True)
    mirror = {Tie.OWNS: Tie.SUBSIDIARY_OF, Tie.SUBSIDIARY_OF: Tie.OWNS}.get(tie) if tie else None
    return tie, forward, float(chances[best] + (chances[columns.LINKS.index((mirror, not forward))] if mirror else 0))


def _stance(chances: Scores) -> Stance:
    return Stance.AFFIRMED if chances[0] >= _AFFIRMED else columns.STANCES[int(chances[1:].argmax()) + 1]


def _fits(tie: Tie | None, subject: EntityType, other: EntityType) -> bool:
    subjects, others = _ENDS.get(tie, (_ANY, _ANY)) if tie else (_ANY, _ANY)
    return subject in subjects and other in others
