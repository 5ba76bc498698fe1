"""What trials say about a score, or about the gap between two runners, and how surely."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, variance
from typing import Self

import numpy as np

from samo.arrays import Floats
from samo.tasks.metrics import METRICS, QualityMetric
from samo.tasks.options import Scheme

BLOCKS = 20
"""Test rows fall into this many blocks. Leaving each out in turn gives any metric's noise."""

_T_95 = 2.093  # Student's t for the blocks' 19 degrees of freedom


@dataclass(frozen=True)
class Stage:
    """A whole fold, or a sample of the first."""

    train_rows: int
    test_rows: int
    sampled: bool


@dataclass(frozen=True)
class Course:
    """Every runner takes the stages in this order. Unless `decisive`, nobody may skip any.

    `span` is the scores' scale: the metric's range or, if that has no end, what guessing loses.
    """

    path: Path
    metric: QualityMetric
    scheme: Scheme
    stages: tuple[Stage, ...]
    decisive: bool
    span: float = 1

    @property
    def samples(self) -> int:
        return sum(stage.sampled for stage in self.stages)

    @property
    def folds(self) -> int:
        return len(self.stages) - self.samples

    def loss(self, trial: "Trial") -> float:
        """How far it is from the best score that the metric allows."""
        metric = METRICS[self.metric]
        return metric.sign * metric.perfect - trial.score

    def telling(self, depth: int) -> slice:
        """Which of the first `depth` stages count: the whole folds, or else the largest sample."""
        return slice(min(self.samples, depth - 1), depth)


@dataclass(frozen=True)
class Trial:
    """`score` is multiplied by the metric's sign, so that higher is better.

    `influence` is how far it falls without each block of test rows.
    """

    score: float
    influence: Floats
    fit_seconds: float = 0
    predict_seconds: float = 0

    @property
    def seconds(self) -> float:
        return self.fit_seconds + self.predict_seconds

    def __sub__(self, other: "Trial") -> "Trial":
        """Paired: what is hard for both cancels out."""
        return Trial(self.score - other.score, self.influence - other.influence)


@dataclass(frozen=True)
class Estimate:
    """A mean over stages. `variance` is that of a single stage's score."""

    mean: float
    variance: float
    stages: Sequence[Stage]

    @classmethod
    def of(cls, course: Course, trials: Sequence[Trial]) -> Self:
        """From the trials of the course's first stages."""
        telling = course.telling(len(trials))
        scores = [trial.score for trial in trials[telling]]
        jackknife = fmean((BLOCKS - 1) * float(np.var(t.influence)) for t in trials[telling])
        # Only the spread between folds sees the luck of training, but a few can agree by chance.
        between = variance(scores) if len(scores) > 1 else 0
        stages = course.stages[telling]
        one_row = course.span / fmean(stage.test_rows for stage in stages)
        return cls(fmean(scores), max(jackknife, between, one_row**2), stages)

    @classmethod
    def of_gap(cls, course: Course, ahead: Sequence[Trial], behind: Sequence[Trial]) -> Self:
        """On the stages that both have run."""
        return cls.of(course, [one - other for one, other in zip(ahead, behind, strict=False)])

    @property
    def tested_rows(self) -> int:
        return sum(stage.test_rows for stage in self.stages)

    @property
    def margin(self) -> float:
        """Half a 95% interval, with Nadeau and Bengio's term for overlapping training rows."""
        overlap = self.tested_rows / sum(stage.train_rows for stage in self.stages)
        return _T_95 * math.sqrt(self.variance * (1 / len(self.stages) + overlap))
