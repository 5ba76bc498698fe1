"""What a door hands to a fit."""

from collections.abc import Sequence
from dataclasses import dataclass

from samo.arrays import Floats, Target
from samo.catalogue.candidate import Candidate
from samo.notices import Notice
from samo.predictors.classification import ClassGoal
from samo.predictors.goal import Goal
from samo.predictors.options import FitOptions
from samo.predictors.regression import AmountGoal
from samo.ranking.advice import RankedAlgorithm
from samo.tables.reading import Table
from samo.tasks.folds import FoldedTable
from samo.tasks.metrics import QualityMetric


@dataclass(frozen=True, eq=False)
class Brief:
    table: Table
    metric: QualityMetric
    candidates: Sequence[Candidate]
    ranking: Sequence[RankedAlgorithm]
    """The best first. It need not know every candidate."""
    options: FitOptions
    started: float
    """When, by `time.monotonic`, the user's `seconds` began to run."""
    weights: Floats | None = None
    split: FoldedTable | None = None
    """Folds by group or time."""
    warnings: Sequence[Notice] = ()

    def deadline(self, share: float = 1) -> float | None:
        seconds = self.options.seconds
        return None if seconds is None else self.started + share * seconds


def goal_of(metric: QualityMetric, table: Table, weights: Floats | None) -> tuple[Goal, Target]:
    """With the rows' target: amounts, or positions among the sorted classes."""
    kind = AmountGoal if table.report.task == "regression" else ClassGoal
    return kind.of(metric, table, weights)
