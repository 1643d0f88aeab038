"""A sentence as the encoder's input, and how each of its pieces stands to a pair of names."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from ...documents.span import Span

MOST_PIECES = 192
_OVERLAP = 48
_ZONES = 5
# Distances count singly up to 4, and then in ever wider steps.
_STEPS = np.array([1, 2, 3, 4, 5, 7, 10, 15, 24, 40])
_DISTANCES = 2 * len(_STEPS) + 1
PAIR_FEATURE_ROWS = _ZONES + 3 * _DISTANCES


class Rows(NamedTuple):
    """A run of pieces, `stop` excluded."""

    start: int
    stop: int


@dataclass(frozen=True, slots=True)
class Pieces:
    """The first and last are the tokenizer's own marks, with no text. `opens` is true where a word begins."""

    ids: NDArray[np.int64]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    opens: NDArray[np.bool_]

    @classmethod
    def of(cls, tokenizer: Tokenizer, text: str, span: Span, skipped: Iterable[Span] = ()) -> Self:
        sentence = span.of(text)
        encoding = tokenizer.encode(sentence)
        ids, places = encoding.ids, encoding.offsets
        rows = [(ids[0], 0, 0, False)]
        for piece, (start, end) in zip(ids[1:-1], places[1:-1], strict=True):
            start += end > start and sentence[start].isspace()
            # A piece that is only the space before a word is left out: it says nothing, and has no place.
            if end > start:
                inside = start > 0 and sentence[start].isalnum() and sentence[start - 1].isalnum()
                rows.append((piece, span.start + start, span.start + end, not inside))
        for cut in skipped:
            rows[1:] = [row for row in rows[1:] if not cut.start <= row[1] < cut.end]
        table = np.array([*rows, (ids[-1], 0, 0, False)], dtype=np.int64).T.copy()
        return cls(table[0], table[1], table[2], table[3].astype(bool))

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def closes(self) -> NDArray[np.bool_]:
        """True where a word ends."""
        closes = np.roll(self.opens, -1)
        closes[[0, -2]] = False, len(self) > 2
        return closes

    def rows(self, span: Span) -> Rows | None:
        touched = np.flatnonzero((self.starts < span.end) & (self.ends > span.start))
        return Rows(int(touched[0]), int(touched[-1]) + 1) if len(touched) else None

    def span(self, rows: Rows) -> Span:
        return Span(int(self.starts[rows.start]), int(self.ends[rows.stop - 1]))

    def windows(self) -> "list[Pieces]":
        """The sentence itself, or overlapping parts of one that is too long for the encoder."""
        if len(self) <= MOST_PIECES:
            return [self]
        return [self.window(start) for start in range(1, len(self) - 1 - _OVERLAP, MOST_PIECES - 2 - _OVERLAP)]

    def window(self, start: int) -> "Pieces":
        kept = np.r_[0, start : min(start + MOST_PIECES - 2, len(self) - 1), -1]
        return Pieces(self.ids[kept], self.starts[kept], self.ends[kept], self.opens[kept])


def pair_inputs(length: int, pairs: Sequence[tuple[Rows, Rows]]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each pair, in reading order: each piece's zone and distances, and the rows at which the two names begin."""
    bounds = np.array(pairs, dtype=np.int64)
    starts, lasts = bounds[:, :, :1], bounds[:, :, 1:] - 1
    row = np.arange(length)
    away = np.minimum(row - starts, 0) + np.maximum(row - lasts, 0)
    zones = (np.sign(away) + 1).sum(axis=1)
    gaps = np.broadcast_to(starts[:, 1] - lasts[:, 0], zones.shape)
    distances = np.stack([away[:, 0], away[:, 1], gaps], axis=-1)
    steps = np.sign(distances) * np.searchsorted(_STEPS, np.abs(distances), side="right") + len(_STEPS)
    features = np.concatenate([zones[..., None], _ZONES + steps + _DISTANCES * np.arange(3)], axis=-1)
    return features, bounds[:, :, 0].copy()
