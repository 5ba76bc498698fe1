"""Classification: stratified folds, and its metrics computed together.

scikit-learn's metrics validate their input on every call, which costs the probe more than its fits
do. The tests hold these equal to them.
"""

import warnings
from typing import Any

import numpy as np
from scipy.stats import rankdata
from sklearn.base import BaseEstimator
from sklearn.model_selection import StratifiedKFold

from samo.arrays import Floats, Fold, Ints
from samo.tasks.metrics import QualityMetric
from samo.tasks.task import FOLDS, SEED, Prediction, Task

# Even a perfect score is uncertain.
_MIN_VARIANCE = 0.002


def stratified_folds(labels: Ints, count: int = FOLDS, seed: int = SEED) -> list[Fold]:
    """Shuffled (train, test) rows; fewer folds when even the largest class cannot fill them."""
    splitter = StratifiedKFold(
        min(count, int(np.bincount(labels).max())), shuffle=True, random_state=seed
    )
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about rare classes
        return list(splitter.split(labels, labels))


def class_scores(model: BaseEstimator, features: Any) -> Floats:
    """One column per class of the model, higher meaning more likely."""
    if hasattr(model, "predict_proba"):
        return np.asarray(model.predict_proba(features))
    margins = model.decision_function(features)
    return np.column_stack([-margins, margins]) if margins.ndim == 1 else np.asarray(margins)


def _predict(model: BaseEstimator, features: Any, predicted: Ints, scored: bool) -> Prediction:
    if scored:
        return Prediction(predicted, class_scores(model, features), model.classes_)
    return Prediction(predicted, np.empty((len(predicted), 0)), model.classes_[:0])


def quality(truth: Ints, prediction: Prediction) -> dict[QualityMetric, float]:
    """Macro averages run over the classes in `truth`; undefined terms count as 0."""
    predicted = prediction.predicted
    actual = np.bincount(truth, minlength=predicted.max() + 1)
    called = np.bincount(predicted, minlength=len(actual))
    right = np.bincount(truth[truth == predicted], minlength=len(actual))
    actual, called, right = (counts[actual > 0] for counts in (actual, called, right))
    return {
        "accuracy": float(right.sum() / len(truth)),
        "precision": float(np.mean(right / np.maximum(called, 1))),
        "recall": float(np.mean(right / actual)),
        "f1": float(np.mean(2 * right / (actual + called))),
        "roc_auc": _macro_auc(truth, prediction.scores, prediction.classes),
    }


def _macro_auc(truth: Ints, scores: Floats, scored_classes: Ints) -> float:
    """One against the rest, over the classes on both sides of the fold; NaN if there are none."""
    is_member = truth[:, None] == scored_classes
    members = is_member.sum(axis=0)
    defined = (members > 0) & (members < len(truth))
    if not defined.any():
        return float("nan")
    members = members[defined]
    rank_sums = (rankdata(scores[:, defined], axis=0) * is_member[:, defined]).sum(axis=0)
    pairs_in_order = rank_sums - members * (members + 1) / 2
    return float(np.mean(pairs_in_order / (members * (len(truth) - members))))


def _noise(scores: Floats, rows: Floats) -> Floats:
    return np.sqrt(np.maximum(scores * (1 - scores), _MIN_VARIANCE) / rows)


CLASSIFICATION = Task("classification", stratified_folds, _predict, quality, _noise)
