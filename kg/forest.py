"""A random forest as plain arrays, so that using it needs neither scikit-learn nor a pickle."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class Forest:
    """The nodes of all trees, end to end. A leaf is its own child on both sides."""

    roots: NDArray[np.int32]
    features: NDArray[np.int32]
    thresholds: NDArray[np.float64]
    children: NDArray[np.int32]
    values: NDArray[np.float32]

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            return cls(**arrays)

    def save(self, path: Path) -> None:
        np.savez_compressed(path, allow_pickle=False, **{name: getattr(self, name) for name in self.__slots__})

    def predict(self, rows: list[list[float]]) -> list[float]:
        table = np.array(rows, dtype=np.float32)
        nodes = np.tile(self.roots, (len(table), 1))
        while True:
            goes_right = np.take_along_axis(table, self.features[nodes], axis=1) > self.thresholds[nodes]
            following = self.children[nodes, goes_right.astype(np.int8)]
            if (following == nodes).all():
                return self.values[nodes].mean(axis=1).tolist()
            nodes = following
