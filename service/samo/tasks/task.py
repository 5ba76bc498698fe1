"""What differs between the kinds of target. Each kind is one module that fills this in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator

from samo.arrays import Floats, Ints, Target
from samo.tasks.metrics import QualityMetric

SEED = 0
FOLDS = 5

_ABOUT_EQUAL = 0.4


@dataclass(frozen=True, eq=False)
class Prediction:
    """What a model says of some rows. `scores` has a column for each of `classes`."""

    predicted: Target
    scores: Floats
    classes: Ints
    margins: bool = False
    """Whether the scores are unbounded margins, and not in proportion to probabilities."""
    priors: Floats | None = None
    """The classes' shares in training, if the model sets its decision rule by the metric."""

    @classmethod
    def of_amounts(cls, amounts: Any) -> "Prediction":
        """Its one column of scores is the amounts themselves."""
        column = np.asarray(amounts, float).reshape(-1, 1)
        return cls(column[:, 0], column, np.arange(0))

    def __getitem__(self, rows: Any) -> "Prediction":
        return replace(self, predicted=self.predicted[rows], scores=self.scores[rows])

    def probabilities(self) -> Floats:
        if self.margins:
            return np.asarray(softmax(self.scores, axis=1))
        return np.asarray(self.scores / self.scores.sum(axis=1, keepdims=True, dtype=float))


@dataclass(frozen=True, eq=False)
class Stakes:
    """What a table's metrics depend on beside the rows that are tested."""

    positive: int | None = None
    weights: Floats | None = None
    """For each class, how many of the table's rows one of a sample stands for, relatively."""
    rarer: int | None = None
    """Of two classes, the one that average precision is of unless there is a positive one."""

    @classmethod
    def of(cls, table: Any) -> "Stakes":
        """`table` has `labels`, `positive` and `weights`."""
        return cls(table.positive, table.weights, rarer_of(table.labels))


def rarer_of(labels: Ints) -> int | None:
    """Of about equal classes it is the second, which is 1, True or yes."""
    counts = np.bincount(labels)
    return int(counts[0] >= _ABOUT_EQUAL * len(labels)) if len(counts) == 2 else None


class Measure(Protocol):
    def __call__(
        self,
        truth: Target,
        prediction: Prediction,
        stakes: Stakes | None = ...,
        metrics: Sequence[QualityMetric] = ...,
    ) -> dict[QualityMetric, float]: ...


@dataclass(frozen=True)
class Task:
    predict: Callable[[BaseEstimator, Any, Target | None, bool], Prediction]
    """What a model says of these features, beside any labels in hand; with scores if wanted."""
    measure: Measure
    """Against the truth; NaN where the rows cannot define a metric."""
    noise: Callable[[Floats, Floats], Floats]
    """The standard error to expect of these qualities on so many rows."""
