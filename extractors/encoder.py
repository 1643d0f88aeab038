"""Runs the transaction encoder. It only points at text and picks among fixed classes, so it cannot invent a party."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..documents.claim import Kind, Role, Status
from .passage import Passage
from .runtime import Scores, open_session

KINDS = (None, *Kind)
STATUSES = tuple(Status)
ROLES = (None, *Role)

# Columns of the output, which has a row for each piece. These are read on the anchor's row:
KIND = slice(0, 7)
STATUS = slice(7, 11)
SUPERSEDED = 11
DATE_OF_PUBLICATION = 12
NO_DATE = 13
# and these on every row:
ROLE = slice(14, 18)
NAME_START = 18
DATE = 19
STAKE = 20
SHARE_PRICE = 21
COLUMNS = 22


class Encoder:
    def __init__(self, path: Path) -> None:
        self._session = open_session(path)

    def score(self, passage: Passage) -> Scores:
        return self.run(passage.ids, passage.features, passage.position)

    def run(self, ids: NDArray[np.int64], features: NDArray[np.int64], position: int) -> Scores:
        """One passage a run: int8 scales are taken from the input, so a batch would let its members sway each other."""
        inputs = {"ids": ids, "features": features, "anchor": np.array([position], np.int64)}
        return np.asarray(self._session.run(None, inputs)[0])
