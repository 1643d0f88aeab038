"""What an editor would write of a call: how likely each figure is to get a bullet, and each word to be used."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from .call import Call
from .features import Candidate, context_features, find_candidates, word_scores
from .phrases import Phrase, phrase_features
from .trees import Trees
from .weights import read_weights

# Candidates with their chances, the likeliest first.
Ranked = list[tuple[Candidate, float]]


@dataclass(frozen=True, slots=True)
class Ranker:
    # A linear model of the words around a figure, with its intercept last. The trees for figures build on its score.
    words: NDArray
    figures: Trees
    # How often references use a phrase that was on offer, by its hash.
    habits: NDArray
    phrases: Trees

    @classmethod
    def load(cls, file: Path) -> Self:
        arrays = read_weights(file)
        try:
            return cls(arrays["words"], Trees.of(arrays, "figures"), arrays["habits"], Trees.of(arrays, "phrases"))
        except KeyError as error:
            raise ValueError(f"{file} is no ranker from `dealgraph train calls`: it lacks {error}") from error

    def arrays(self) -> dict[str, NDArray]:
        return (
            {"words": self.words, "habits": self.habits}
            | self.figures.arrays("figures")
            | self.phrases.arrays("phrases")
        )

    def rank(self, call: Call) -> Ranked:
        candidates = find_candidates(call)
        if not candidates:
            return []
        scores = word_scores(self.words, call, candidates)
        return by_chance(candidates, self.figures.chances(context_features(call, candidates, scores)))

    def phrase_chances(self, call: Call, ranked: Ranked) -> dict[Phrase, float]:
        phrases, table = phrase_features(call, ranked, self.habits)
        return dict(zip(phrases, self.phrases.chances(table).tolist(), strict=True))


def by_chance(candidates: Sequence[Candidate], chances: NDArray) -> Ranked:
    return [(candidates[row], float(chances[row])) for row in np.argsort(-chances, kind="stable")]
