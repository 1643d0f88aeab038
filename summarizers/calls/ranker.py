"""How likely an editor is to make a bullet of each candidate: a linear model of its words, then boosted trees."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from .call import Call
from .features import Candidate, context_features, word_features
from .weights import read_weights


@dataclass(frozen=True, slots=True)
class Ranker:
    """The trees' nodes lie in flat arrays. A leaf is its own child, and `bias` is that of the words and of the trees."""

    words: NDArray
    bias: NDArray
    roots: NDArray
    feature: NDArray
    threshold: NDArray
    left: NDArray
    right: NDArray
    value: NDArray

    @classmethod
    def load(cls, file: Path) -> Self:
        return cls(**read_weights(file, [field.name for field in fields(cls)]))

    def chances(self, call: Call, candidates: Sequence[Candidate]) -> NDArray:
        if not candidates:
            return np.zeros(0)
        scores = np.array([self.words[cues].sum(dtype=float) for cues in word_features(call, candidates)])
        table = context_features(call, candidates, scores + self.bias[0])
        rows = np.arange(len(table))[:, None]
        nodes = np.tile(self.roots, (len(table), 1))
        while (self.left[nodes] != nodes).any():
            nodes = np.where(
                table[rows, self.feature[nodes]] <= self.threshold[nodes], self.left[nodes], self.right[nodes]
            )
        return 1 / (1 + np.exp(-self.value[nodes].sum(axis=1, dtype=float) - self.bias[1]))
