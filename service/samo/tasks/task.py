"""What differs between the kinds of target. Each kind is one module that fills this in."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator

from samo.arrays import Floats, Fold, Ints
from samo.tasks.metrics import QualityMetric

SEED = 0
FOLDS = 5

_ABOUT_EQUAL = 0.4


@dataclass(frozen=True, eq=False)
class Prediction:
    """What a model says of some rows. `scores` has a column for each of `classes`."""

    predicted: Ints
    scores: Floats
    classes: Ints
    margins: bool = False
    """Whether the scores are unbounded margins, and not in proportion to probabilities."""
    priors: Floats | None = None
    """The classes' shares in training, if the model sets its decision rule by the metric."""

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


@dataclass(frozen=True)
class Task:
    name: str
    folds: Callable[[Ints], list[Fold]]
    """The shuffled folds of a target, which all candidates share."""
    predict: Callable[[BaseEstimator, Any, Ints, bool], Prediction]
    """Completes what a model predicted from these features, with its scores if they are wanted."""
    measure: Callable[[Ints, Prediction, Stakes], dict[QualityMetric, float]]
    """Every metric against the truth; NaN where the rows cannot define one."""
    noise: Callable[[Floats, Floats], Floats]
    """The standard error to expect of these scores on so many rows."""
