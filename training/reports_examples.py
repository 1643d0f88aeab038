"""A report and its reference summaries as arrays to learn from."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..summarizers.annual.features import Encoded, encode, shape_of
from ..summarizers.annual.outline import Piece
from ..summarizers.annual.wording import terms_of

WORDS = 1000
# The pieces that compete for the budget in each training step, unless the references lie further in.
_FRONT = 900
_ROUGE_TOKEN = re.compile(r"[a-z0-9]+")


class Terms:
    """Numbers every term on first sight, and counts the reports in whose front it stands."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.reports: Counter[str] = Counter()

    def add(self, pieces: Sequence[Piece], front: int) -> None:
        for term in dict.fromkeys(term for piece in pieces for term in piece.terms):
            self.numbers.setdefault(shape_of(term), len(self.numbers) + 1)
        self.reports.update(dict.fromkeys((shape_of(term) for piece in pieces[:front] for term in piece.terms), 1))


class Contest(NamedTuple):
    """All that ROUGE-2 needs to know of any choice among the readable pieces `candidates`."""

    candidates: NDArray
    words: NDArray
    # Each word pair in the candidates, and the candidate that holds it.
    pairs: NDArray
    owners: NDArray
    # The pair that two neighbours make when both are chosen.
    joints: NDArray
    # For each reference, how often it has each pair, and its length.
    counts: NDArray
    lengths: NDArray


class Example(NamedTuple):
    encoded: Encoded
    # From 0 to 1: how wholly each piece is in the references, the short ones counting for more.
    worth: NDArray
    front: int
    contest: Contest


def make_example(pieces: Sequence[Piece], summaries: Sequence[str], terms: Terms) -> Example:
    references = [terms_of(summary) for summary in summaries]
    known = [set(pairwise(reference)) for reference in references]
    shares = np.zeros((len(pieces), len(references)))
    for index, piece in enumerate(pieces):
        if pairs := set(pairwise(piece.terms)):
            shares[index] = [len(pairs & reference) / len(pairs) for reference in known]
    weights = 2 * WORDS / (WORDS + np.array([len(reference) for reference in references]))
    # Cubed, so that the pairs that any two texts share count for nothing.
    worth = np.minimum((shares**3 * weights).mean(axis=1) / 1.5, 1).astype(np.float32)
    mass = np.cumsum(worth * [piece.words * piece.readable for piece in pieces])
    first = next(index for index, piece in enumerate(pieces) if piece.readable)
    front = min(max(_FRONT, int(np.searchsorted(mass, 0.5 * mass[-1])) + 100, first + 100), len(pieces))
    terms.add(pieces, front)
    return Example(encode(pieces, terms.numbers), worth, front, _contest(pieces[:front], summaries))


def _contest(pieces: Sequence[Piece], summaries: Sequence[str]) -> Contest:
    candidates = [index for index, piece in enumerate(pieces) if piece.readable]
    tokens = [_ROUGE_TOKEN.findall(pieces[index].text.lower()) for index in candidates]
    numbers: dict[tuple[str, ...], int] = {}
    pairs = [numbers.setdefault(pair, len(numbers)) for row in tokens for pair in pairwise(row)]
    joints = [numbers.setdefault((*left[-1:], *right[:1]), len(numbers)) for left, right in pairwise(tokens)]
    references: list[Counter[tuple[str, ...]]] = [
        Counter(pairwise(_ROUGE_TOKEN.findall(summary.lower()))) for summary in summaries
    ]
    return Contest(
        np.array(candidates),
        np.array([pieces[index].words for index in candidates], dtype=np.float32),
        np.array(pairs, dtype=np.int64),
        np.repeat(np.arange(len(tokens)), [max(len(row) - 1, 0) for row in tokens]),
        np.array(joints, dtype=np.int64),
        np.array([[reference.get(pair, 0) for pair in numbers] for reference in references], dtype=np.float32),
        np.array([reference.total() for reference in references], dtype=np.float32),
    )
