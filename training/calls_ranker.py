"""Fits the ranker that finds the figures worth a bullet."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from ..summarizers.calls.call import Call
from ..summarizers.calls.features import BUCKETS, context_features, find_candidates, word_features
from ..summarizers.calls.ranker import Ranker
from .calls_targets import Target

_FOLDS = 4


def train_ranker(calls: Sequence[tuple[Call, Sequence[Target]]]) -> Ranker:
    found = [(call, candidates, targets) for call, targets in calls if (candidates := find_candidates(call))]
    cues = [row for call, candidates, _ in found for row in word_features(call, candidates)]
    starts = np.cumsum([0, *map(len, cues)])
    words = csr_matrix((np.ones(starts[-1]), np.concatenate(cues), starts), shape=(len(cues), BUCKETS))
    chosen = np.array(
        [
            any(target.statement is one.statement and target.fact is one.fact for target in targets)
            for _, candidates, targets in found
            for one in candidates
        ]
    )
    owner = np.repeat(np.arange(len(found)), [len(candidates) for _, candidates, _ in found])
    # The trees must learn from scores as the linear model gives them to calls that it has not seen.
    scores = np.zeros(len(cues))
    linears = []
    for fold in range(_FOLDS):
        held = owner * _FOLDS // len(found) == fold
        linears.append(LogisticRegression(C=0.1, solver="liblinear", dual=True, random_state=0, max_iter=1000))
        scores[held] = linears[-1].fit(words[~held], chosen[~held]).decision_function(words[held])
    table = np.vstack([context_features(call, some, scores[owner == n]) for n, (call, some, _) in enumerate(found)])
    trees: Any = HistGradientBoostingClassifier(
        learning_rate=0.03,
        max_iter=300,
        min_samples_leaf=40,
        l2_regularization=10,
        max_features=0.3,
        early_stopping=False,  # pyright: ignore[reportArgumentType]
        random_state=0,
    ).fit(table, chosen)
    return Ranker(
        words=np.mean([linear.coef_[0] for linear in linears], axis=0).astype(np.float16),
        bias=np.array([np.mean([linear.intercept_ for linear in linears]), trees._baseline_prediction.item()]),
        **_flattened([predictor.nodes for [predictor] in trees._predictors]),
    )


def _flattened(trees: list[NDArray]) -> dict[str, NDArray]:
    """scikit-learn has no public form of these trees; a test checks that the copy predicts as it should."""
    sizes = [len(tree) for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    nodes, offsets = np.concatenate(trees), np.repeat(roots, sizes)
    children = {
        side: np.where(nodes["is_leaf"], np.arange(len(nodes)), nodes[side] + offsets).astype(np.int32)
        for side in ("left", "right")
    }
    return children | {
        "roots": roots.astype(np.int32),
        "feature": nodes["feature_idx"].astype(np.int16),
        "threshold": nodes["num_threshold"].astype(np.float32),
        "value": nodes["value"].astype(np.float32),
    }
