"""What a blend will score on new rows, from rows that helped to choose it."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
from scipy.stats import t as student

from samo.arrays import Bools, Floats, Ints, Target
from samo.catalogue.candidate import Algorithm
from samo.evaluation.evidence import BLOCKS
from samo.predictors.goal import Goal, Head, Truth
from samo.predictors.mixing import mix
from samo.predictors.report import Estimate
from samo.tasks.metrics import METRICS

_PARTS = 5
_LUCK_OF_TRAINING = 1.25
"""Leaving out test rows cannot see that the folds' models are not the final one."""
_ROWS_OF_DOUBT = 2.3
"""No error in n rows still leaves room for 2.3 in n, 9 times in 10."""


@dataclass(frozen=True, eq=False)
class Verdicts:
    """What a blend said of labelled rows. `units` numbers what was sampled independently."""

    answers: Floats
    predicted: Target
    truth: Truth
    units: Ints

    @classmethod
    def of(cls, head: Head, answers: Floats, truth: Truth, units: Ints) -> Self:
        return cls(answers, head.decide(answers), truth, units)

    def score(self, goal: Goal, rows: np.ndarray | slice = slice(None)) -> float:
        truth = self.truth[rows]
        if not len(truth):
            return math.nan
        return goal.score(self.answers[rows], self.predicted[rows], truth)


def cross_fitted(
    outputs: Mapping[Algorithm, Floats], truth: Truth, units: Ints, goal: Goal
) -> Verdicts:
    """Each row is judged by a selection, calibration and decision rule made without it."""
    parts = _dealt(units, _PARTS)
    answers, predicted = np.empty((len(units), goal.plain.width)), np.empty_like(truth.target)
    for part in np.unique(parts):
        judged = parts == part
        others = ~judged if not judged.all() else judged
        known = {name: own[others] for name, own in outputs.items()}
        mixture = mix(known, truth[others])
        head = goal.head(mixture(known), truth[others])
        answers[judged] = head.answers(mixture({n: own[judged] for n, own in outputs.items()}))
        predicted[judged] = head.decide(answers[judged])
    return Verdicts(answers, predicted, truth, units)


def flattery(
    verdicts: Verdicts, weights: Mapping[Algorithm, float], stopped: Collection[str], folds: int
) -> float:
    """How many times worse the loss would be had the held-out rows not stopped the training.

    The stopping point is one parameter fitted to each fold, and by Akaike's rule a parameter
    takes 1 off the summed log loss.
    """
    gained = folds * sum(weight for name, weight in weights.items() if name in stopped)
    summed = verdicts.truth.nats(verdicts.answers)
    return 1 + gained / max(summed, folds)


def estimate(verdicts: Verdicts, goal: Goal, rows: int, worse: float | None = None) -> Estimate:
    """`worse` is given for the rows of folds, and not for those of a true test."""
    baseline = goal.baseline(verdicts.truth)
    if math.isnan(score := verdicts.score(goal)):
        return Estimate(score=None, interval=None, baseline=None, rows=rows)
    score, interval = goal.worsened(score, worse or 1), None
    if (margin := _margin(partial(verdicts.score, goal), verdicts.units)) is not None:
        unseen = goal.doubt(score) * _ROWS_OF_DOUBT / rows
        margin = math.hypot(margin * (_LUCK_OF_TRAINING if worse else 1), unseen)
        bounded = METRICS[goal.metric].bounded
        interval = (bounded(score - margin), bounded(score + margin))
    return Estimate(score=score, interval=interval, baseline=baseline, rows=rows)


def beats_baseline(verdicts: Verdicts, goal: Goal, worse: float) -> bool:
    """Whether its lead on the same rows is clear of that lead's own noise."""
    truth = verdicts.truth
    verdicts = replace(verdicts, truth=replace(truth, target=goal.taught(truth.target)))

    def lead(rows: Bools) -> float:
        score = goal.worsened(verdicts.score(goal, rows), worse)
        return METRICS[goal.metric].sign * (score - goal.baseline(verdicts.truth[rows]))

    margin = _margin(lead, verdicts.units)
    whole = lead(np.ones(len(verdicts.units), bool))
    return margin is not None and whole > _LUCK_OF_TRAINING * margin


def _margin(measure: Callable[[Bools], float], units: Ints) -> float | None:
    """Half of a 90% interval, from leaving out each block of units in turn."""
    blocks = _dealt(units, BLOCKS)
    without = np.array([measure(blocks != block) for block in np.unique(blocks)])
    without = without[~np.isnan(without)]
    if (freedom := len(without) - 1) < 1:
        return None
    return float(student.ppf(0.95, freedom) * math.sqrt(freedom * without.var()))


def _dealt(units: Ints, count: int) -> Ints:
    return np.asarray(np.unique(units, return_inverse=True)[1] % count)
