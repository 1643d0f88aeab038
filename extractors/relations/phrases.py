"""Chooses the words that state a relation."""

import re
from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np

from ...documents.span import Span
from ..runtime import Scores, softmax
from .pieces import Pieces, Rows

_WORD = re.compile(r"\w+")
_EDGES = 6
_MOST_MENTIONS = 50


def best_phrase(text: str, pieces: Pieces, edges: Scores, names: Iterable[Rows]) -> tuple[Span | None, float]:
    """The span clear of the names that is expected to share most words with the true one, and that share."""
    names = tuple(names)
    allowed = np.stack([pieces.opens, pieces.closes])
    for name in names:
        allowed[:, name.start : name.stop] = False
    masked = np.where(allowed, edges.T, -np.inf)
    starts, lasts = np.argsort(-masked, axis=1)[:, :_EDGES].tolist()
    scores = {
        Rows(start, last + 1): score
        for start, last in product(starts, lasts)
        if start <= last and (score := masked[0, start] + masked[1, last]) > -np.inf
        if not any(start < name.start < last for name in names)
    }
    if not scores:
        return None, 0
    chances = softmax(np.array(list(scores.values()), dtype=np.float32)).tolist()
    likely = [(pieces.span(rows), chance) for rows, chance in zip(scores, chances, strict=True) if chance > 0.01]
    words = {span: set(_WORD.findall(span.of(text).lower())) or {span.of(text)} for span, _ in likely}

    def overlap(one: Span) -> float:
        return sum(chance * len(words[one] & words[other]) / len(words[one] | words[other]) for other, chance in likely)

    return max(((span, overlap(span)) for span, _ in likely), key=lambda found: found[1])


def mentions_of(name: str, sentence: str) -> list[Span]:
    """Where the name stands: as whole words if anywhere, as written if so, and whatever its punctuation."""
    letters = r"\s*".join(map(re.escape, re.findall(r"\w+|\S", name)))
    words = r"\W{0,4}".join(_WORD.findall(name)) or letters
    for pattern in (rf"(?<!\w){letters}(?!\w)", rf"(?i)(?<!\w){words}(?!\w)", f"(?i){words}") if letters else ():
        if found := [Span(*match.span()) for match in re.finditer(pattern, sentence)]:
            return found[:_MOST_MENTIONS]
    return []


def mention_pairs(one: str, other: str, sentence: str) -> Iterator[tuple[Span, Span]]:
    """Mentions of the two names that do not overlap, the nearest first."""
    pairs = product(mentions_of(one, sentence), mentions_of(other, sentence))
    return iter(
        sorted((pair for pair in pairs if not pair[0].overlaps(pair[1])), key=lambda pair: pair[0].gap(pair[1]))
    )
