"""What the network is told about each piece of a report. Training and summarising share this."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .outline import Form, Piece
from .sections import Section

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]

# The narrative lies within this many terms of the start of nearly every report.
_FRONT = 12_000


class Encoded(NamedTuple):
    """`terms` are rows of the vocabulary, 0 for the unknown; piece n has those from `bounds[n]` to `bounds[n + 1]`."""

    terms: Integers
    bounds: Integers
    layout: Floats


def shape_of(term: str) -> str:
    """Figures mean nothing to a vocabulary but their kind."""
    if not term[0].isdigit():
        return term
    return "<year>" if len(term) == 4 and term[:2] in ("19", "20") else "<whole>" if term.isdigit() else "<figure>"


def encode(pieces: Sequence[Piece], vocabulary: Mapping[str, int]) -> Encoded:
    known: defaultdict[str, int] = defaultdict(count().__next__)
    own = np.fromiter(map(known.__getitem__, chain.from_iterable(piece.terms for piece in pieces)), np.int64)
    rows = np.array([vocabulary.get(shape_of(term), 0) for term in known], dtype=np.int64)
    bounds = np.cumsum([0] + [len(piece.terms) for piece in pieces])
    first_person = sums_by_piece(np.isin(own, [known.get("i", -1), known.get("my", -1)]), bounds) > 0
    columns = [*_structure(pieces, first_person), *_echoes(own, bounds)]
    return Encoded(rows[own], bounds, np.column_stack(columns).astype(np.float32))


def sums_by_piece(values: NDArray, bounds: Integers) -> NDArray:
    sums, filled = np.zeros(len(bounds) - 1), bounds[:-1] < bounds[1:]
    sums[filled] = np.add.reduceat(values.astype(np.float64), bounds[:-1][filled])
    return sums


def _structure(pieces: Sequence[Piece], first_person: NDArray) -> list[NDArray]:
    form, section, names, words, opens = np.array(
        [(piece.form, piece.section, piece.names, piece.words, piece.opens_paragraph) for piece in pieces], np.int64
    ).T
    readable = form <= Form.ITEM
    everything, prose = np.cumsum(words), np.cumsum(words * readable)
    office = [piece.text.lower() if piece.form == Form.SIGNATURE else "" for piece in pieces]
    listed = section == Section.CONTENTS
    landmarks = [
        *((names == name) & ~listed for name in (Section.HIGHLIGHTS, Section.CHAIR, Section.CHIEF_EXECUTIVE)),
        np.array(["chair" in text for text in office]),
        np.array(["chief" in text or "ceo" in text or "managing" in text for text in office]),
        (names >= Section.FINANCE) & (names != Section.PROFILE) & ~listed,
        first_person & readable,
    ]
    turn = np.cumsum(np.diff(section, prepend=section[0]) != 0)
    length = np.bincount(turn, words * readable)
    columns = [
        np.eye(len(Form))[form],
        np.eye(len(Section))[section],
        np.eye(len(Section))[names][:, 1:],
        opens,
        np.log1p(words) / 3,
        *(np.exp(-everything / scale) for scale in (1_000, 4_000, 16_000)),
        *(np.exp(-prose / scale) for scale in (300, 1_500, 6_000)),
        np.exp(-3 * everything / max(everything[-1], 1)),
        np.exp(-length[turn] / 1_000),
        np.exp(-(prose - (np.cumsum(length) - length)[turn]) / 500),
    ]
    for landmark in landmarks:
        columns += _nearness(prose, landmark)
    return columns


def _nearness(prose: NDArray, landmark: NDArray) -> list[NDArray]:
    """How near in words of prose the last and the next landmark lie, and how many have gone by."""
    since = prose - np.maximum.accumulate(np.where(landmark, prose, -np.inf))
    until = np.minimum.accumulate(np.where(landmark, prose, np.inf)[::-1])[::-1] - prose
    near = [np.exp(-distance / scale) for distance in (since, until) for scale in (200, 1_200)]
    return [*near, np.exp(-np.cumsum(landmark) / 2)]


def _echoes(terms: Integers, bounds: Integers) -> list[NDArray]:
    """What matters is said more than once: in the highlights, by the chairman, and by the chief executive."""
    sizes = np.maximum(np.diff(bounds), 1)
    _, pairs = np.unique(terms * (len(terms) + 1) + np.roll(terms, -1), return_inverse=True)
    columns = []
    for grams in (terms, pairs):
        front = np.bincount(grams[:_FRONT], minlength=len(grams))[grams] - (np.arange(len(grams)) < _FRONT)
        for values in (front >= 1, front >= 3, front / np.bincount(grams)[grams]):
            columns.append(sums_by_piece(values, bounds) / sizes)
    return columns
