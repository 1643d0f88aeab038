"""Fits a relation's confidence on sentences that the model was not trained on."""

from collections.abc import Iterable

from ...documents.relation import Stance
from ...documents.span import Span
from ...extractors.passage import asides
from ...extractors.relations.model import RelationFolder
from ...extractors.relations.pieces import Pieces
from ...extractors.relations.reader import Reader
from ...extractors.relations.statements import Statement, readings, statements
from ..calibration import Outcome
from .labels import Link, Sentence


def outcomes(folder: RelationFolder, sentences: Iterable[Sentence]) -> list[Outcome]:
    """Each statement's signs, and whether its names, tie, direction and stance are all as labelled."""
    reader, found = Reader(folder), []
    for sentence in sentences:
        text, whole = sentence.text, Span(0, len(sentence.text))
        right = {_meaning(link, text) for link in sentence.links}
        for encoded in map(reader.encode, Pieces.of(reader.tokenizer, text, whole, asides(text, whole)).windows()):
            found += (
                (one.signs, _meaning(one, text) in right) for one in statements(text, reader, encoded, encoded.names())
            )
    return found


def _meaning(link: Link | Statement, text: str) -> tuple[object, Stance | None]:
    return readings(link.subject.of(text).rstrip("."), link.tie, link.object.of(text).rstrip(".")), link.stance
