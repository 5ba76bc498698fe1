"""What cross-validating a candidate yields. Light to import, for code that only stores results."""

from statistics import fmean
from typing import Literal

from pydantic import BaseModel

from samo.catalogue.candidate import Algorithm
from samo.tasks.metrics import QualityMetric

Status = Literal["measured", "failed", "timed_out"]


class FoldScore(BaseModel, frozen=True):
    """One test fold. Times are CPU seconds; AUC is None where the fold cannot define it."""

    accuracy: float
    precision: float
    recall: float
    f1: float
    roc_auc: float | None
    fit_seconds: float
    predict_seconds: float


class CandidateResult(BaseModel, frozen=True):
    """A candidate that failed or ran out of time has a reason and no folds, never a zero."""

    algorithm: Algorithm
    status: Status
    folds: tuple[FoldScore, ...] = ()
    reason: str | None = None

    def mean(self, metric: QualityMetric) -> float | None:
        scores = [score for fold in self.folds if (score := getattr(fold, metric)) is not None]
        return fmean(scores) if scores else None

    def mean_seconds(self) -> float | None:
        """CPU seconds to fit and predict one fold."""
        seconds = [fold.fit_seconds + fold.predict_seconds for fold in self.folds]
        return fmean(seconds) if seconds else None
