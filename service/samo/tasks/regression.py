"""Regression: its metrics computed together. The tests hold them equal to scikit-learn's."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from samo.arrays import Floats
from samo.tasks.metrics import MEASURED, QualityMetric
from samo.tasks.task import Prediction, Stakes, Task

# The standard error of the logarithm of an error on one row, as far as candidates differ in it.
_NOISE_OF_A_ROW = 0.4


def errors(
    truth: Floats,
    prediction: Prediction,
    stakes: Stakes | None = None,
    metrics: Sequence[QualityMetric] = MEASURED["regression"],
    weights: Floats | None = None,
) -> dict[QualityMetric, float]:
    misses = prediction.predicted - truth
    squared = float(np.average(np.square(misses), weights=weights))

    def measure(name: QualityMetric) -> float:
        if name == "rmse":
            return math.sqrt(squared)
        if name == "mae":
            return float(np.average(np.abs(misses), weights=weights))
        away = truth - np.average(truth, weights=weights)
        variance = float(np.average(np.square(away), weights=weights))
        return 1 - squared / variance if np.ptp(truth) else math.nan

    return {name: measure(name) for name in metrics}


def _predict(model: BaseEstimator, features: Any, predicted: Floats | None, _: bool) -> Prediction:
    prediction = Prediction.of_amounts(model.predict(features) if predicted is None else predicted)
    if not np.isfinite(prediction.predicted).all():
        raise ValueError("Its predictions are not numbers")
    return prediction


def _noise(qualities: Floats, rows: Floats) -> Floats:
    return np.broadcast_to(_NOISE_OF_A_ROW / np.sqrt(rows), qualities.shape)


REGRESSION = Task(_predict, errors, _noise)
