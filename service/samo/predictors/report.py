"""What a fit tells its user. Light to import."""

from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, Field

from samo.catalogue.candidate import Algorithm
from samo.notices import Notice
from samo.tables.options import TaskName
from samo.tables.report import TableReport
from samo.tasks.metrics import QualityMetric
from samo.tasks.options import Scheme

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Estimate(BaseModel, frozen=True):
    score: float | None = Field(description="Null where the held-out rows cannot define it")
    interval: tuple[float, float] | None = Field(description="Holds the true score 9 times in 10")
    baseline: float | None = Field(
        description="Of always saying the majority class, the mean or, for MAE, the median"
    )
    rows: int = Field(description="How many rows it was measured on")


class Standing(BaseModel, frozen=True):
    """A row of the leaderboard."""

    algorithm: Algorithm
    family: str
    status: Literal["trained", "failed", "skipped"]
    score: float | None = Field(default=None, description="Alone, on the held-out rows")
    weight: float = Field(default=0, description="Its share of the blend")
    expected_score: float | None = Field(default=None, description="What the ranker foresaw")
    fit_seconds: float | None = Field(default=None, description="CPU time, all folds together")
    reason: str | None = Field(default=None, description="Why it failed or was skipped")


class Confusion(BaseModel, frozen=True):
    labels: list[str] = Field(description="The classes, or the 50 commonest")
    counts: list[list[int]] = Field(description="Held-out rows by true, then predicted class")


class Scatter(BaseModel, frozen=True):
    """Up to 400 held-out rows."""

    actual: list[float]
    predicted: list[float]


class Report(BaseModel, frozen=True):
    task: TaskName = "classification"
    metric: QualityMetric
    positive: str | None = None
    estimate: Estimate = Field(description="The score to expect on new rows")
    test: Estimate | None = Field(default=None, description="The score on the user's test file")
    leaderboard: list[Standing] = Field(description="The best first")
    blend: dict[Algorithm, float] = Field(description="The members' weights, heaviest first")
    decision: str = Field(description="What a prediction is")
    confusion: Confusion | None = Field(default=None, description="For classification")
    scatter: Scatter | None = Field(default=None, description="For regression", repr=False)
    importances: dict[str, float] = Field(description="Shares of 1 by column, largest first")
    latency_ms: float = Field(description="To predict one row, on the machine that trained it")
    seconds: float = Field(description="How long reading, ranking and training took")
    scheme: Scheme
    folds: int
    dataset: TableReport
    warnings: list[Notice]

    def to_frame(self) -> Any:
        """The leaderboard as a pandas DataFrame."""
        import pandas as pd

        return pd.DataFrame(map(dict, self.leaderboard))

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Predicted against actual for the held-out rows, on these Matplotlib axes or new ones."""
        from samo.predictors.plot import plot

        return plot(self, ax)
