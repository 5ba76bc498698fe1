"""The selective blend, as a plain function of what the candidates said of held-out rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import minimize

from samo.arrays import Floats
from samo.catalogue.candidate import Algorithm
from samo.predictors.goal import Truth

# Two pulls, in units of the summed loss, so that they matter only where rows are few.
_TOWARDS_EQUAL = 7.0
_TOWARDS_ONE = 2.0
_LEAST_WEIGHT = 0.05
_LEAST_FACTOR = 1e-3
_MOST_CELLS = 200_000
"""Rows times outputs. More would hardly move the weights."""


@dataclass(frozen=True)
class Mixture:
    """A weighted sum of the members' outputs. Its total weight is its calibration."""

    weights: dict[Algorithm, float]
    """Each member's share in how the sum varies from row to row. The heaviest comes first."""
    factors: dict[Algorithm, float]

    def __call__(self, outputs: Mapping[Algorithm, Any]) -> Floats:
        return np.asarray(sum(factor * outputs[name] for name, factor in self.factors.items()))


def mix(outputs: Mapping[Algorithm, Floats], truth: Truth) -> Mixture:
    names, stacked = list(outputs), np.array(list(outputs.values()))
    if (step := stacked[0].size // _MOST_CELLS) > 1:
        stacked, truth = stacked[:, ::step], truth[::step]
    dispersion = truth.dispersion(stacked.mean(axis=0))
    sharpness = np.array([_fit(own[None], truth, dispersion)[0] for own in stacked])
    stacked = stacked * sharpness[:, None, None]
    # Calibration silences a member that knows nothing, and then its factor means nothing.
    level = stacked.mean(axis=2, keepdims=True) if stacked.shape[2] > 1 else 0
    voices = (stacked - level).std(axis=1).mean(axis=1) + 1e-9
    kept = np.arange(len(names))
    while True:
        factors = _fit(stacked[kept], truth, dispersion)
        weights = factors * voices[kept] / (factors @ voices[kept])
        if (heard := weights >= min(_LEAST_WEIGHT, weights.max())).all():
            break
        kept = kept[heard]
    order = np.argsort(-weights, kind="stable")
    return Mixture(
        {names[kept[at]]: float(weights[at]) for at in order},
        {names[kept[at]]: float(factors[at] * sharpness[kept[at]]) for at in order},
    )


def _fit(stacked: Floats, truth: Truth, dispersion: float) -> Floats:
    """The positive factors with the least loss."""
    count, rows = len(stacked), len(truth)
    flat = stacked.reshape(count, -1)
    to_equal, to_one = dispersion * _TOWARDS_EQUAL, dispersion * _TOWARDS_ONE

    def objective(weights: Floats) -> tuple[float, Floats]:
        loss, slope = truth.loss_and_slope((weights @ flat).reshape(rows, -1))
        uneven, excess = weights - weights.mean(), weights.sum() - 1
        loss += (to_equal * uneven @ uneven + to_one * excess**2) / 2
        slopes = flat @ slope.ravel() + to_equal * uneven + to_one * excess
        return loss / rows, slopes / rows

    start, bounds = np.full(count, 1 / count), [(_LEAST_FACTOR, None)] * count
    return np.asarray(minimize(objective, start, jac=True, bounds=bounds, tol=1e-7).x)
