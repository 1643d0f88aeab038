"""The probability that a story's kind, parties, amount and year are all right, fitted on held-out labels."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ..documents.claim import Kind, Role
from .story import Story


@dataclass(frozen=True, slots=True)
class Calibration:
    weights: dict[str, float]

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(json.loads(path.read_bytes()))

    def confidence(self, story: Story) -> float:
        score = sum(self.weights[name] * value for name, value in signs(story).items())
        return 1 / (1 + math.exp(-score))


def signs(story: Story) -> dict[str, float]:
    leader = story.readings[0]
    scores = [score for _, score in story.parties.values()]
    roles = {role for role, _ in story.parties.values()}
    doubts = [
        float(chances.sum())
        for reading in story.readings
        for span, chances in reading.mentions
        if story.cast.member(span) not in story.parties
    ]
    return {
        "constant": 1,
        "deal": _log_odds(leader.deal_probability),
        "kind": _log_odds(float(story.kinds.max())),
        "current": math.log(max(1 - leader.superseded, 0.01)),
        "weakest party": _log_odds(min(scores)),
        "strongest party": _log_odds(max(scores)),
        "party left out": max(doubts, default=0),
        "year": math.log(max(story.date[1], 0.01)),
        "readings": math.log(len(story.readings)),
        "depth": math.log1p(leader.anchor.sentence),
        "one role": len(roles) == 1,
        "no payer": Role.PAYER not in roles,
        "parties": math.log(len(scores)),
        "unpriced": leader.anchor.amount is None,
        "acquisition": story.kind == Kind.ACQUISITION,
    }


def _log_odds(probability: float) -> float:
    probability = min(max(probability, 0.005), 0.995)
    return math.log(probability / (1 - probability))
