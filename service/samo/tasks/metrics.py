"""The metrics as data. Light to import, so that every door can check a name."""

import math
from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, Field

from samo.errors import InputError
from samo.tables.options import comma_separated

QualityMetric = Literal["accuracy", "precision", "recall", "f1", "roc_auc"]
MetricName = Literal[QualityMetric, "arr1", "arr2", "arr3"]


@dataclass(frozen=True)
class Metric:
    measured_as: QualityMetric
    """What is measured on a test fold."""
    needs: Literal["labels", "scores", "probabilities"] = "labels"
    higher_is_better: bool = True
    bounds: tuple[float, float] = (0, 1)
    time_price: float | None = None
    """The share of its quality that it would trade for a tenfold speed-up."""

    @property
    def sign(self) -> int:
        """A score times this is better when higher."""
        return 1 if self.higher_is_better else -1

    def bounded(self, score: float) -> float:
        return min(max(score, self.bounds[0]), self.bounds[1])


METRICS: dict[MetricName, Metric] = {
    "accuracy": Metric("accuracy"),
    "precision": Metric("precision"),
    "recall": Metric("recall"),
    "f1": Metric("f1"),
    "roc_auc": Metric("roc_auc", needs="scores"),
    "arr1": Metric("accuracy", bounds=(0, math.inf), time_price=0.1),
    "arr2": Metric("accuracy", bounds=(0, math.inf), time_price=0.01),
    "arr3": Metric("accuracy", bounds=(0, math.inf), time_price=0.001),
}
QUALITY_METRICS: tuple[QualityMetric, ...] = get_args(QualityMetric)
PAPER_METRICS = tuple(name for name, metric in METRICS.items() if metric.needs == "labels")

_SPELLINGS: dict[str, MetricName] = {
    **{name: name for name in METRICS},
    "balanced_accuracy": "recall",
}


def parse_metric(name: object) -> MetricName:
    try:
        return _SPELLINGS[str(name).strip().lower()]
    except KeyError:
        choices = ", ".join(_SPELLINGS)
        raise InputError(f"There is no metric {name!r}. Choose one of: {choices}.") from None


AnyMetric = Annotated[MetricName, BeforeValidator(parse_metric)]
"""A field that takes a metric's name as people type it."""
Metrics = Annotated[tuple[AnyMetric, ...], Field(min_length=1), BeforeValidator(comma_separated)]
