"""Describes what could make the rules misread a figure, for the model that says how far to trust a reading."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ...documents.figure import Basis
from .call import Call, Statement
from .facts import Fact, Role
from .features import Candidate, traits
from .periods import Stretch, quarters_done
from .topics import NAME

_FAR = 30
_SUBJECTS = [
    re.compile(pattern)
    for pattern in (
        r"\b(?:segments?|divisions?|business(?:es)?|brands?|regions?)\b",
        r"\b(?:consolidated|total company|overall|enterprise)\b",
        r"\b(?:guidance|outlook)\b",
        r"^(?:(?:now|next|and|so|finally),? )*(?:turning|moving|starting|looking|let me|let's)",
        r"\b(?:adjusted|non-gaap|excluding)\b",
        r"\b(?:acqui|divest)",
    )
]
_STRETCHES = (Stretch.QUARTER, Stretch.YEAR, Stretch.OTHER, Stretch.HALF)


def doubt_features(call: Call, candidates: Sequence[Candidate], scores: NDArray) -> NDArray:
    """A row for each candidate, which must have a fact. `scores` are by the words around it alone."""
    distances = _distances(call)
    kin: dict[tuple, list[tuple[int, Fact]]] = defaultdict(list)
    for place, statement in enumerate(call.statements):
        for fact in statement.facts:
            kin[_kind(fact)].append((place, fact))
    rows = []
    for candidate, score in zip(candidates, scores, strict=True):
        place, statement, fact = candidate
        assert fact
        rows.append(
            [
                *(score, place, place / len(call.statements), quarters_done(call.period)),
                *traits(call, candidate),
                *distances[place],
                *_in_sentence(call, statement, fact),
                *_among(fact, place, kin[_kind(fact)]),
            ]
        )
    return np.array(rows, dtype=np.float32)


def _kind(fact: Fact) -> tuple:
    return fact.metric, fact.role, fact.quantity.unit


def _signs(call: Call, statement: Statement) -> Iterator[bool]:
    sentence = statement.sentence
    yield from (bool(subject.search(sentence.text)) for subject in _SUBJECTS)
    yield bool(NAME.search(statement.span.of(call.text)))
    yield any(fact.scope for fact in statement.facts)
    yield any(fact.scope and fact.metric == "revenue" for fact in statement.facts)
    yield any(fact.metric == "EPS" for fact in statement.facts)
    yield any(fact.basis == Basis.GUIDANCE for fact in statement.facts)
    named = {mention.stretch for mention in sentence.mentions if not mention.is_compared}
    yield from (stretch in named for stretch in _STRETCHES)


def _distances(call: Call) -> NDArray:
    """For each statement and each sign of a subject: whether it shows it, and how long ago one before it did."""
    shown = np.array([[*_signs(call, statement)] for statement in call.statements])
    places = np.arange(len(shown))[:, None]
    last = np.maximum.accumulate(np.where(shown, places, -_FAR), axis=0)
    since = np.minimum(places - np.vstack([np.full_like(last[:1], -_FAR), last[:-1]]), _FAR)
    quarter, year, other, _ = since[:, -len(_STRETCHES) :].T
    return np.column_stack([shown, since, quarter - year, quarter - other, since[:, 0] - since[:, 1]])


def _in_sentence(call: Call, statement: Statement, fact: Fact) -> list[float]:
    sentence, start = statement.sentence, fact.quantity.start
    passage = statement.span.of(call.text)
    named_at = sentence.text.rfind(fact.wording.rpartition(" ")[2], 0, start)
    return [
        fact.is_direct,
        fact.bound,
        len(fact.terms) + len(fact.qualifiers),
        len(call.ordinary.intersection(fact.scope)),
        len(fact.wording.split()),
        start - named_at if named_at >= 0 else -1,
        named_at,
        {False: 0, None: 1, True: 2}[sentence.tense_at(start)],
        len(NAME.findall(passage, 0, start)),
        len(NAME.findall(passage, start)),
        passage[0].islower(),
        len(sentence.mentions),
        start - fact.mention.end if fact.mention else 999,
        statement.span.start - statement.context.end if statement.context and not fact.mention else -1,
        (fact.period.year or 0) - (call.period.year or 0) if fact.period and call.period else -9,
        sum(other.role == Role.UNCLEAR for other in statement.facts),
        sum(_kind(other) == _kind(fact) for other in statement.facts),
        math.log1p(abs(fact.quantity.low)),
    ]


def _among(fact: Fact, place: int, kin: list[tuple[int, Fact]]) -> list[float]:
    """A second value for one figure is a part's or another period's, and its size tells which."""
    same = [
        (at, one) for at, one in kin if (one.basis, one.scope, one.adjusted) == (fact.basis, fact.scope, fact.adjusted)
    ]
    rivals = [at for at, one in same if one.period == fact.period and one.values != fact.values]
    echoes = [one for _, one in kin if one is not fact and one.values == fact.values]
    whole = [one for _, one in kin if one is not fact and not one.scope and one.values != fact.values]
    results = [one for one in whole if one.basis == Basis.REPORTED]
    groups = (
        results,
        [one for one in results if one.mention and one.period and one.period.quarter],
        [one for one in whole if one.period and not one.period.quarter],
        [one for one in whole if one.basis == fact.basis and one.period == fact.period],
        [one for _, one in kin if one.scope and one.basis == fact.basis and one is not fact],
    )
    return [
        sum(at < place for at in rivals),
        sum(at >= place for at in rivals),
        sum(at < place for at, _ in kin),
        sum(bool(one.scope) for _, one in kin),
        len(echoes),
        sum(one.scope != fact.scope for one in echoes),
        sum(one.period != fact.period for one in echoes),
        sum(bool(one.adjusted) != bool(fact.adjusted) for one in echoes),
        *(_ratio(fact, group) for group in groups),
    ]


def _ratio(fact: Fact, others: list[Fact]) -> float:
    largest = max((abs(one.quantity.low) for one in others), default=0)
    return float(abs(fact.quantity.low) / largest) if largest else -1
