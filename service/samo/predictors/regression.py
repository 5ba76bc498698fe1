"""All that a predictor knows of amounts: their unit, their limits, and their intervals."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator

from samo.arrays import Floats
from samo.predictors.goal import Goal, Head, Truth
from samo.predictors.report import Scatter
from samo.tables.amounts import fences_of, summarise
from samo.tables.reading import Table
from samo.tasks.metrics import METRICS, QualityMetric
from samo.tasks.regression import errors
from samo.tasks.task import SEED, Prediction

COVERAGE = 0.9

_ROWS_PER_BAND = 120
_MOST_BANDS = 10
_PILED_UP = 0.05
"""With this share of the rows at its lowest or highest value, the target cannot pass it."""
_OFTEN, _FEW_ROWS = 0.01, 5
_PLOTTED_ROWS = 400
_PERFECT = 1e-12
_SMOOTH_WITHIN = 0.01


@dataclass(frozen=True)
class Scale(Head):
    """An output is an amount less the `centre`, over the `unit`."""

    centre: float
    unit: float
    lowest: float | None = None
    highest: float | None = None
    bands: tuple[tuple[float, float, float], ...] = ()
    """A prediction, and how far below and above it the truth may lie. Others are interpolated."""
    floor: float | None = None
    """The least prediction, if the members' sum often falls below every amount that there is."""

    @property
    def width(self) -> int:
        return 1

    def scores_of(self, model: BaseEstimator, features: Any) -> Floats:
        return Prediction.of_amounts(model.predict(features)).scores

    def outputs_of(self, model: BaseEstimator, scores: Floats) -> Floats:
        return (scores - self.centre) / self.unit

    def answers(self, outputs: Floats) -> Floats:
        return self._possible(np.clip(self.centre + self.unit * outputs, self.floor, None))

    def decide(self, answers: Floats) -> Floats:
        return answers[:, 0]

    def details(self, answers: Floats) -> Floats:
        places, *reaches = np.transpose(self.bands)
        ends = [np.interp(answers, places, reach) for reach in reaches]
        return self._possible(answers + np.hstack(ends))

    def surprise(self, before: Floats, after: Floats) -> Floats:
        return np.square((before - after)[:, 0] / self.unit)

    def _possible(self, amounts: Floats) -> Floats:
        return np.asarray(np.clip(amounts, self.lowest, self.highest))


@dataclass(frozen=True, eq=False)
class TrueAmounts(Truth):
    """The misses are taken to be normal or, if `absolute`, Laplacian, and of their own size."""

    scale: Scale
    absolute: bool
    fences: tuple[float, float] = (-math.inf, math.inf)

    def loss_and_slope(self, outputs: Floats) -> tuple[float, Floats]:
        amounts = self.target.clip(*self.fences)
        misses = outputs[:, 0] - (amounts - self.scale.centre) / self.scale.unit
        if self.absolute:
            sizes = np.hypot(misses, _SMOOTH_WITHIN)
            rows, slopes = self.weights.sum(), misses / sizes
        else:
            sizes, rows, slopes = np.square(misses), self.weights.sum() / 2, 2 * misses
        total = float(self.weights @ sizes) + _PERFECT
        return rows * math.log(total), (rows / total * self.weights * slopes)[:, None]

    def nats(self, answers: Floats) -> float:
        return float(self.weights.sum())

    def dispersion(self, outputs: Floats) -> float:
        """White's correction: where the far predictions miss most, a few rows say it all."""
        slopes = np.square(self.loss_and_slope(outputs)[1][:, 0])
        reach = np.square(outputs[:, 0])
        return max(float(np.mean(slopes * reach) / (slopes.mean() * reach.mean() or 1)), 1)


@dataclass(frozen=True, eq=False)
class AmountGoal(Goal):
    plain: Scale
    fences: tuple[float, float]
    """Models learn the amounts clipped to these. A median does not care how far out the rest is."""

    @classmethod
    def of(cls, metric: QualityMetric, table: Table, weights: Floats | None) -> tuple[Self, Floats]:
        amounts = table.dataset.target
        counted = amounts if weights is None else amounts[weights > 0]
        fences = fences_of(counted) if metric == "mae" else (-math.inf, math.inf)
        summary = summarise(amounts.clip(*fences), weights)
        centre = summary.median if metric == "mae" else summary.mean
        unit = METRICS["mae" if metric == "mae" else "rmse"].unit(summary) or 1
        lowest, highest = (
            float(end) if np.mean(counted == end) >= max(_PILED_UP, 3 / len(counted)) else None
            for end in (counted.min(), counted.max())
        )
        if lowest is None and counted.min() >= 0:
            lowest = 0
        scale = Scale(centre, unit, lowest, highest)
        return cls(metric, scale, np.array([centre]), fences), amounts

    def taught(self, target: Floats) -> Floats:
        return target.clip(*self.fences)

    def truth(self, target: Floats, weights: Floats) -> Truth:
        return TrueAmounts(target, weights, self.plain, self.metric == "mae", self.fences)

    def head(self, outputs: Floats, truth: Truth) -> Scale:
        """Conformal, within each band of the predictions, since misses often grow with them."""
        scale = self.plain
        too_low = truth.target[scale.answers(outputs)[:, 0] <= truth.target.min()]
        if scale.lowest is not None and len(too_low) >= max(_OFTEN * len(truth), _FEW_ROWS):
            scale = replace(scale, floor=float(np.median(too_low)))
        predicted = scale.answers(outputs)[:, 0]
        misses, order = truth.target - predicted, np.argsort(predicted, kind="stable")
        count = int(np.clip(truth.weights.sum() // _ROWS_PER_BAND, 1, _MOST_BANDS))
        bands = tuple(
            (float(np.median(predicted[rows])), *_reach(misses[rows], truth.weights[rows]))
            for rows in np.array_split(order, count)
        )
        return replace(scale, bands=bands)

    def score(self, answers: Floats, predicted: Floats, truth: Truth) -> float:
        prediction = Prediction.of_amounts(predicted)
        return errors(truth.target, prediction, None, [self.metric], truth.weights)[self.metric]

    def doubt(self, score: float) -> float:
        return abs(score - METRICS[self.metric].perfect)

    def described(self, head: Scale, predicted: Floats, truth: Truth) -> dict[str, Any]:
        shown = np.random.default_rng(SEED).permutation(len(truth))[:_PLOTTED_ROWS]
        limits = {"below": head.floor or head.lowest, "above": head.highest}
        never = " or ".join(f"{side} {end:g}" for side, end in limits.items() if end is not None)
        aim = "median" if self.metric == "mae" else "mean"
        return {
            "decision": f"The {aim} to expect{f', never {never}' if never else ''}, with an "
            f"interval that holds the true value {COVERAGE:.0%} of the time.",
            "scatter": Scatter(
                actual=truth.target[shown].tolist(),
                predicted=predicted[shown].tolist(),
            ),
        }


def _reach(misses: Floats, weights: Floats) -> tuple[float, float]:
    """With n rows, a new one falls past the k-th smallest k times in n + 1."""
    rows = weights.sum()
    tail = float(np.clip(((1 - COVERAGE) / 2 * (rows + 1) - 0.5) / rows, 0, 0.5))
    below, above = np.quantile(misses, [tail, 1 - tail], weights=weights, method="inverted_cdf")
    return min(float(below), 0), max(float(above), 0)
