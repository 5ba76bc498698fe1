"""Classification: stratified folds, and its metrics computed together.

scikit-learn's metrics validate their input on every call, which costs the probe more than its fits
do. The tests hold these equal to them.
"""

import math
import warnings
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from scipy.stats import rankdata
from sklearn.base import BaseEstimator
from sklearn.model_selection import StratifiedKFold

from samo.arrays import Floats, Fold, Ints
from samo.tasks.metrics import MEASURED, METRICS, QualityMetric
from samo.tasks.task import FOLDS, SEED, Prediction, Stakes, Task, rarer_of

# Even a perfect score is uncertain.
_MIN_VARIANCE = 0.002
_LEAST_PROBABILITY = float(np.finfo(float).eps)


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


def _predict(
    model: BaseEstimator, features: Any, predicted: Ints | None, scored: bool
) -> Prediction:
    predicted = np.arange(0) if predicted is None else predicted
    if scored:
        margins = not hasattr(model, "predict_proba")
        return Prediction(predicted, class_scores(model, features), model.classes_, margins)
    return Prediction(predicted, np.empty((len(predicted), 0)), model.classes_[:0])


def quality(
    truth: Ints,
    prediction: Prediction,
    stakes: Stakes | None = None,
    metrics: Sequence[QualityMetric] = MEASURED["classification"],
) -> dict[QualityMetric, float]:
    """Macro averages run over the classes in `truth`; undefined terms count as 0."""
    stakes = stakes or Stakes(rarer=rarer_of(truth))
    weights = None if stakes.weights is None else stakes.weights[truth]
    if stakes.weights is not None:
        prediction = _at_true_shares(prediction, stakes.weights[prediction.classes])

    @cache
    def of_labels(tilt: float) -> dict[QualityMetric, float]:
        return _of_labels(truth, decided(prediction, tilt), stakes.positive, weights)

    def measure(name: QualityMetric) -> float:
        if METRICS[name].needs == "labels":
            return of_labels(0 if prediction.priors is None else METRICS[name].tilt)[name]
        if name == "roc_auc":
            return _macro_auc(truth, prediction.scores, prediction.classes)
        if name == "log_loss":
            return _log_loss(truth, prediction, weights)
        chosen = stakes.rarer if stakes.positive is None else stakes.positive
        return _average_precision(truth, prediction, chosen, weights)

    return {name: measure(name) for name in metrics}


def decided(prediction: Prediction, tilt: float) -> Ints:
    """With a tilt of 1 the classes count equally, however rare."""
    if prediction.priors is None or not tilt:
        return prediction.predicted
    return np.asarray(prediction.classes[(prediction.scores / prediction.priors**tilt).argmax(1)])


def _at_true_shares(prediction: Prediction, weights: Floats) -> Prediction:
    """As the model would answer had it not been trained on more than their share of rare rows."""
    scores = prediction.probabilities() * weights
    scores /= scores.sum(axis=1, keepdims=True)
    priors = None if prediction.priors is None else prediction.priors * weights
    return Prediction(
        prediction.classes[scores.argmax(1)], scores, prediction.classes, priors=priors
    )


def _of_labels(
    truth: Ints, predicted: Ints, positive: int | None, weights: Floats | None
) -> dict[QualityMetric, float]:
    size, hit = max(truth.max(), predicted.max(), positive or 0) + 1, truth == predicted
    actual, called = (np.bincount(labels, weights, size) for labels in (truth, predicted))
    right = np.bincount(truth, hit if weights is None else hit * weights, size)
    accuracy = float(right.sum() / actual.sum())
    counted = actual > 0 if positive is None else [positive]
    actual, called, right = actual[counted], called[counted], right[counted]

    def mean_share(whole: Any) -> float:
        return float(np.mean(right / np.where(whole > 0, whole, 1)))

    return {
        "accuracy": accuracy,
        "precision": mean_share(called),
        "recall": mean_share(actual),
        "f1": mean_share((actual + called) / 2),
    }


def _log_loss(truth: Ints, prediction: Prediction, weights: Floats | None) -> float:
    """Over the rows of classes that the model has seen: no model can foresee another."""
    is_member = truth[:, None] == prediction.classes
    if not (seen := is_member.any(axis=1)).any():
        return math.nan
    losses = -np.log(prediction.probabilities()[is_member].clip(min=_LEAST_PROBABILITY))
    return float(np.average(losses, weights=None if weights is None else weights[seen]))


def _average_precision(
    truth: Ints, prediction: Prediction, chosen: int | None, weights: Floats | None
) -> float:
    """Of the chosen class, or else the mean over those on both sides of the fold."""
    weights = np.ones(len(truth)) if weights is None else weights
    precisions = []
    for label, scores in zip(prediction.classes, prediction.scores.T, strict=True):
        if chosen in (None, label) and (members := truth == label).any():
            places = np.unique(-scores, return_inverse=True)[1]
            found, called = (np.bincount(places, each) for each in (members * weights, weights))
            precisions.append(found @ (found.cumsum() / called.cumsum()) / found.sum())
    return float(np.mean(precisions)) if precisions else math.nan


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


CLASSIFICATION = Task(_predict, quality, _noise)
