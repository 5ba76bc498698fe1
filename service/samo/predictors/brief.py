"""What a door hands to a fit."""

from collections.abc import Sequence
from dataclasses import dataclass

from samo.arrays import Floats
from samo.catalogue.candidate import Candidate
from samo.notices import Notice
from samo.predictors.options import FitOptions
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
