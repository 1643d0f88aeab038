"""Runs the transaction encoder. It only points at text and picks among fixed classes, so it cannot invent a party."""

from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from ..documents.claim import Kind, Role, Status
from .passage import Passage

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

Scores = NDArray[np.float32]


class Encoder:
    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # documents run in parallel, a process each
        # A higher level fuses Add and LayerNormalization into a kernel that is eight times slower than the two.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        self._session = onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])

    def score(self, passage: Passage) -> Scores:
        """One passage a run: int8 scales are taken from the input, so a batch would let its members sway each other."""
        inputs = {"ids": passage.ids, "features": passage.features, "anchor": np.array([passage.position], np.int64)}
        return np.asarray(self._session.run(None, inputs)[0])
