"""The chance that the rules have read a figure rightly, learnt from bullets that were judged against their calls."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from numpy.typing import NDArray

from .call import Call
from .doubts import doubt_features
from .features import Candidate, word_scores
from .trees import Trees
from .weights import read_weights


@dataclass(frozen=True, slots=True)
class Trust:
    # A linear model of the words around a figure, with its intercept last. The trees build on its score.
    words: NDArray
    trees: Trees

    @classmethod
    def load(cls, file: Path) -> Self:
        arrays = read_weights(file)
        return cls(arrays["words"], Trees.of(arrays, "trees"))

    def arrays(self) -> dict[str, NDArray]:
        return {"words": self.words} | self.trees.arrays("trees")

    def chances(self, call: Call, candidates: Sequence[Candidate]) -> list[float]:
        """Each candidate must have a fact."""
        if not candidates:
            return []
        table = doubt_features(call, candidates, word_scores(self.words, call, candidates))
        return self.trees.chances(table).tolist()
