"""What to expect of each candidate: what it adds on most tables, and the ranker's word on this."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from samo.catalogue.candidate import Candidate
from samo.catalogue.encoders import MAX_LEVELS
from samo.catalogue.learner import usual_microseconds
from samo.catalogue.paper import PAPER
from samo.predictors.planning import Prospect, Shape
from samo.ranking.advice import RankedAlgorithm
from samo.tables.inputs import Inputs
from samo.tasks.metrics import METRICS, QualityMetric


class _Record(NamedTuple):
    promise: float
    cost: float
    """A multiple of the usual time for a table of its shape."""


_CLASSIFIERS = {
    "embedding_network": _Record(1.0, 1.0),
    "lightgbm": _Record(0.9, 1.2),
    "xgboost": _Record(0.5, 0.6),
    "matern_kernel": _Record(0.35, 0.55),
    "laplace_kernel": _Record(0.3, 0.7),
    "extra_trees": _Record(0.3, 0.7),
    "regularised_linear": _Record(0.2, 0.25),
    "spline_linear": _Record(0.15, 0.35),
    "text_linear": _Record(0.05, 0.25),
}
_REGRESSORS = {
    "embedding_network": _Record(1.0, 1.0),
    "lightgbm": _Record(0.9, 0.7),
    "median_network": _Record(0.7, 1.0),
    "extra_trees": _Record(0.6, 0.8),
    "lightgbm_poisson": _Record(0.5, 0.6),
    "laplace_kernel": _Record(0.35, 0.5),
    "xgboost": _Record(0.3, 0.5),
    "matern_kernel": _Record(0.3, 0.5),
    "lightgbm_median": _Record(0.2, 0.9),
    "spline_linear": _Record(0.2, 0.05),
    "regularised_linear": _Record(0.15, 0.04),
    "text_linear": _Record(0.03, 0.05),
    "lr": _Record(0.2, 0.1),
}
_FOR_MEDIANS = {"median_network": _Record(2.0, 1.0), "lightgbm_median": _Record(2.0, 0.9)}
_ON_TEXT = {"text_linear": _Record(0.6, 1.2)}
_OF_THE_NINE = _Record(0.02, 2.0)
_OF_A_USER = _Record(1.0, 2.0)

_BENEFIT_OF_DOUBT = 0.03
_NOTICEABLE = 0.25
"""A candidate whose loss is expected to be this share above the best's is 1/e as close to it."""
_LEAST_LOSS = 0.01
_OVERHEAD_SECONDS = 0.005
_COMPILING_SECONDS = 1.0
_TEXT_WIDTH = 50


def shape_of(inputs: Inputs, classes: int) -> Shape:
    levels = np.fmax.reduce(inputs.cells, axis=0, initial=0)[inputs.categorical] + 1
    texts = inputs.texts.shape[1]
    width = np.sum(~inputs.categorical) + levels.clip(max=MAX_LEVELS).sum() + texts * _TEXT_WIDTH
    return Shape(len(inputs), int(width), classes, texts)


def prospects_of(
    candidates: Sequence[Candidate],
    ranking: Sequence[RankedAlgorithm],
    metric: QualityMetric,
    shape: Shape,
    unit: float = 1,
) -> list[Prospect]:
    """`unit` is that of the ranking's scores."""
    known = _REGRESSORS if METRICS[metric].task == "regression" else _CLASSIFIERS
    known = known | (_FOR_MEDIANS if metric == "mae" else {}) | (_ON_TEXT if shape.texts else {})
    records = {
        each.name: known.get(each.name, _OF_THE_NINE if each.name in PAPER else _OF_A_USER)
        for each in candidates
    }
    ranked = {each.algorithm: each for each in ranking if each.algorithm in records}
    closeness = _closeness(list(ranked.values()), metric, unit)

    def prospect(candidate: Candidate) -> Prospect:
        name, usual = candidate.name, records[candidate.name].promise
        promise = usual
        if name in ranked:
            promise = math.sqrt(usual) * (closeness[name] + _BENEFIT_OF_DOUBT)
        seconds = _seconds(candidate, ranked.get(name), records[name], shape)
        return Prospect(name, candidate.family, promise, seconds)

    return list(map(prospect, candidates))


def _closeness(
    ranking: Sequence[RankedAlgorithm], metric: QualityMetric, unit: float
) -> dict[str, float]:
    """1 for the candidate that is expected to lead, and towards 0 for those far behind it."""
    # In squared errors, which differ as much as classifiers' losses do.
    perfect, power = METRICS[metric].perfect, 2 if METRICS[metric].in_units else 1
    losses = {
        each.algorithm: abs(each.expected_score / unit - perfect) ** power + _LEAST_LOSS
        for each in ranking
    }
    least = min(losses.values(), default=1)
    return {name: math.exp((1 - loss / least) / _NOTICEABLE) for name, loss in losses.items()}


def _seconds(
    candidate: Candidate, ranked: RankedAlgorithm | None, record: _Record, shape: Shape
) -> float:
    seconds = (
        record.cost * usual_microseconds(int(0.8 * shape.rows), shape.width, shape.classes) / 1e6
    )
    if ranked:
        foreseen = ranked.expected_seconds
        if ranked.expected_fit_seconds is not None:
            foreseen = ranked.expected_fit_seconds + (ranked.expected_predict_seconds or 0)
        # The ranker knows how soon a table is learnt, but the shape caps a tuned one's work.
        seconds = math.sqrt(seconds * foreseen) if candidate.tuned else foreseen
    elif not candidate.tuned:
        seconds *= max(shape.rows / 5000, 1) ** (max(candidate.cost.fit_power, 1) - 0.7)
    return seconds + _OVERHEAD_SECONDS + _COMPILING_SECONDS * candidate.cost.compiles
