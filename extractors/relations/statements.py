"""What the model makes of each pair of names in a sentence, with the signs of whether that is right."""

import math
import re
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ...documents.relation import EntityType, Stance, Tie
from ...documents.span import Span
from ..confidence import log_odds
from ..runtime import Scores, softmax
from . import columns
from .phrases import best_phrase
from .reader import Encoded, Name, Reader

# In a long list, a name is paired with the sentence's first and with this many on either side.
_NEIGHBOURS = 10
_LEAST_AFFINITY = -2.0
# A fact needs more than a bare majority over "former", "possible" and "denied".
_AFFIRMED = 0.7
_MIRRORS: dict[Tie | None, Tie] = {Tie.OWNS: Tie.SUBSIDIARY_OF, Tie.SUBSIDIARY_OF: Tie.OWNS}
_WORD = re.compile(r"\w+")

_ORGANISATION, _PERSON, _PLACE = EntityType
# The types that a tie's subject and object may have. A state may own and buy.
_ANY = set(EntityType)
_ENDS: dict[Tie | None, tuple[set[EntityType], set[EntityType]]] = {
    Tie.OWNS: (_ANY, {_ORGANISATION}),
    Tie.SUBSIDIARY_OF: ({_ORGANISATION}, _ANY),
    Tie.SHAREHOLDER_OF: (_ANY, {_ORGANISATION}),
    Tie.PARTNER_OF: ({_ORGANISATION, _PERSON}, {_ORGANISATION, _PERSON}),
    Tie.COMPETES_WITH: ({_ORGANISATION}, {_ORGANISATION}),
    Tie.SUPPLIES: ({_ORGANISATION}, {_ORGANISATION, _PLACE}),
    Tie.EXECUTIVE_OF: ({_PERSON}, {_ORGANISATION}),
    Tie.WORKS_FOR: ({_PERSON}, {_ORGANISATION}),
    Tie.FOUNDER_OF: ({_PERSON, _ORGANISATION}, {_ORGANISATION}),
    Tie.LOCATED_IN: ({_ORGANISATION, _PLACE}, {_PLACE}),
    Tie.OPERATES_IN: ({_ORGANISATION}, {_PLACE}),
}


class Statement(NamedTuple):
    subject: Span
    object: Span
    phrase: Span
    tie: Tie | None
    stance: Stance
    signs: dict[str, float]


def statements(text: str, reader: Reader, encoded: Encoded, names: list[Name]) -> Iterator[Statement]:
    pieces = encoded.pieces
    pairs = [
        (a, b, j - i - 1, affinity)
        for (i, a), (j, b) in combinations(enumerate(names), 2)
        if (i == 0 or j - i <= _NEIGHBOURS)
        and (affinity := float(encoded.affinities[a.rows.start, b.rows.start])) > _LEAST_AFFINITY
    ]
    if not pairs:
        return
    verdicts, edges = reader.pairs(encoded, [(a.rows, b.rows) for a, b, _, _ in pairs])
    links, stances = softmax(verdicts[:, columns.LINK]), softmax(verdicts[:, columns.STANCE])
    for index in np.flatnonzero(links[:, 0] < 0.5).tolist():
        first, second, between, affinity = pairs[index]
        tie, forward, chance = _link(links[index])
        subject, other = (first, second) if forward else (second, first)
        phrase, agreement = best_phrase(text, pieces, edges[index, :, columns.PHRASE], (first.rows, second.rows))
        if phrase is None or not _WORD.search(text, *phrase) or not fits(tie, subject.type, other.type):
            continue
        stance = 0 if stances[index, 0] >= _AFFIRMED else int(stances[index, 1:].argmax()) + 1
        ends = pieces.span(subject.rows), pieces.span(other.rows)
        signs = {
            "constant": 1,
            "link": log_odds(chance, 0.0005),
            "stance": log_odds(float(stances[index, stance]), 0.0005),
            "names": log_odds(min(first.confidence, second.confidence)),
            "affinity": min(affinity, 6),
            "phrase": agreement,
            "phrase's words": math.log(len(_WORD.findall(text, *phrase))),
            "phrase's distance": math.log1p(max(map(phrase.gap, ends)) / 10),
            "names between": math.log1p(between),
            "open": tie is None,
            "office": tie in (Tie.EXECUTIVE_OF, Tie.WORKS_FOR),
            "affirmed": stance == 0,
        }
        yield Statement(*ends, phrase, tie, columns.STANCES[stance], signs)


def fits(tie: Tie | None, subject: EntityType, other: EntityType) -> bool:
    subjects, others = _ENDS.get(tie, (_ANY, _ANY))
    return subject in subjects and other in others


def readings(subject: str, tie: Tie | None, other: str) -> frozenset[tuple[str, Tie | None, str]]:
    """Each way to say the same: "A owns B" is "B is a subsidiary of A"."""
    mirror = tie if tie and tie.is_symmetric else _MIRRORS.get(tie)
    return frozenset({(subject, tie, other), (other, mirror, subject) if mirror else (subject, tie, other)})


def _link(chances: Scores) -> tuple[Tie | None, bool, float]:
    """The likeliest tie, whether the first name is its subject, and its chance with that of its mirror image."""
    best = int(chances[1:].argmax()) + 1
    tie, forward = columns.LINKS[best] or (None, True)
    mirrored = chances[columns.LINKS.index((_MIRRORS[tie], not forward))] if tie in _MIRRORS else 0
    return tie, forward, float(chances[best] + mirrored)
