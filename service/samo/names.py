"""The public names of algorithms and metrics. Imports nothing heavy, so every door can use it."""

from typing import Literal, get_args

from samo.errors import InputError

Algorithm = Literal["knn", "rf", "svm", "lr", "nb", "lda", "id3", "mlp", "cnn"]
QualityMetric = Literal["accuracy", "precision", "recall", "f1", "roc_auc"]
MetricName = Literal[QualityMetric, "arr1", "arr2", "arr3"]
RecipeName = Literal["default", "paper", "fusion"]

ALGORITHMS: tuple[Algorithm, ...] = get_args(Algorithm)
QUALITY_METRICS: tuple[QualityMetric, ...] = get_args(QualityMetric)
METRICS: tuple[MetricName, ...] = get_args(MetricName)
PAPER_METRICS = tuple(metric for metric in METRICS if metric != "roc_auc")

_METRIC_SPELLINGS: dict[str, MetricName] = {
    **{metric: metric for metric in METRICS},
    "balanced_accuracy": "recall",
}


def parse_metric(name: str) -> MetricName:
    try:
        return _METRIC_SPELLINGS[name.strip().lower()]
    except KeyError:
        choices = ", ".join(_METRIC_SPELLINGS)
        raise InputError(f"There is no metric {name!r}. Choose one of: {choices}.") from None
