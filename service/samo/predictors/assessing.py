"""From what a fit found to its report. That takes time, so it waits until someone asks."""

import math
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from samo.arrays import Floats, Ints, Target
from samo.catalogue.candidate import Algorithm
from samo.evaluation.validation import stops_early
from samo.notices import Notice
from samo.predictors.blend import Blend
from samo.predictors.brief import Brief
from samo.predictors.estimating import Verdicts, beats_baseline, cross_fitted, estimate, flattery
from samo.predictors.goal import Goal, Truth
from samo.predictors.ground import Ground
from samo.predictors.importance import importances
from samo.predictors.mixing import mix
from samo.predictors.options import FitOptions
from samo.predictors.predictor import Predictor
from samo.predictors.report import Estimate, Report, Standing
from samo.predictors.training import Trainer
from samo.tables.inputs import Inputs
from samo.tables.report import TableReport
from samo.tasks.folds import FoldedTable
from samo.tasks.metrics import METRICS
from samo.tasks.options import Scheme

_UNSEEN_ROWS = 500
_NO_BETTER = Notice(
    code="no_better_than_baseline",
    message="The model is not clearly better than an answer that ignores the columns. The "
    "columns may say little about the target, or the rows may be too few.",
)
_DRIFT = 0.6
_DRIFTS = Notice(
    code="target_drifts",
    message="The target drifts with time, so predictions lag behind it and their intervals will "
    "not hold. The time column is no feature: add one that counts the days, or predict the change "
    "from the last period.",
)


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The test rows of every fold, one fold after another. Repeats share a row's weight."""

    rows: Ints
    truth: Truth
    units: Ints
    unseen: Inputs
    """Some of the first fold's test rows."""
    folds: int

    @classmethod
    def of(cls, ground: Ground, target: Target, goal: Goal, split: FoldedTable | None) -> Self:
        rows = np.concatenate([test for _, test in ground.folds])
        weights = np.ones(len(ground.target)) if ground.weights is None else ground.weights
        own = weights[rows] / weights[rows].mean() / np.bincount(rows)[rows]
        places = np.zeros(len(weights), np.int64)
        places[ground.rows] = np.arange(len(ground.rows))
        return cls(
            rows,
            goal.truth(target[rows], own),
            (split.units if split else places)[rows],
            ground.inputs[ground.folds[0][1][:_UNSEEN_ROWS]],
            len(ground.folds),
        )


@dataclass(frozen=True, eq=False)
class Findings:
    """Holds neither the table nor the models that were left out."""

    goal: Goal
    held: HeldOut
    outputs: Mapping[Algorithm, Floats]
    stopped: frozenset[Algorithm]
    standings: Sequence[Standing]
    first_fold: Blend
    options: FitOptions
    scheme: Scheme
    dataset: TableReport
    warnings: Sequence[Notice]
    seconds: float

    @classmethod
    def of(
        cls, brief: Brief, goal: Goal, held: HeldOut, trainer: Trainer, first_fold: Blend
    ) -> Self:
        trained = trainer.trained.items()
        return cls(
            goal,
            held,
            {name: attempt.outputs for name, attempt in trained},
            frozenset(name for name, each in trained if stops_early(each.models[0].estimator)),
            list(_standings(brief, trainer)),
            first_fold,
            brief.options,
            brief.split.scheme if brief.split else "shuffled",
            brief.table.report,
            brief.warnings,
            time.monotonic() - brief.started,
        )

    def report(self, predictor: Predictor, deadline: float | None) -> Report:
        goal, held, blend = self.goal, self.held, predictor.blend
        weights = blend.mixture.weights
        # Under a limit on latency, the blend was not free to choose among all.
        open_to = weights if self.options.max_latency_ms else self.outputs
        verdicts = cross_fitted({n: self.outputs[n] for n in open_to}, held.truth, held.units, goal)
        once = np.unique(held.rows, return_index=True)[1]
        worse = flattery(verdicts, weights, self.stopped, held.folds)
        expected = estimate(verdicts, goal, len(once), worse)
        latency = predictor.latency_ms()
        return Report(
            metric=goal.metric,
            task=self.dataset.task,
            estimate=expected,
            leaderboard=self._leaderboard(weights),
            blend=weights,
            **goal.described(blend.head, verdicts.predicted[once], held.truth[once]),
            importances=importances(self.first_fold, held.unseen, predictor.columns, deadline),
            latency_ms=latency,
            seconds=self.seconds,
            scheme=self.scheme,
            folds=held.folds,
            dataset=self.dataset,
            warnings=[*self.warnings, *self._cautions(verdicts, expected, worse, latency)],
        )

    def _leaderboard(self, weights: Mapping[Algorithm, float]) -> list[Standing]:
        def completed(standing: Standing) -> Standing:
            if (name := standing.algorithm) not in self.outputs:
                return standing
            alone, truth = {name: self.outputs[name]}, self.held.truth
            calibrated = mix(alone, truth)(alone)
            head = self.goal.head(calibrated, truth)
            score = Verdicts.of(head, head.answers(calibrated), truth, self.held.units).score(
                self.goal
            )
            found = {
                "score": None if math.isnan(score) else score,
                "weight": weights.get(name, 0.0),
            }
            return standing.model_copy(update=found)

        sign = METRICS[self.goal.metric].sign
        return sorted(
            map(completed, self.standings),
            key=lambda row: (row.status != "trained", -sign * (row.score or 0), -row.weight),
        )

    def _cautions(
        self, verdicts: Verdicts, expected: Estimate, worse: float, latency: float
    ) -> Iterator[Notice]:
        sign, amounts = METRICS[self.goal.metric].sign, self.dataset.task == "regression"
        if expected.interval and expected.baseline is not None:
            overlaps = min(sign * end for end in expected.interval) <= sign * expected.baseline
            # Outliers widen the interval, though the baseline misses them just as far.
            if overlaps and not (amounts and beats_baseline(verdicts, self.goal, worse)):
                yield _NO_BETTER
        if amounts and self.scheme == "time_ordered":
            misses = verdicts.truth.target - verdicts.predicted
            if abs(misses.mean()) > _DRIFT * misses.std():
                yield _DRIFTS
        if latency > (limit := self.options.max_latency_ms or math.inf):
            yield Notice(
                code="latency_not_met",
                message=f"One row takes {latency:.2g} ms, and no candidate that was trained keeps "
                f"to {limit:g} ms. Predict several rows at once, or use fewer columns.",
            )


def _standings(brief: Brief, trainer: Trainer) -> Iterator[Standing]:
    foreseen = {each.algorithm: each.expected_score for each in brief.ranking}
    if not brief.options.blend:
        why_not = "Only the first choice was asked for."
    elif brief.options.seconds:
        why_not = "The time ran out."
    else:
        why_not = "Others promised more for their cost. Give `seconds` to train more."
    trained = trainer.trained
    for candidate in brief.candidates:
        name, attempt = candidate.name, trainer.attempts.get(candidate.name)
        failure = attempt.failure if attempt else None
        yield Standing(
            algorithm=name,
            family=candidate.family,
            status="trained" if name in trained else "failed" if failure else "skipped",
            expected_score=foreseen.get(name),
            fit_seconds=trained[name].seconds if name in trained else None,
            reason=None if name in trained else failure or why_not,
        )
