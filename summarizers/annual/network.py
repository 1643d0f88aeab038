"""Scores every piece of a report from its words, its layout and its neighbours, with small convolutional networks."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from .features import Encoded, encode, sums_by_piece
from .outline import Piece
from .weights import read_arrays, read_words

# Each layer looks this many pieces up and down.
DILATIONS = (1, 2, 4, 8, 16, 32)
# One output learns to find the references' text; the other corrects it for what ROUGE rewards.
MIXTURE = (1.0, 3.0)
ARRAYS = ("embedding", "first", "first_bias", "layers", "layer_biases", "last", "last_bias")
_SMOOTHING = (0.15, 0.7, 0.15)


@dataclass(frozen=True)
class Network:
    """Each array has one row for each member of the ensemble."""

    vocabulary: dict[str, int]
    arrays: dict[str, NDArray]

    @classmethod
    def load(cls, file: Path) -> Self:
        arrays = read_arrays(file, ("words", *ARRAYS))
        vocabulary = {word: row for row, word in enumerate(read_words(arrays.pop("words")), start=1)}
        return cls(vocabulary, {name: array.astype(np.float32) for name, array in arrays.items()})

    def score(self, pieces: Sequence[Piece]) -> NDArray:
        readable = np.flatnonzero([piece.readable for piece in pieces])
        if not len(readable):
            return np.zeros(len(pieces))
        scores = self.outputs(encode(pieces, self.vocabulary)).mean(axis=0) @ MIXTURE
        # Passages read better than scattered sentences.
        scores[readable] = np.convolve(np.pad(scores[readable], 1, "edge"), _SMOOTHING, "valid")
        return scores

    def outputs(self, encoded: Encoded) -> NDArray:
        return np.array(
            [_run(encoded, *member) for member in zip(*(self.arrays[name] for name in ARRAYS), strict=True)]
        )


def _run(encoded: Encoded, *member: NDArray) -> NDArray:
    embedding, first, first_bias, layers, layer_biases, last, last_bias = member
    sizes = np.sqrt(np.maximum(np.diff(encoded.bounds), 1))
    words = np.column_stack([sums_by_piece(row[encoded.terms], encoded.bounds) / sizes for row in embedding.T])
    hidden = np.maximum(np.hstack([words, encoded.layout], dtype=np.float32) @ first.T + first_bias, 0)
    for reach, weights, bias in zip(DILATIONS, layers, layer_biases, strict=True):
        padded = np.pad(hidden, ((reach, reach), (0, 0)))
        hidden = hidden + np.maximum(
            np.hstack([padded[: -2 * reach], hidden, padded[2 * reach :]]) @ weights.T + bias, 0
        )
    return hidden @ last.T + last_bias
