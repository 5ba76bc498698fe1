"""A selector's record, as plain data. Light to import."""

from pydantic import BaseModel, Field


class SelectorRecord(BaseModel, frozen=True):
    """Regret is the best score less the top pick's, in the metric's own unit: 0.01 is a point."""

    datasets: int
    mean_regret: float
    mean_regret_interval: tuple[float, float] = Field(description="95%, bootstrap of families")
    single_best_regret: float = Field(description="Of always choosing the best on average")
    gap_closed: float | None = Field(description="The share of the single best's regret removed")
    top1_error: float
    within_one_point: float
    top3_regret: float
    rank_correlation: float
