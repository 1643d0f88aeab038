"""From a document to its relations, and from a given pair of names to the words that relate them."""

from collections.abc import Iterator
from functools import lru_cache

from ...documents.document import Document
from ...documents.language import Language
from ...documents.relation import EntityType, Relation
from ...documents.sentences import split_sentences
from ...documents.span import Span
from ..confidence import Calibration
from ..gate import Gate
from ..passage import asides
from ..runtime import in_runs
from . import columns
from .model import RelationFolder, RelationSettings
from .naming import Naming
from .phrases import best_phrase, mention_pairs
from .pieces import MOST_PIECES, Pieces
from .reader import Encoded, Name, Reader
from .screening import cues
from .statements import Statement, fits, readings, statements

_RELATED_SCORE = -0.5


class RelationExtractor:
    """A pure function of the document, the model's files and the settings."""

    def __init__(self, settings: RelationSettings) -> None:
        self._threshold = settings.relation_threshold
        folder = RelationFolder(settings.relations_model)
        self._reader, self._gate = Reader(folder), Gate.load(folder.gate)
        self._calibration = Calibration.load(folder.calibration)
        self._encoded = lru_cache(maxsize=64)(self._encode)

    def relations(self, document: Document, language: Language) -> list[Relation]:
        """In the order of the text. A relation that the document repeats is given once, where it is surest."""
        text, mentions, stated = document.text, dict[Span, EntityType](), list[tuple[float, Statement, Span]]()
        for sentence, encoded, names in self._read(text, language, screened=True):
            mentions |= {encoded.pieces.span(name.rows): name.type for name in names}
            for one in statements(text, self._reader, encoded, names):
                if (confidence := self._calibration.confidence(one.signs)) >= self._threshold:
                    stated.append((confidence, one, sentence))
        if not stated:
            return []
        naming = Naming(document, language, mentions, [(one.subject, one.object) for _, one, _ in stated])
        kept: dict[object, Relation] = {}
        for confidence, (*ends, phrase, tie, stance, _), sentence in sorted(stated, key=lambda entry: -entry[0]):
            subject, other = map(naming.named, ends)
            if subject and other and subject.name != other.name and fits(tie, subject.type, other.type):
                meaning = readings(subject.name, tie, other.name), None if tie else phrase.of(text).casefold(), stance
                kept.setdefault(meaning, Relation(subject, other, phrase, tie, stance, round(confidence, 3), sentence))
        return sorted(
            kept.values(), key=lambda relation: (relation.phrase, relation.subject.span, relation.object.span)
        )

    def names(self, text: str, language: Language) -> dict[Span, EntityType]:
        """Every mention of an organisation, a person or a place."""
        return {
            encoded.pieces.span(name.rows): name.type
            for _, encoded, names in self._read(text, language, screened=False)
            for name in names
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
        (verdict,), (edges,) = self._reader.pairs(encoded, [(first, second)])
        phrase, _ = best_phrase(sentence, encoded.pieces, edges[:, columns.LOOSE_PHRASE], (first, second))
        return phrase is not None and bool(verdict[columns.RELATED] > _RELATED_SCORE), phrase

    def _encode(self, sentence: str) -> tuple[Pieces, Encoded | None]:
        pieces = Pieces.of(self._reader.tokenizer, sentence, Span(0, len(sentence)))
        return pieces, self._reader.encode(pieces) if len(pieces) <= MOST_PIECES else None

    def _read(self, text: str, language: Language, screened: bool) -> Iterator[tuple[Span, Encoded, list[Name]]]:
        windows = (
            (sentence, window)
            for sentence, skipped in ((one, asides(text, one)) for one in split_sentences(text, language))
            if not screened or ((found := cues(text, sentence, skipped)) and self._gate.admits(found))
            for window in Pieces.of(self._reader.tokenizer, text, sentence, skipped).windows()
        )
        for (sentence, _), encoded in in_runs(windows, lambda entry: self._reader.encode(entry[1])):
            yield sentence, encoded, encoded.names()
