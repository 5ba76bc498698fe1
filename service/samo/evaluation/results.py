"""What cross-validating a candidate yields. Light to import, for code that only stores results."""

from statistics import fmean
from typing import Literal

from pydantic import BaseModel

from samo.catalogue.candidate import Algorithm
from samo.tasks.metrics import QualityMetric

Status = Literal["measured", "failed", "timed_out"]
DIED = "Its worker process died."


class FoldScore(BaseModel, frozen=True):
    """One test fold. Times are CPU seconds; a metric is None where undefined or unmeasured.

    `rmse` and `mae` are shares of the table's standard and absolute deviation.
    """

    accuracy: float | None = None
    precision: float | None = None
    recall: float | None = None
    f1: float | None = None
    roc_auc: float | None = None
    log_loss: float | None = None
    average_precision: float | None = None
    rmse: float | None = None
    mae: float | None = None
    r2: float | None = None
    fit_seconds: float
    predict_seconds: float


class CandidateResult(BaseModel, frozen=True):
    """A candidate that failed or ran out of time has a reason and no folds, never a zero."""

    algorithm: Algorithm
    status: Status
    folds: tuple[FoldScore, ...] = ()
    reason: str | None = None

    @property
    def is_final(self) -> bool:
        """False if trying again could add something: a score at all, or a metric that it lacks."""
        if self.status == "measured":
            return self.mean("log_loss") is not None or self.mean("rmse") is not None
        return self.status == "failed" and self.reason != DIED

    def mean(self, metric: QualityMetric | Literal["predict_seconds"]) -> float | None:
        scores = [score for fold in self.folds if (score := getattr(fold, metric)) is not None]
        return fmean(scores) if scores else None

    def mean_seconds(self) -> float | None:
        """CPU seconds to fit and predict one fold."""
        seconds = [fold.fit_seconds + fold.predict_seconds for fold in self.folds]
        return fmean(seconds) if seconds else None
