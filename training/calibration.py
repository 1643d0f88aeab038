"""Fits the extractor's confidence on documents that it was not trained on."""

import json
from collections.abc import Iterable
from pathlib import Path

from sklearn.linear_model import LogisticRegression

from ..extractors.anchors import Outline
from ..extractors.confidence import signs
from ..extractors.transactions import TransactionExtractor
from .judging import is_judged, matching_event
from .labels import Labelled

Outcome = tuple[dict[str, float], bool]


def outcomes(extractor: TransactionExtractor, documents: Iterable[Labelled]) -> list[Outcome]:
    """Each story's signs, and whether it is right. A second story of one event is wrong."""
    found: list[Outcome] = []
    for labelled in documents:
        told = []
        for story in extractor.stories(Outline(labelled.document)):
            if is_judged(story, labelled):
                event = matching_event(story, labelled)
                found.append((signs(story), event is not None and event not in told))
                told.append(event)
    return found


def calibrate(found: list[Outcome], path: Path) -> None:
    model = LogisticRegression(fit_intercept=False, max_iter=1000)
    model.fit([list(values.values()) for values, _ in found], [right for _, right in found])
    weights = {name: round(weight, 4) for name, weight in zip(found[0][0], model.coef_[0].tolist(), strict=True)}
    path.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")
