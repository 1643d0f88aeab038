"""Runs the relation model: the encoder once for a sentence, then the pair layers for any of its pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from ...documents.relation import EntityType
from ..runtime import Scores, open_session, softmax
from .columns import TAGS
from .model import RelationFolder
from .pieces import Pieces, Rows, pair_inputs

_PAIRS_A_RUN = 32


class Name(NamedTuple):
    rows: Rows
    type: EntityType
    confidence: float


@dataclass(frozen=True, slots=True)
class Encoded:
    pieces: Pieces
    tags: Scores
    states: Scores
    # A rough score that the names beginning at two rows are related, which spares the pair layers most pairs.
    affinities: Scores

    def names(self) -> list[Name]:
        """In reading order. A name takes the type that its words favour together."""
        words = np.flatnonzero(self.pieces.opens)
        chances = softmax(self.tags[words])
        by_type = chances[:, 1:].reshape(len(words), len(TAGS) // 2, 2)
        inside = (chances[:, 0] < 0.5).tolist()
        begins = (by_type[..., 0].sum(1) > by_type[..., 1].sum(1)).tolist()
        runs: list[list[int]] = []
        for word in np.flatnonzero(inside).tolist():
            if begins[word] or not runs or runs[-1][-1] != word - 1:
                runs.append([])
            runs[-1].append(word)
        stops = [*words[1:].tolist(), len(self.pieces) - 1]
        names = []
        for run in runs:
            types = by_type[run[0] : run[-1] + 1].sum((0, 2)) / len(run)
            rows = Rows(int(words[run[0]]), stops[run[-1]])
            names.append(Name(rows, tuple(EntityType)[int(types.argmax())], float(types.max())))
        return names


class Reader:
    def __init__(self, folder: RelationFolder) -> None:
        self.tokenizer = Tokenizer.from_file(str(folder.tokenizer))
        self._encoder, self._pairs = open_session(folder.encoder), open_session(folder.pairs)

    def encode(self, pieces: Pieces) -> Encoded:
        return Encoded(pieces, *map(np.asarray, self._encoder.run(None, {"ids": pieces.ids})))

    def pairs(self, encoded: Encoded, pairs: Sequence[tuple[Rows, Rows]]) -> tuple[Scores, Scores]:
        """The verdicts, and the edges."""
        runs = []
        for start in range(0, len(pairs), _PAIRS_A_RUN):
            features, names = pair_inputs(len(encoded.pieces), pairs[start : start + _PAIRS_A_RUN])
            runs.append(self._pairs.run(None, {"states": encoded.states, "features": features, "names": names}))
        verdicts, edges = map(np.concatenate, zip(*runs, strict=True))
        return verdicts, edges
