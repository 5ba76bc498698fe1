"""A known dataset's score for each candidate, by any of the eight metrics."""

from collections.abc import Sequence

import numpy as np

from samo.arrays import Floats
from samo.catalogue.candidate import Algorithm
from samo.catalogue.paper import PAPER
from samo.metabase.snapshot import KnownDataset
from samo.tasks.metrics import MetricName

TIME_PRICES = {"arr1": 0.1, "arr2": 0.01, "arr3": 0.001}
"""The share of accuracy that each ARR metric would trade for a tenfold speed-up."""

_MIN_ACCURACY = 1e-6
_MIN_SECONDS = 1e-4
_MIN_TIME_FACTOR = 0.05


def metric_scores(dataset: KnownDataset, metric: MetricName) -> dict[Algorithm, float]:
    """Only the candidates that were measured."""
    if metric not in TIME_PRICES:
        return dataset.scores[metric]  # type: ignore[index]
    accuracy = dataset.scores["accuracy"]
    if len(accuracy) < 2:
        return {}
    seconds = np.array([dataset.seconds[algorithm] for algorithm in accuracy])
    ratios = adjusted_ratio(np.array([*accuracy.values()]), seconds, TIME_PRICES[metric])
    return dict(zip(accuracy, ratios.tolist(), strict=True))


def score_matrix(datasets: Sequence[KnownDataset], metric: MetricName) -> Floats:
    """Scores by (dataset, candidate); NaN where not measured."""
    rows = (metric_scores(dataset, metric) for dataset in datasets)
    return np.array([[row.get(name, np.nan) for name in PAPER] for row in rows])


def adjusted_ratio(accuracy: Floats, seconds: Floats, time_price: float) -> Floats:
    """Brazdil and Soares's ARR: each candidate's mean advantage over the others (last axis)."""
    accuracy = np.maximum(accuracy, _MIN_ACCURACY)
    magnitude = np.log10(np.maximum(seconds, _MIN_SECONDS))
    time_factor = 1 + time_price * (magnitude[..., :, None] - magnitude[..., None, :])
    advantage = accuracy[..., :, None] / accuracy[..., None, :]
    against_each = advantage / np.maximum(time_factor, _MIN_TIME_FACTOR)
    ratios: Floats = (against_each.sum(axis=-1) - 1) / (accuracy.shape[-1] - 1)
    return ratios
