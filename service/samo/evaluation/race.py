"""Runs the referee's rounds in a pool until the race is decided or its time is up."""

import math
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial

from samo.catalogue.candidate import Candidate
from samo.errors import WorkerError
from samo.evaluation.evidence import Course, Trial
from samo.evaluation.referee import Referee
from samo.evaluation.standings import Standings
from samo.execution.backlog import Step, run_backlog
from samo.execution.pool import Pool, result_of


class _OutOfTime(Exception):
    pass


def race(
    pool: Pool,
    referee: Referee,
    seconds: float = math.inf,
    report: Callable[[Standings], None] = lambda _: None,
    tick: Callable[[], None] = lambda: None,
) -> Standings:
    """After `seconds`, running fits are stopped and the standings so far are returned.

    `report` hears of every result, and `tick` is called several times a second. Either may raise
    to cancel the race.
    """
    deadline = time.time() + seconds

    def record(runner: Candidate, future: Future[Trial | str | None]) -> None:
        try:
            outcome = result_of(future)
        except WorkerError:
            outcome = "Its worker process died, most likely for want of memory."
        if isinstance(outcome, Trial):
            referee.trials[runner].append(outcome)
        elif outcome is None:
            referee.halt(runner, "timed_out", "Its next fit would have outlasted the time left.")
        else:
            referee.halt(runner, "failed", outcome)
        report(referee.standings())

    def watch_the_clock() -> None:
        tick()
        if time.time() >= deadline:
            raise _OutOfTime

    def task(runner: Candidate) -> Step:
        stage = len(referee.trials[runner])
        latest_start = deadline - _next_seconds(referee, runner)
        work = partial(_attempt, referee.course, runner, stage, latest_start)
        return Step(work, partial(record, runner))

    with suppress(_OutOfTime):
        while due := referee.next_round():
            backlog = deque(map(task, _in_running_order(due, referee, pool.workers)))
            run_backlog(pool, backlog, watch_the_clock)
    return referee.standings().stopped("The time was up.")


def _attempt(
    course: Course, runner: Candidate, stage: int, latest_start: float
) -> Trial | str | None:
    """Runs in a worker: a trial, or why it failed, or None if its turn came too late."""
    # Imported here, so that the parent does without scikit-learn's classifiers.
    from samo.evaluation.trials import run_trial
    from samo.evaluation.validation import describe_failure

    if time.time() > latest_start:
        return None
    try:
        return run_trial(course, runner, stage)
    except Exception as error:
        return describe_failure(error)


def _in_running_order(due: list[Candidate], referee: Referee, workers: int) -> list[Candidate]:
    if referee.trials[due[0]]:
        # The leader, then the quick, so that a deadline costs as few results as it can.
        rest = sorted(due[1:], key=lambda r: (r in referee.references, _next_seconds(referee, r)))
        return [due[0], *rest]
    # The first CNN waits seconds for JAX: beside the others if there is room, or else after them.
    return sorted(due, key=lambda runner: runner.cost.compiles == (workers == 1))


def _next_seconds(referee: Referee, runner: Candidate) -> float:
    """A low estimate of the next trial's time, from the last one's."""
    if not (trials := referee.trials[runner]):
        return 0
    last, coming = referee.course.stages[len(trials) - 1 : len(trials) + 1]
    training, testing = coming.train_rows / last.train_rows, coming.test_rows / last.test_rows
    fitting = training**runner.cost.fit_power
    predicting = testing * training**runner.cost.predict_power
    return float(trials[-1].fit_seconds * fitting + trials[-1].predict_seconds * predicting)
