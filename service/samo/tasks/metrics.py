"""The metrics as data. Light to import, so that every door can check a name."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal, get_args

from samo.errors import InputError
from samo.tables.wording import quoted

if TYPE_CHECKING:
    from samo.tables.options import TaskName
    from samo.tables.report import TargetSummary

ClassMetric = Literal[
    "accuracy", "precision", "recall", "f1", "roc_auc", "log_loss", "average_precision"
]
AmountMetric = Literal["rmse", "mae", "r2"]
QualityMetric = Literal[ClassMetric, AmountMetric]
MetricName = Literal[QualityMetric, "arr1", "arr2", "arr3"]

_WORST_LOSS = 50
_SLIGHT_ERROR = 0.1
"""A share of the baseline's error, below which a further halving counts for less and less."""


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
    task: ClassVar[TaskName] = "classification"
    in_units: ClassVar[bool] = False
    """Whether its scores are in the target's own unit."""

    @property
    def sign(self) -> int:
        """A score times this is better when higher."""
        return 1 if self.higher_is_better else -1

    @property
    def perfect(self) -> float:
        return self.bounds[self.higher_is_better]

    def bounded(self, score: float) -> float:
        return min(max(score, self.bounds[0]), self.bounds[1])

    def unit(self, target: TargetSummary | None) -> float:
        """What its scores on this target are divided by, to compare with those on any other."""
        return 1

    def rounded(self, score: float, places: int) -> float:
        return round(score, places)

    def shown(self, score: float, places: int = 3) -> str:
        return f"{score:.{places}f}"

    def as_quality(self, scores: Any) -> Any:
        """What rankers learn: a loss is put on an accuracy's scale, so no outlier rules them."""
        return scores if self.higher_is_better else 1 / (1 + scores)

    def from_quality(self, quality: Any) -> Any:
        if self.higher_is_better:
            return quality.clip(*self.bounds)
        return 1 / quality.clip(1 / (1 + _WORST_LOSS), 1) - 1


@dataclass(frozen=True)
class _OfAmounts(Metric):
    """Rankers learn a logarithm of the error, as a share of the baseline's."""

    task: ClassVar[TaskName] = "regression"

    def as_quality(self, scores: Any) -> Any:
        import numpy as np

        errors = np.sqrt(np.abs(1 - scores)) if self.higher_is_better else scores
        return -np.log(errors + _SLIGHT_ERROR)

    def from_quality(self, quality: Any) -> Any:
        errors = (math.e**-quality - _SLIGHT_ERROR).clip(0, _WORST_LOSS)
        return 1 - errors**2 if self.higher_is_better else errors


@dataclass(frozen=True)
class _Error(_OfAmounts):
    higher_is_better: bool = False
    bounds: tuple[float, float] = (0, math.inf)
    in_units: ClassVar[bool] = True

    def unit(self, target: TargetSummary | None) -> float:
        assert target
        return target.absolute_deviation if self.measured_as == "mae" else target.standard_deviation

    def rounded(self, score: float, places: int) -> float:
        return float(f"{score:.{places + 1}g}")

    def shown(self, score: float, places: int = 3) -> str:
        return f"{score:,.0f}" if 10**places <= abs(score) < 1e15 else f"{score:#.{places + 1}g}"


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
    "rmse": _Error("rmse", "RMSE", "The root of the mean squared error; large misses count most"),
    "mae": _Error("mae", "MAE", "The mean size of a miss; outliers sway it less"),
    "r2": _OfAmounts("r2", "R²", "The share of the variance it explains", bounds=(-math.inf, 1)),
}
MEASURED: dict[TaskName, tuple[QualityMetric, ...]] = {
    "classification": get_args(ClassMetric),
    "regression": get_args(AmountMetric),
}
"""What each task measures on a fold. The first is its default."""
PAPER_METRICS = tuple(
    name
    for name, each in METRICS.items()
    if (each.task, each.needs) == ("classification", "labels")
)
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


def metrics_of(task: TaskName) -> tuple[MetricName, ...]:
    return tuple(name for name, metric in METRICS.items() if metric.task == task)


def label_of(name: MetricName, as_typed: str = "", positive: str | None = None) -> str:
    """As it stands within a sentence, under the name that the user gave it."""
    metric, typed = METRICS[name], as_typed.strip().lower()
    if positive is not None and name in OF_POSITIVE:
        return f"{metric.title} of {quoted(positive)}"
    if typed != name and SPELLINGS.get(typed) == name:
        return typed.replace("_", " ")
    return f"macro {metric.title}" if metric.by_class and metric.needs == "labels" else metric.title
