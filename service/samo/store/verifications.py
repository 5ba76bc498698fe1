"""A recommendation's race, as its job last saved it."""

from typing import Any, Self

from pydantic import BaseModel, Field

from samo.catalogue.candidate import Algorithm
from samo.evaluation.standings import Standings
from samo.store.statuses import UNFINISHED, JobStatus


class Verification(Standings, frozen=True):
    job_id: str | None = Field(description="Null in Python, which stores nothing")
    status: JobStatus
    error: str | None = Field(default=None, description="Why the job failed")
    verdict: str = Field(default="", description="The outcome in words")

    @classmethod
    def of(cls, job_id: str | None, status: JobStatus, result: Any, error: str | None) -> Self:
        standings = Standings.model_validate(result or {})
        if status not in UNFINISHED:
            standings = standings.stopped("The job ended first.")
        if status == "succeeded" and standings.failure:
            status, error = "failed", standings.failure
        return cls(job_id=job_id, status=status, error=error, **dict(standings))


class Comparison(BaseModel, frozen=True):
    """How the predicted first choice fared. The fields are null until it has a score."""

    job_id: str
    status: JobStatus
    winner: Algorithm | None = None
    winner_score: float | None = None
    first_choice_score: float | None = None
    regret: float | None = Field(default=None, description="How far it is behind the winner")
    not_shown_worse: bool | None = Field(
        default=None,
        description="Whether it leads, or the race has not set it apart from the winner",
    )

    @classmethod
    def of(cls, verification: Verification, first_choice: Algorithm) -> Self:
        facts = verification.model_dump(include={"job_id", "status", "winner"})
        rows = {row.algorithm: row for row in verification.results}
        if verification.winner:
            first = rows[first_choice]
            facts |= {
                "winner_score": rows[verification.winner].score,
                "first_choice_score": first.score,
                "regret": first.behind,
                "not_shown_worse": None if first.score is None else first.tied,
            }
        return cls(**facts)
