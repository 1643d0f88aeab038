"""A random forest as plain arrays, so that using it needs neither scikit-learn nor a pickle."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

# As many as keep the working arrays in the processor's cache.
_ROWS = 256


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
        """A row's value does not depend on the other rows."""
        return [value for start in range(0, len(rows), _ROWS) for value in self._predict(rows[start : start + _ROWS])]

    def cuts(self, feature: int) -> NDArray[np.float64]:
        """In order. Between two of them, the feature's value makes no difference."""
        return np.sort(self.thresholds[self.features == feature])

    def _predict(self, rows: list[list[float]]) -> list[float]:
        table, children = np.array(rows, dtype=np.float32), self.children.ravel()
        nodes = np.tile(self.roots, len(table))
        starts = np.repeat(np.arange(0, table.size, table.shape[1], dtype=np.int32), len(self.roots))
        moving = np.arange(len(nodes), dtype=np.int32)
        while len(moving):
            at = nodes.take(moving)
            goes_right = table.take(starts.take(moving) + self.features.take(at)) > self.thresholds.take(at)
            nodes[moving] = following = children.take(2 * at + goes_right)
            moving = moving[following != at]
        return self.values.take(nodes).reshape(len(table), -1).mean(axis=1).tolist()
