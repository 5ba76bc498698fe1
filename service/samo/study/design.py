"""What a study covers. Light to import."""

from pydantic import BaseModel, Field

from samo.tasks.metrics import MetricName


class Budget(BaseModel, frozen=True):
    """Each search of the `paper` recipe spends `ants` times `iterations` evaluations."""

    ants: int = Field(default=20, ge=2, le=500)
    iterations: int = Field(default=50, ge=2, le=500)

    @property
    def budget(self) -> dict[str, int]:
        return {"ants": self.ants, "iterations": self.iterations}


class Design(Budget, frozen=True):
    metrics: tuple[MetricName, ...] = Field(min_length=1)
    seeds: int = Field(default=3, ge=1, le=100)
    all_datasets: bool = False
    split_families: bool = False
    """Whether relatives may fall in different folds, which flatters every learner."""
