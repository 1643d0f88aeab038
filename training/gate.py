"""Trains the gate: a sparse logistic regression, with its threshold set to keep nearly every deal."""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from ..extractors.anchors import Outline
from ..extractors.gate import Gate, cues
from .examples import judged_anchors
from .labels import Labelled

KEPT_SHARE_OF_DEALS = 0.98


def train_gate(documents: list[Labelled], path: Path) -> Gate:
    rows: list[list[str]] = []
    is_deal: list[bool] = []
    groups: list[int] = []
    for number, labelled in enumerate(documents):
        outline = Outline(labelled.document)
        for anchor, events in judged_anchors(labelled, outline):
            rows.append(cues(outline, anchor))
            is_deal.append(bool(events))
            groups.append(number)
    vectorizer = CountVectorizer(analyzer=list, min_df=4)  # pyright: ignore[reportArgumentType]
    matrix, answers = vectorizer.fit_transform(rows), np.array(is_deal)
    model = LogisticRegression(C=0.1, solver="liblinear", random_state=0)
    unseen = cross_val_predict(model, matrix, answers, groups=groups, cv=GroupKFold(5), method="decision_function")
    model.fit(matrix, answers)
    threshold = np.quantile(np.asarray(unseen)[answers], 1 - KEPT_SHARE_OF_DEALS) - np.sum(model.intercept_)
    weights = zip(vectorizer.get_feature_names_out(), model.coef_[0].tolist(), strict=True)
    gate = Gate(
        {str(cue): round(weight, 3) for cue, weight in weights if abs(weight) >= 0.01}, round(float(threshold), 3)
    )
    return _saved(gate, path)


def widen_gate(documents: list[Labelled], path: Path) -> Gate:
    """Raises the weights of each deal's cues until the gate admits it; else the tuned encoder would never see it."""
    gate = Gate.load(path)
    for labelled in documents:
        outline = Outline(labelled.document)
        for anchor, events in judged_anchors(labelled, outline):
            if events and (shortfall := gate.threshold + 1 - gate.score(outline, anchor)) > 0:
                found = cues(outline, anchor)
                gate.weights.update({cue: gate.weights.get(cue, 0) + shortfall / len(found) for cue in found})
    return _saved(gate, path)


def _saved(gate: Gate, path: Path) -> Gate:
    path.write_text(json.dumps(asdict(gate), separators=(",", ":")), encoding="utf-8")
    return gate
