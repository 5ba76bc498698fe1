"""Measures a recommendation on the table that it was made for."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from pydantic import BaseModel, Field

from samo.app.answers import Recommendation
from samo.app.workers import race_pool
from samo.catalogue.candidate import Algorithm, Candidate
from samo.catalogue.registry import find_candidate
from samo.errors import InputError
from samo.evaluation.standings import Standings
from samo.execution.backlog import TICK_SECONDS, Progress
from samo.execution.pool import Pool, result_of
from samo.execution.scratch import scratch_folder
from samo.ranking.advice import RankedAlgorithm
from samo.settings import Settings
from samo.tables.options import Limits
from samo.tasks.metrics import METRICS, MetricName, QualityMetric
from samo.tasks.options import SplitOptions

if TYPE_CHECKING:
    from samo.evaluation.evidence import Course


class VerifyOptions(BaseModel, frozen=True):
    verify_seconds: float | None = Field(
        default=None,
        ge=0,
        allow_inf_nan=False,
        description="Then measure the candidates on the table, for at most this long",
    )
    exhaustive: bool = Field(default=False, description="Measure all of them on every fold")

    def budget(self, settings: Settings) -> float:
        """Zero if nothing is to be measured."""
        most = settings.max_verify_seconds
        if self.verify_seconds is None:
            return most if self.exhaustive else 0
        if self.verify_seconds > most:
            raise InputError(
                f"A verification may take at most {most:g} seconds. Ask for fewer, or raise "
                "SAMO_MAX_VERIFY_SECONDS."
            )
        return self.verify_seconds


class VerifyRequest(BaseModel, frozen=True):
    """All that a race needs beside the file."""

    metric: MetricName
    ranking: list[RankedAlgorithm]
    unranked: list[Algorithm] = []
    beyond: list[Algorithm] = []
    options: SplitOptions
    seconds: float
    exhaustive: bool

    @classmethod
    def of(
        cls, answer: Recommendation, options: SplitOptions, seconds: float, exhaustive: bool
    ) -> Self:
        return cls(
            metric=answer.metric,
            ranking=answer.ranking,
            unranked=answer.unranked,
            beyond=[row.algorithm for row in answer.beyond[:1]],
            options=options,
            seconds=seconds,
            exhaustive=exhaustive,
        )


def verify(
    settings: Settings,
    path: Path,
    request: VerifyRequest,
    progress: Progress,
    report: Callable[[Standings], None] = lambda _: None,
) -> Standings:
    """The budget covers starting the workers and reading the file. No worker outlives the call."""
    lay_out = partial(_lay_out, path, request.options, settings.limits)
    return run_race(race_pool(settings), lay_out, request, progress, report)


def run_race(
    pool: Pool,
    lay_out: Callable[[QualityMetric, Path], "Course"],
    request: VerifyRequest,
    progress: Progress = lambda _: None,
    report: Callable[[Standings], None] = lambda _: None,
    own: Sequence[Candidate] = (),
) -> Standings:
    """`lay_out` runs in the pool, which is closed afterwards. `own` adds to the catalogue."""
    started, finished = time.monotonic(), 0.0
    task = METRICS[request.metric].task

    def find(name: Algorithm) -> Candidate:
        return next((each for each in own if each.name == name), None) or find_candidate(name, task)

    def seconds_left() -> float:
        return request.seconds - (time.monotonic() - started)

    def tick() -> None:
        progress(min(max(finished, 1 - seconds_left() / request.seconds), 1))

    def note(standings: Standings) -> None:
        nonlocal finished
        rows = standings.rows
        finished = max(finished, sum(row.status != "running" for row in rows) / len(rows))
        report(standings)

    with scratch_folder() as folder, pool:
        metric = METRICS[request.metric].measured_as
        course = pool.submit(lay_out, metric, folder)

        from samo.evaluation.race import race
        from samo.evaluation.referee import Entrant, Referee
        from samo.metabase.scores import adjusted_ratio

        # Nothing is predicted of the unranked, so they get the benefit of the doubt.
        forecasts = {row.algorithm: row for row in request.ranking}
        forecasts |= dict.fromkeys(request.unranked, request.ranking[0])
        entrants = [
            Entrant(find(name), row.expected_score, row.expected_seconds)
            for name, row in forecasts.items()
        ]
        beyond = list(map(find, request.beyond))
        note(waiting := Standings.before_the_start(list(forecasts), request.beyond, task))
        while not wait([course], TICK_SECONDS).done:
            tick()
            if seconds_left() <= 0:
                return waiting.stopped("The time was up before the table was read.")
        price = METRICS[request.metric].time_price
        pricing = partial(adjusted_ratio, time_price=price) if price else None
        referee = Referee(
            result_of(course),
            entrants,
            beyond=beyond,
            exhaustive=request.exhaustive,
            pricing=pricing,
        )
        return race(pool, referee, seconds_left(), note, tick)


def _lay_out(
    path: Path, options: SplitOptions, limits: Limits, metric: QualityMetric, folder: Path
) -> "Course":
    from samo.evaluation.trials import lay_out
    from samo.tasks.folds import read_split

    return lay_out(read_split(path, options, limits), metric, folder)
