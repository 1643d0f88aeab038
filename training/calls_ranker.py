"""Fits the ranker, which finds the figures worth a bullet and the words worth their room."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict

from ..summarizers.calls.call import Call
from ..summarizers.calls.features import BUCKETS, Candidate, context_features, find_candidates, word_features
from ..summarizers.calls.phrases import HABITS, count_phrases, habit_of, phrase_features
from ..summarizers.calls.quantities import fold
from ..summarizers.calls.ranker import Ranker, by_chance
from ..summarizers.calls.trees import Trees
from .calls_targets import Example

_FOLDS = 4
# A phrase offered fewer times keeps no habit of its own.
_FEWEST_OFFERS = 30
# In words.
_OUR_LENGTH = 25


def train_ranker(examples: Sequence[Example]) -> Ranker:
    """Each stage learns from what the one before says of calls that it has not seen."""
    found = [(example, candidates) for example in examples if (candidates := find_candidates(example.call))]
    chosen = np.array([_is_chosen(one, example) for example, candidates in found for one in candidates])
    rows = [slice(*ends) for ends in pairwise(np.cumsum([0, *(len(candidates) for _, candidates in found)]))]
    words, scores = fit_words([(example.call, candidates) for example, candidates in found], chosen)
    table = np.vstack(
        [context_features(one.call, some, scores[own]) for (one, some), own in zip(found, rows, strict=True)]
    )
    chances: Any = cross_val_predict(booster(0.08, 100), table, chosen, cv=KFold(_FOLDS), method="predict_proba")
    ranked = [(one, by_chance(some, chances[own, 1])) for (one, some), own in zip(found, rows, strict=True)]
    figures = flattened(booster(0.03, 300).fit(table, chosen))
    return Ranker(words, figures, *_fit_phrases(ranked))


def fit_words(calls: Sequence[tuple[Call, Sequence[Candidate]]], labels: NDArray) -> tuple[NDArray, NDArray]:
    """The weights for `word_scores`, and each candidate's score by a model that has not seen it."""
    cues = [row for call, candidates in calls for row in word_features(call, candidates)]
    starts = np.cumsum([0, *map(len, cues)])
    words = csr_matrix((np.ones(starts[-1]), np.concatenate(cues), starts), shape=(len(cues), BUCKETS))
    scores = np.zeros(len(cues))
    weights = []
    for seen, held in KFold(_FOLDS).split(labels):
        linear = LogisticRegression(C=0.1, solver="liblinear", dual=True, random_state=0, max_iter=1000)
        scores[held] = linear.fit(words[seen], labels[seen]).decision_function(words[held])
        weights.append(np.append(linear.coef_, linear.intercept_))
    return np.mean(weights, axis=0).astype(np.float16), scores


def _is_chosen(candidate: Candidate, example: Example) -> bool:
    return any(one.statement is candidate.statement and one.fact is candidate.fact for one in example.targets)


def _fit_phrases(calls: Sequence[tuple[Example, list[tuple[Candidate, float]]]]) -> tuple[NDArray, Trees]:
    tables, slots, labels, weights = [], [], [], []
    for example, ranked in calls:
        phrases, table = phrase_features(example.call, ranked, np.zeros(HABITS))
        counts = count_phrases(fold(example.summary))
        tables.append(table)
        slots += map(habit_of, phrases)
        labels += [counts[words] > use for words, use in phrases]
        # A word counts for more in the F1 of a short summary.
        weights += [2 * _OUR_LENGTH / (counts.total() / 2 + _OUR_LENGTH)] * len(phrases)
    offers, uses = np.bincount(slots, weights, HABITS), np.bincount(slots, np.multiply(labels, weights), HABITS)
    habits = np.where(offers >= _FEWEST_OFFERS, uses / np.maximum(offers, 1), -1).astype(np.float16)
    table = np.vstack(tables)
    table[:, 0] = habits[slots]
    return habits, flattened(booster(0.08, 160).fit(table, labels, sample_weight=weights))


def booster(learning_rate: float, trees: int) -> Any:
    options: dict[str, Any] = {"early_stopping": False, "min_samples_leaf": 40, "l2_regularization": 10}
    return HistGradientBoostingClassifier(
        learning_rate=learning_rate, max_iter=trees, max_features=0.3, max_depth=8, random_state=0, **options
    )


def flattened(model: Any) -> Trees:
    """scikit-learn has no public form of these trees; a test checks that the copy predicts the same."""
    trees = [predictor.nodes for [predictor] in model._predictors]
    sizes = [len(tree) for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    nodes, offsets = np.concatenate(trees), np.repeat(roots, sizes)
    left, right = (
        np.where(nodes["is_leaf"], np.arange(len(nodes)), nodes[side] + offsets) for side in ("left", "right")
    )
    return Trees(
        bias=model._baseline_prediction.ravel(),
        roots=roots.astype(np.int32),
        feature=nodes["feature_idx"].astype(np.int16),
        threshold=nodes["num_threshold"].copy(),
        left=left.astype(np.int32),
        right=right.astype(np.int32),
        value=nodes["value"].astype(np.float32),
    )
