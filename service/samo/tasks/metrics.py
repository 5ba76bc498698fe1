"""The metrics as data. Light to import, so that every door can check a name."""

import math
from dataclasses import dataclass
from typing import Any, Literal, get_args

from samo.errors import InputError
from samo.tables.wording import quoted

QualityMetric = Literal[
    "accuracy", "precision", "recall", "f1", "roc_auc", "log_loss", "average_precision"
]
MetricName = Literal[QualityMetric, "arr1", "arr2", "arr3"]

_WORST_LOSS = 50


@dataclass(frozen=True)
class Metric:
    measured_as: QualityMetric
    """What is measured on a test fold."""
    title: str
    description: str
    needs: Literal["labels", "scores", "probabilities"] = "labels"
    higher_is_better: bool = True
    bounds: tuple[float, float] = (0, 1)
    time_price: float | None = None
    """The share of its quality that it would trade for a tenfold speed-up."""
    tilt: float = 0
    """It is served best by the class whose probability over its share to this power is highest."""
    by_class: bool = False
    """It is of the positive class, or a mean over the classes, so a rare class counts in full."""

    @property
    def sign(self) -> int:
        """A score times this is better when higher."""
        return 1 if self.higher_is_better else -1

    def bounded(self, score: float) -> float:
        return min(max(score, self.bounds[0]), self.bounds[1])

    def as_quality(self, scores: Any) -> Any:
        """What rankers learn: a loss is put on an accuracy's scale, so no outlier rules them."""
        return scores if self.higher_is_better else 1 / (1 + scores)

    def from_quality(self, quality: Any) -> Any:
        if self.higher_is_better:
            return quality.clip(*self.bounds)
        return 1 / quality.clip(1 / (1 + _WORST_LOSS), 1) - 1


def _priced(number: int, price: float) -> Metric:
    description = f"Accuracy, giving up {100 * price:g}% of it for ten times the speed"
    return Metric("accuracy", f"ARR{number}", description, bounds=(0, math.inf), time_price=price)


METRICS: dict[MetricName, Metric] = {
    "accuracy": Metric("accuracy", "accuracy", "The share of rows that get the right class"),
    "precision": Metric(
        "precision", "precision", "How often a predicted class is right", by_class=True
    ),
    "recall": Metric("recall", "recall", "How much of a class is found", tilt=1, by_class=True),
    "f1": Metric("f1", "F1", "Precision and recall in one number", tilt=0.5, by_class=True),
    "roc_auc": Metric(
        "roc_auc", "ROC AUC", "How well it orders the rows", needs="scores", by_class=True
    ),
    "log_loss": Metric(
        "log_loss",
        "log loss",
        "How true its probabilities are; lower is better",
        needs="probabilities",
        higher_is_better=False,
        bounds=(0, math.inf),
    ),
    "average_precision": Metric(
        "average_precision",
        "average precision",
        "How pure the top of its order is; for a rare class",
        needs="scores",
        by_class=True,
    ),
    "arr1": _priced(1, 0.1),
    "arr2": _priced(2, 0.01),
    "arr3": _priced(3, 0.001),
}
QUALITY_METRICS: tuple[QualityMetric, ...] = get_args(QualityMetric)
PAPER_METRICS = tuple(name for name, metric in METRICS.items() if metric.needs == "labels")
OF_POSITIVE: tuple[QualityMetric, ...] = ("precision", "recall", "f1", "average_precision")
"""Those that `positive` changes."""

SPELLINGS: dict[str, MetricName] = {
    **{name: name for name in METRICS},
    "balanced_accuracy": "recall",
}


def parse_metric(name: object) -> MetricName:
    try:
        return SPELLINGS[str(name).strip().lower()]
    except KeyError:
        choices = ", ".join(SPELLINGS)
        raise InputError(f"There is no metric {name!r}. Choose one of: {choices}.") from None


def label_of(name: MetricName, as_typed: str = "", positive: str | None = None) -> str:
    """As it stands within a sentence, under the name that the user gave it."""
    metric, typed = METRICS[name], as_typed.strip().lower()
    if positive is not None and name in OF_POSITIVE:
        return f"{metric.title} of {quoted(positive)}"
    if typed != name and SPELLINGS.get(typed) == name:
        return typed.replace("_", " ")
    return f"macro {metric.title}" if metric.by_class and metric.needs == "labels" else metric.title
