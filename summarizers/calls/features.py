"""Describes each thing that a bullet could be about, for the ranker."""

import math
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...documents.figure import Basis
from .call import Call, Statement
from .facts import Fact, Role
from .metrics import COMMON_NAMES
from .periods import Stretch, is_after, quarters_done

BUCKETS = 1 << 17
_TOKEN = re.compile(r"[a-z][a-z&'-]*|#+|§+|[,;]")
_NEWS = re.compile(r"\b(?:guidance|outlook|dividend|expect|anticipate|suspend|withdr|announc|repurchase)")
_HEADLINES = ("EPS", "revenue", "FFO per share", "net income", "EBITDA", "comparable sales", "dividend per share")


class Candidate(NamedTuple):
    """A figure, or with no `fact` a statement without one, such as that guidance is withdrawn."""

    place: int
    statement: Statement
    fact: Fact | None


def find_candidates(call: Call) -> list[Candidate]:
    candidates = []
    for place, statement in enumerate(call.statements):
        candidates += [Candidate(place, statement, fact) for fact in statement.facts if _is_news(call, fact)]
        if not statement.facts and _NEWS.search(statement.sentence.text):
            candidates.append(Candidate(place, statement, None))
    return candidates


def _is_news(call: Call, fact: Fact) -> bool:
    """A result of an earlier period is not."""
    is_stale = fact.mention is not None and fact.mention.stretch == Stretch.PAST
    if fact.basis == Basis.REPORTED and fact.period and call.period:
        is_stale = quarters_done(fact.period) != quarters_done(call.period) or is_after(call.period, fact.period)
    is_growth = fact.role == Role.CHANGE and fact.quantity.unit == "%"
    return (fact.role == Role.LEVEL or is_growth) and fact.metric is not None and not is_stale


def word_features(call: Call, candidates: Sequence[Candidate]) -> list[list[int]]:
    """Hashed, so that a model holds none of the words that it was trained on."""
    return [sorted({zlib.crc32(cue.encode()) % BUCKETS for cue in _cues(call, one)}) for one in candidates]


def word_scores(weights: NDArray, call: Call, candidates: Sequence[Candidate]) -> NDArray:
    """By a linear model of `word_features`, with its intercept last."""
    return np.array([weights[[*cues, -1]].sum(dtype=float) for cues in word_features(call, candidates)])


def _tokens(masked: str) -> list[str]:
    return [token[0] if token[0] in "#§" else token for token in _TOKEN.findall(masked)]


def _cues(call: Call, candidate: Candidate) -> Iterator[str]:
    fact, masked = candidate.fact, candidate.statement.sentence.masked
    words = _tokens(masked)
    if fact is None:
        yield "wordy"
        yield from (f"w {word}" for word in words)
        yield from (f"w {first} {second}" for first, second in pairwise(words))
        return
    before, after = _tokens(masked[: fact.quantity.start])[::-1], _tokens(masked[fact.quantity.end :])
    for length in (1, 2, 3):
        yield f"b{length} {before[:length]}"
        yield f"a{length} {after[:length]}"
    yield from (f"b {word}" for word in before[:8])
    yield from (f"a {word}" for word in after[:5])
    yield from (f"s {word}" for word in words)
    if candidate.place:
        yield from (f"p {word}" for word in _tokens(call.statements[candidate.place - 1].sentence.masked)[:12])
    yield f"opens {words[:2]}"
    kind = f"{fact.metric} {fact.role} {fact.basis} {_shape(fact)}"
    when = _when(call, fact)
    yield from (kind, f"{kind} {when}", f"{kind} {fact.adjusted}", f"{kind} {bool(fact.scope)} {when}")
    yield from (f"{fact.metric} {bool(fact.scope)}", f"{fact.basis} {when} {quarters_done(call.period)}", _shape(fact))
    yield from (f"scope {word}" for word in fact.scope)
    yield f"named {fact.wording}"


def _shape(fact: Fact) -> str:
    quantity = fact.quantity
    return f"{'money' if quantity.is_money else quantity.unit} {quantity.scale > 0} {quantity.high is not None}"


def _when(call: Call, fact: Fact) -> int:
    if fact.period is None:
        return 0 if fact.mention else 1
    return 2 if fact.period == call.period else 3 if fact.period.quarter else 4 if fact.period.half else 5


def context_features(call: Call, candidates: Sequence[Candidate], scores: NDArray) -> NDArray:
    """Sets each candidate, and its score by words alone, against the rest of the call."""
    facts = [candidate.fact for candidate in candidates]
    keys: list[list[Hashable]] = [
        [(fact.quantity.size, fact.metric) if fact else row for row, fact in enumerate(facts)],
        [fact and (fact.metric, fact.role, fact.basis, fact.period, fact.adjusted is True) for fact in facts],
        [fact and (fact.metric, fact.basis) for fact in facts],
        [fact and fact.basis for fact in facts],
        [candidate.place for candidate in candidates],
        [0] * len(facts),
    ]
    columns = [scores[:, None], *(_within(key, scores, facts) for key in keys)]
    best: dict[Hashable, float] = defaultdict(lambda: -12.0)
    for fact, score in zip(facts, scores, strict=True):
        if fact:
            best[fact.metric, fact.basis] = max(best[fact.metric, fact.basis], score)
    whole = [best[metric, basis] for metric in _HEADLINES[:4] for basis in Basis] + [quarters_done(call.period)]
    metrics = Counter(fact.metric for fact in facts if fact)
    whole += [len(call.statements), metrics["net interest income"], metrics["comparable sales"]]
    own = [[*whole, one.place, one.place / len(call.statements), *traits(call, one)] for one in candidates]
    return np.hstack([*columns, np.array(own, dtype=float)]).astype(np.float32)


def _within(keys: Sequence[Hashable], scores: NDArray, facts: Sequence[Fact | None]) -> NDArray:
    groups: dict[Hashable, list[int]] = defaultdict(list)
    for row, key in enumerate(keys):
        groups[key].append(row)
    sizes = np.array([math.log1p(abs(fact.quantity.low)) if fact else 0.0 for fact in facts])
    columns = np.zeros((len(keys), 7))
    for rows in groups.values():
        own = scores[rows]
        columns[rows, :3] = len(rows), own.max(), (1 / (1 + np.exp(-own))).sum()
        columns[rows, 3] = own - own.max()
        columns[rows, 4] = np.argsort(np.argsort(-own, kind="stable"), kind="stable")
        columns[rows, 5] = np.arange(len(rows))
        columns[rows, 6] = sizes[rows] - sizes[rows].max()
    return columns


def traits(call: Call, candidate: Candidate) -> list[float]:
    fact, statement = candidate.fact, candidate.statement
    shared = [len(statement.sentence.text), len(statement.facts), statement.sentence.looks_ahead]
    if fact is None:
        return [*shared, *[-1] * (15 + len(_HEADLINES))]
    quantity = fact.quantity
    return [
        *shared,
        *(fact.metric == name for name in _HEADLINES),
        fact.metric in COMMON_NAMES,
        fact.role == Role.LEVEL,
        fact.basis == Basis.GUIDANCE,
        {False: 0, None: 1, True: 2}[fact.adjusted],
        fact.negative,
        len(fact.scope),
        _when(call, fact),
        fact.mention is not None,
        quantity.is_money,
        quantity.high is not None,
        quantity.scale,
        len(quantity.digits[0].as_tuple().digits),
        quantity.start,
        statement.facts.index(fact),
        any(other.role == Role.LEVEL and other.metric == fact.metric for other in statement.facts if other is not fact),
    ]
