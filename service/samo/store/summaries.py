"""What the lists hold, apart from their tables so that a client needs no database."""

from datetime import datetime

from pydantic import BaseModel, Field

from samo.catalogue.candidate import Algorithm
from samo.predictors.report import Report
from samo.ranking.advice import RankedAlgorithm
from samo.store.statuses import JobStatus
from samo.store.verifications import Comparison
from samo.tables.options import TaskName
from samo.tasks.metrics import MetricName


class ModelId(BaseModel, frozen=True):
    id: str


class TableOutline(BaseModel, frozen=True):
    name: str
    target: str
    task: TaskName = "classification"
    rows: int
    classes: int


class HistoryEntry(BaseModel, frozen=True):
    """The short fields of a recommendation."""

    id: str
    created_at: datetime
    metric: MetricName
    metric_label: str | None = None
    top_algorithm: Algorithm
    model: ModelId
    dataset: TableOutline
    ranking: list[RankedAlgorithm]
    verification: Comparison | None = None


class PredictorOutline(BaseModel, frozen=True):
    id: str
    job_id: str = Field(description="The job that trains it")
    created_at: datetime
    metric: MetricName
    metric_label: str
    dataset: TableOutline


class Trained(BaseModel, frozen=True):
    classes: list[str | bool | int | float] | None = Field(
        default=None,
        description="As they are predicted, in the order of the probabilities. Null for regression",
    )
    report: Report | None = Field(default=None, description="Null until it is trained")


class StoredPredictor(Trained, PredictorOutline, frozen=True):
    status: JobStatus
    progress: float = Field(description="From 0 to 1")
    error: str | None = Field(description="Why its training failed")
    bytes: int | None = Field(description="The size of its file, which counts against the quota")
