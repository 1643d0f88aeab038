"""Boosted decision trees, run with NumPy."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class Trees:
    """All the nodes lie in flat arrays, and a leaf is its own child."""

    bias: NDArray
    roots: NDArray
    feature: NDArray
    threshold: NDArray
    left: NDArray
    right: NDArray
    value: NDArray

    @classmethod
    def of(cls, arrays: dict[str, NDArray], name: str) -> Self:
        return cls(*(arrays[f"{name}.{field.name}"] for field in fields(cls)))

    def arrays(self, name: str) -> dict[str, NDArray]:
        return {f"{name}.{field.name}": getattr(self, field.name) for field in fields(self)}

    def chances(self, table: NDArray) -> NDArray:
        rows, nodes = np.arange(len(table))[:, None], np.tile(self.roots, (len(table), 1))
        while ((left := self.left[nodes]) != nodes).any():
            nodes = np.where(table[rows, self.feature[nodes]] <= self.threshold[nodes], left, self.right[nodes])
        return 1 / (1 + np.exp(-self.value[nodes].sum(axis=1, dtype=float) - self.bias))
