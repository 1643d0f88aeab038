"""Trains a gate: a sparse logistic regression, with its threshold set to keep nearly every true case."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from ..extractors.anchors import Outline
from ..extractors.gate import Gate, cues
from .examples import judged_anchors
from .labels import Labelled


class Case(NamedTuple):
    cues: list[str]
    is_true: bool
    document: int


def amount_cases(documents: list[Labelled]) -> list[Case]:
    outlines = ((number, labelled, Outline(labelled.document)) for number, labelled in enumerate(documents))
    return [
        Case(cues(outline, anchor), bool(events), number)
        for number, labelled, outline in outlines
        for anchor, events in judged_anchors(labelled, outline)
    ]


def train_gate(cases: list[Case], path: Path, kept_share: float) -> Gate:
    """`kept_share` of the true cases in unseen documents pass."""
    rows, is_true, groups = zip(*cases, strict=True)
    vectorizer = CountVectorizer(analyzer=list, min_df=4)  # pyright: ignore[reportArgumentType]
    matrix, answers = vectorizer.fit_transform(rows), np.array(is_true)
    model = LogisticRegression(C=0.1, solver="liblinear", random_state=0)
    unseen = cross_val_predict(model, matrix, answers, groups=groups, cv=GroupKFold(5), method="decision_function")
    model.fit(matrix, answers)
    threshold = np.quantile(np.asarray(unseen)[answers], 1 - kept_share) - np.sum(model.intercept_)
    weights = zip(vectorizer.get_feature_names_out(), model.coef_[0].tolist(), strict=True)
    gate = Gate(
        {str(cue): round(weight, 3) for cue, weight in weights if abs(weight) >= 0.01}, round(float(threshold), 3)
    )
    return _saved(gate, path)


def widen_gate(cases: Iterable[Case], path: Path) -> Gate:
    """Raises the weights of each true case's cues until the gate admits it; else no encoder would see it."""
    gate = Gate.load(path)
    for found, is_true, _ in cases:
        if is_true and (shortfall := gate.threshold + 1 - gate.score(found)) > 0:
            gate.weights.update({cue: gate.weights.get(cue, 0) + shortfall / len(found) for cue in found})
    return _saved(gate, path)


def _saved(gate: Gate, path: Path) -> Gate:
    path.write_text(json.dumps(asdict(gate), separators=(",", ":")), encoding="utf-8")
    return gate
