"""The probability that a story's kind, parties, amount and year are all right, fitted on held-out labels."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Self

from ..documents.claim import Kind, Role
from .story import Story


@dataclass(frozen=True, slots=True)
class Calibration:
    weights: dict[str, float]

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(json.loads(path.read_bytes()))

    def confidence(self, found: dict[str, float]) -> float:
        score = sum(self.weights[name] * value for name, value in found.items())
        return 1 / (1 + math.exp(-score))


def signs(story: Story) -> dict[str, float]:
    leader, kind = story.readings[0], story.kind
    sides = {role: [story.parties[member][1] for member in story.holding(role)] for role in Role}
    sides = {role: sorted(scores) for role, scores in sides.items() if scores}
    doubts = [
        float(chances.sum())
        for reading in story.readings
        for span, chances in reading.mentions
        if story.cast.member(span) not in story.parties
    ]
    # Many backers are usual in a round or a loan; two buyers, or two firms that are paid, are more often a misreading.
    is_syndicated = kind in (Kind.INVESTMENT, Kind.LOAN)
    crowded = [role for role, scores in sides.items() if len(scores) > 1 and not (is_syndicated and role == Role.PAYER)]
    return {
        "constant": 1,
        "deal": log_odds(leader.deal_probability),
        "kind": log_odds(float(story.kinds.max())),
        "current": math.log(max(1 - leader.superseded, 0.01)),
        "weakest side": log_odds(min(fmean(scores) for scores in sides.values())),
        "strongest party": log_odds(max(scores[-1] for scores in sides.values())),
        "party left out": max(doubts, default=0),
        "year": math.log(max(story.date[1], 0.01)),
        "readings": math.log(len(story.readings)),
        "depth": math.log1p(leader.anchor.sentence),
        "one role": len(sides) == 1,
        "no payer": Role.PAYER not in sides,
        "crowded roles": len(crowded),
        "syndicate": is_syndicated and len(sides.get(Role.PAYER, ())) > 1,
        "unpriced": leader.anchor.amount is None,
        "acquisition": kind == Kind.ACQUISITION,
        "investment": kind == Kind.INVESTMENT,
    }


def log_odds(probability: float, margin: float = 0.005) -> float:
    probability = min(max(probability, margin), 1 - margin)
    return math.log(probability / (1 - probability))
