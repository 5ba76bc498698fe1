"""What differs between the kinds of target. Each kind is one module that fills this in."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sklearn.base import BaseEstimator

from samo.arrays import Floats, Fold, Ints
from samo.tasks.metrics import QualityMetric

SEED = 0
FOLDS = 5


@dataclass(frozen=True, eq=False)
class Prediction:
    """What a model says of some rows. `scores` has a column for each of `classes`."""

    predicted: Ints
    scores: Floats
    classes: Ints

    def __getitem__(self, rows: Any) -> "Prediction":
        return Prediction(self.predicted[rows], self.scores[rows], self.classes)


@dataclass(frozen=True)
class Task:
    name: str
    folds: Callable[[Ints], list[Fold]]
    """The shuffled folds of a target, which all candidates share."""
    predict: Callable[[BaseEstimator, Any, Ints, bool], Prediction]
    """Completes what a model predicted from these features, with its scores if they are wanted."""
    measure: Callable[[Ints, Prediction], dict[QualityMetric, float]]
    """Every metric against the truth; NaN where the rows cannot define one."""
    noise: Callable[[Floats, Floats], Floats]
    """The standard error to expect of these scores on so many rows."""
