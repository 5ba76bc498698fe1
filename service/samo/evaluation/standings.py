"""What a race has measured so far. Light to import, for code that only stores or shows it."""

from collections.abc import Sequence
from typing import Literal, Self

from pydantic import BaseModel, Field

from samo.catalogue.candidate import Algorithm
from samo.catalogue.registry import REFERENCES
from samo.tables.options import TaskName
from samo.tasks.options import Scheme

Status = Literal["running", "measured", "dropped", "timed_out", "failed"]


class RaceRow(BaseModel, frozen=True):
    """Every number here was measured on the table; none is a prediction."""

    algorithm: Algorithm
    status: Status
    score: float | None = None
    interval: tuple[float, float] | None = Field(
        default=None, description="95%, widened because the folds' training rows overlap"
    )
    seconds: float | None = Field(default=None, description="CPU time of one fit and prediction")
    rows: int = Field(default=0, description="Training rows of the largest fit behind the score")
    tested_rows: int = Field(default=0, description="Test rows behind the score, in all its folds")
    folds: int = Field(default=0, description="Folds behind the score")
    sampled: bool = Field(default=False, description="Whether it trained on only part of its fold")
    behind: float | None = Field(
        default=None, description="The winner's lead, on the rows and folds that both have run"
    )
    tied: bool = Field(default=False, description="The winner, or not shown to be worse")
    reason: str | None = Field(default=None, description="Why it stopped early")


class Placed(RaceRow, frozen=True):
    rank: int


class Standings(BaseModel, frozen=True):
    winner: Algorithm | None = Field(default=None, description="The best so far")
    results: list[Placed] = Field(default=[], description="The winner, then by score")
    references: list[RaceRow] = Field(
        default=[], description="The simplest baselines and default LightGBM, which cannot win"
    )
    beyond: list[RaceRow] = Field(
        default=[], description="The first of the answer's `beyond`, which cannot win either"
    )
    scheme: Scheme | None = Field(default=None, description="How the folds were made")
    folds: int | None = Field(default=None, description="How many folds there are")
    cpu_seconds: float = Field(default=0, description="Of the candidates' finished fits, in all")

    @classmethod
    def before_the_start(
        cls, algorithms: Sequence[Algorithm], beyond: Sequence[Algorithm], task: TaskName
    ) -> Self:
        return cls(
            results=[
                Placed(rank=rank, algorithm=algorithm, status="running")
                for rank, algorithm in enumerate(algorithms, start=1)
            ],
            beyond=[RaceRow(algorithm=name, status="running") for name in beyond],
            references=[RaceRow(algorithm=name, status="running") for name in REFERENCES[task]],
        )

    @property
    def rows(self) -> list[RaceRow]:
        return [*self.results, *self.beyond, *self.references]

    @property
    def failure(self) -> str | None:
        """Why a race that has ended has no winner."""
        if self.winner:
            return None
        if any(row.status == "timed_out" for row in self.results):
            return "Time ran out before any candidate had a score. Allow more seconds."
        return "No candidate could be scored on this table."

    def stopped(self, reason: str) -> Self:
        """Those still running are timed out, and keep the scores that they have."""
        change = {"status": "timed_out", "reason": reason}
        return self.model_copy(
            update={
                name: [r.model_copy(update=change) if r.status == "running" else r for r in rows]
                for name, rows in self
                if name in ("results", "beyond", "references")
            }
        )
