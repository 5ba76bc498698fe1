"""Trains candidates on shared folds, in whatever pool, until the plan or the time runs out."""

import math
import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from sklearn.base import BaseEstimator

from samo.arrays import Floats
from samo.catalogue.candidate import Algorithm, Candidate
from samo.evaluation.validation import describe_failure
from samo.execution import scratch
from samo.execution.backlog import Progress, Step, run_backlog
from samo.execution.pool import Pool
from samo.predictors.blend import Model
from samo.predictors.ground import WHOLE, Fitted, Ground

_LEAST_SECONDS = 0.25


@dataclass
class Attempt:
    """What has become of one candidate."""

    candidate: Candidate
    expected_seconds: float
    folds: dict[int, Fitted] = field(default_factory=dict)
    whole: Model | None = None
    failure: str | None = None

    @property
    def seconds(self) -> float:
        return sum(fitted.seconds for fitted in self.folds.values())

    @property
    def models(self) -> list[Model]:
        return [self.folds[number].model for number in sorted(self.folds)]

    @property
    def outputs(self) -> Floats:
        """Of every fold's test rows, one fold after another."""
        return np.concatenate([self.folds[number].outputs for number in sorted(self.folds)])


class _TimeUp(Exception):
    pass


class Trainer:
    """`ground` is a path for workers that do not share this process's memory."""

    def __init__(self, pool: Pool, ground: Ground | Path, folds: int, progress: Progress) -> None:
        self._pool, self._ground, self._folds, self._progress = pool, ground, folds, progress
        self._encoders: dict[tuple[str, int], BaseEstimator] = {}
        self._started = time.monotonic()
        self._done = 0.0
        self.attempts: dict[Algorithm, Attempt] = {}

    @property
    def trained(self) -> dict[Algorithm, Attempt]:
        return {name: a for name, a in self.attempts.items() if len(a.folds) == self._folds}

    def train(
        self, planned: Sequence[Attempt], reserves: Sequence[Attempt], deadline: float | None
    ) -> None:
        """The reserves step in only if all others fail. No deadline leaves it without a model."""
        waiting, spare, backlog = deque(planned), deque(reserves), deque[Step]()
        work = sum(attempt.expected_seconds for attempt in planned)

        def tick() -> None:
            spent, trained = time.monotonic() - self._started, self.trained
            left = math.inf if deadline is None else deadline - time.monotonic()
            done = sum(a.expected_seconds * len(a.folds) / self._folds for a in planned)
            self._done = max(self._done, min(done / work, 1), spent / (spent + max(left, 1e-9)))
            self._progress(self._done)
            if left <= 0 and trained:
                raise _TimeUp
            hopeless = all(attempt.failure for attempt in self.attempts.values())
            if hopeless and spare and not waiting:
                waiting.append(spare.popleft())
            while waiting and not backlog:
                attempt = waiting.popleft()
                seconds = attempt.expected_seconds * self._pace()
                if hopeless or seconds <= left * self._pool.workers:
                    backlog.extend(self._steps(attempt, self._cap(seconds, left)))

        with suppress(_TimeUp):
            tick()
            run_backlog(self._pool, backlog, tick)

    def refit(self, attempts: Sequence[Attempt], deadline: float | None) -> None:
        """Fits each on all rows. One that fails or runs out of time keeps its folds' models."""

        def keep(attempt: Attempt, future: Future[Fitted]) -> None:
            if not future.exception():
                attempt.whole = self._shared(attempt, WHOLE, future.result()).model

        def tick() -> None:
            self._progress(self._done)
            if deadline is not None and time.monotonic() > deadline:
                raise _TimeUp

        left = None if deadline is None else deadline - time.monotonic()
        backlog = deque(
            Step(partial(_fit, self._ground, each.candidate, WHOLE, left), partial(keep, each))
            for each in attempts
            if left is None or each.seconds / self._folds < left
        )
        with suppress(_TimeUp):
            run_backlog(self._pool, backlog, tick)

    def _steps(self, attempt: Attempt, cap: float | None) -> list[Step]:
        def keep(number: int, future: Future[Fitted]) -> None:
            try:
                attempt.folds[number] = self._shared(attempt, number, future.result())
            except Exception as error:
                attempt.failure = describe_failure(error)

        self.attempts[attempt.candidate.name] = attempt
        return [
            Step(partial(_fit, self._ground, attempt.candidate, number, cap), partial(keep, number))
            for number in range(self._folds)
        ]

    def _shared(self, attempt: Attempt, number: int, fitted: Fitted) -> Fitted:
        """Equal encoders become one, which then encodes each new row only once."""
        key = (repr(attempt.candidate.encoder), number)
        encoder = self._encoders.setdefault(key, fitted.model.encoder)
        return fitted._replace(model=Model(encoder, fitted.model.estimator))

    def _pace(self) -> float:
        """Seconds taken for each that was expected."""
        trained = self.trained.values()
        taken, expected = sum(a.seconds for a in trained), sum(a.expected_seconds for a in trained)
        return (taken + 0.1) / (expected + 0.1)

    def _cap(self, expected: float, left: float) -> float | None:
        """For each fold. A candidate may overrun, but not take all the time that others need."""
        if math.isinf(left):
            return None
        rounds = math.ceil(self._folds / self._pool.workers)
        allowed = min(max(3 * expected / self._pool.workers, left / 3), 0.8 * left)
        return max(allowed, _LEAST_SECONDS) / rounds


def _fit(ground: Ground | Path, candidate: Candidate, number: int, cap: float | None) -> Fitted:
    return (_load(ground) if isinstance(ground, Path) else ground).fit(candidate, number, cap)


@lru_cache(maxsize=1)
def _load(path: Path) -> Ground:
    ground: Ground = scratch.get(path)
    return ground
