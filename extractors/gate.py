"""A cheap word model that spares an encoder its plainest cases, and the cues by which it judges an amount."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from .anchors import Anchor, Outline

_WORD = re.compile(r"[^\W\d_]+|[$€£%,]")
_REACH = 240


@dataclass(frozen=True, slots=True)
class Gate:
    weights: dict[str, float]
    threshold: float

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**json.loads(path.read_bytes()))

    def score(self, found: list[str]) -> float:
        return sum(filter(None, map(self.weights.get, found)))

    def admits(self, found: list[str]) -> bool:
        return self.score(found) >= self.threshold


def cues(outline: Outline, anchor: Anchor) -> list[str]:
    """The words next to the amount by position, those of its sentence and of the title, each once and in order."""
    text, span, sentence = outline.text, anchor.span, outline.sentences[anchor.sentence]
    end = anchor.amount.conversion_span.end if anchor.amount and anchor.amount.conversion_span else span.end
    left = _WORD.findall(text[max(sentence.start, span.start - _REACH) : span.start].lower())
    right = _WORD.findall(text[end : min(sentence.end, end + _REACH)].lower())
    title = _WORD.findall(text[: min(outline.sentences[0].end, _REACH)].lower())
    found = [
        f"<{' '.join(left[-1:])}",
        f"<<{' '.join(left[-2:])}",
        f">{' '.join(right[:1])}",
        f">>{' '.join(right[:2])}",
        f"#{anchor.amount.money.value.adjusted() if anchor.amount else ''}",
        f"@{anchor.sentence.bit_length()}",
        *(f"l:{word}" for word in left[-6:]),
        *(f"r:{word}" for word in right[:5]),
        *(f"t:{word}" for word in title),
        *left,
        *right,
    ]
    return list(dict.fromkeys(found))
