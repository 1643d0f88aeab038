"""The words and word pairs that a call's summary could use, described for the ranker."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ...documents.figure import Basis
from .call import Call
from .facts import Fact
from .features import Candidate
from .wordings import wordings

HABITS = 1 << 15
_TOKEN = re.compile(r"[a-z\d]+")
_MOST_USES = 5
_KINDS = 7
SHORTLIST = 14

# One word or two, and which use of them in a summary: the first, the second.
Phrase = tuple[str, int]


def count_phrases(text: str) -> Counter[str]:
    words = [word.removesuffix("s") or word for word in _TOKEN.findall(text)]
    return Counter([*words, *(f"{first} {second}" for first, second in pairwise(words))])


def habit_of(phrase: Phrase) -> int:
    words, use = phrase
    return zlib.crc32(f"{re.sub(r'[0-9]', '0', words)} {use}".encode()) % HABITS


def phrase_features(
    call: Call, ranked: Sequence[tuple[Candidate, float]], habits: NDArray
) -> tuple[list[Phrase], NDArray]:
    """For each phrase, the chances of the candidates whose plainest wording, other wordings or passage has it."""
    offers: dict[str, list[list[float]]] = defaultdict(lambda: [[], [], []])
    kinds: dict[str, list[float]] = {}
    seen = set()
    total = 0.0
    for (_, statement, fact), chance in ranked[:SHORTLIST]:
        texts = wordings(statement, fact) if fact else []
        # A figure that the call gives twice is one bullet.
        key = (fact.quantity.size, fact.metric, bool(fact.adjusted)) if fact else statement.span
        if key in seen:
            continue
        seen.add(key)
        total += chance
        worded = {phrase for text in texts for phrase in count_phrases(text)}
        if fact:
            kinds |= dict.fromkeys(worded - kinds.keys(), _kind(call, fact))
        plainest = count_phrases(texts[0] if texts else "").elements()
        for place, phrases in enumerate([plainest, sorted(worded), count_phrases(statement.sentence.text)]):
            for words in phrases:
                offers[words][place].append(chance)
    phrases, rows = [], []
    best = ranked[0][1] if ranked else 0
    for words, chances in offers.items():
        for use in range(min(max(map(len, chances)) + any(chances[:2]), _MOST_USES)):
            phrases.append((words, use))
            habit = habits[habit_of((words, use))]
            row = [habit, use, " " in words, any(map(str.isdigit, words)), total, len(call.statements)]
            for some in chances:
                row += [sum(some), some[0] if some else 0, some[use] if use < len(some) else 0]
            rows.append([*row, best, *kinds.get(words, [-1] * _KINDS)])
    return phrases, np.array(rows, dtype=np.float32).reshape(-1, 16 + _KINDS)


def _kind(call: Call, fact: Fact) -> list[float]:
    """Of the likeliest figure that offers a phrase. Speakers round large sums, which editors then give exactly."""
    quantity = fact.quantity
    return [
        fact.metric == "EPS",
        fact.metric == "revenue",
        fact.basis == Basis.GUIDANCE,
        bool(fact.adjusted),
        fact.period == call.period,
        quantity.scale,
        len(quantity.digits[0].as_tuple().digits),
    ]
