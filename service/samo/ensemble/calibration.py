"""From merits, which only rank, to scores, intervals and probabilities.

Everything is fitted to out-of-fold merits, and keeps their order: a higher rank never has a lower
expected score or probability.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize, nnls
from scipy.special import log_softmax, softmax
from sklearn.linear_model import GammaRegressor

from samo.arrays import Bools, Floats
from samo.ensemble.cases import Cases, ScoredCases
from samo.ensemble.selection import Calibration

COVERAGE = 0.9

_MIN_ERROR = 1e-4
_PENALTY = 0.003


@dataclass(frozen=True, eq=False)
class Forecast:
    """Each array is (cases, algorithms)."""

    merits: Floats
    expected: Floats
    low: Floats
    high: Floats
    probability_best: Floats

    def among(self, algorithms: Bools) -> "Forecast":
        *others, chances = (values[:, algorithms] for values in vars(self).values())
        chances = chances.clip(min=1e-12)
        return Forecast(*[*others, chances / chances.sum(axis=1, keepdims=True)])


def fit_best_score(scored: ScoredCases) -> Callable[[Cases], Floats]:
    """Predicts the winner's score, whichever algorithm wins, by correcting the anchor."""
    import lightgbm

    def inputs(cases: Cases) -> Floats:
        return np.column_stack([cases.anchor, cases.noise, cases.features]).clip(-1e30, 1e30)

    surplus = np.nanmax(scored.scores, axis=1) - scored.cases.anchor
    parameters = {
        "learning_rate": 0.06,
        "num_leaves": 6,
        "min_data_in_leaf": 8,
        "feature_fraction": 0.3,
        "extra_trees": True,
        "max_bin": 32,
        "force_col_wise": True,
        "num_threads": 1,
        "verbose": -1,
    }
    data = lightgbm.Dataset(inputs(scored.cases), surplus, weight=scored.weights)
    model = lightgbm.train(parameters, data, num_boost_round=120)
    return lambda cases: cases.anchor + np.asarray(model.predict(inputs(cases), num_threads=1))


def calibrate(scored: ScoredCases, merits: Floats, best_scores: Floats) -> Calibration:
    cases, measured = scored.cases, ~np.isnan(scored.scores)

    # Errors grow with regret, and the leaders matter most: weigh each by its precision.
    terms = _regret_terms(cases, merits)
    behind = (_gaps(merits) / (_gaps(merits).mean() or 1)) ** 2
    precision = 1 / (cases.noise[:, None] + scored.regret.mean() * behind / 2)
    regret, _ = nnls(
        (terms * precision[..., None])[measured], (scored.regret * precision)[measured]
    )

    errors = (scored.scores - (best_scores[:, None] - terms @ regret))[measured]
    terms = _spread_terms(cases, merits)[measured]
    spread = GammaRegressor(alpha=_PENALTY, solver="newton-cholesky")
    spread.fit(terms, np.abs(errors) + _MIN_ERROR)
    low, high = np.quantile(
        errors / spread.predict(terms), [0.5 - COVERAGE / 2, 0.5 + COVERAGE / 2]
    )

    return Calibration(
        regret=regret.tolist(),
        log_spread=[spread.intercept_, *spread.coef_],
        error_quantiles=(min(low, 0), max(high, 0)),
        log_sharpness=_fit_sharpness(scored, merits).tolist(),
    )


def forecast(
    calibration: Calibration, cases: Cases, merits: Floats, best_scores: Floats
) -> Forecast:
    expected = best_scores[:, None] - _regret_terms(cases, merits) @ calibration.regret
    intercept, *slopes = calibration.log_spread
    spread = np.exp(intercept + _spread_terms(cases, merits) @ slopes)
    low, high = (expected + quantile * spread for quantile in calibration.error_quantiles)
    logits = _logits(cases, merits, np.array(calibration.log_sharpness))
    return Forecast(merits, expected, low, high, softmax(logits, axis=1))


def _gaps(merits: Floats) -> Floats:
    return np.asarray(merits.max(axis=1, keepdims=True) - merits)


def _regret_terms(cases: Cases, merits: Floats) -> Floats:
    """Merit is a logarithm of regret, so regret grows exponentially with the gap to the leader."""
    gaps = _gaps(merits)
    noise = np.broadcast_to(cases.noise[:, None], gaps.shape)
    growth = np.expm1(gaps)
    return np.stack([np.ones_like(gaps), noise, gaps, growth, growth * noise], axis=2)


def _case_terms(cases: Cases) -> Floats:
    return np.column_stack([np.log(cases.noise), cases.doubts])


def _spread_terms(cases: Cases, merits: Floats) -> Floats:
    gaps = _gaps(merits)
    count, algorithms = gaps.shape
    return np.concatenate(
        [
            np.repeat(_case_terms(cases)[:, None], algorithms, axis=1),
            gaps[..., None],
            np.broadcast_to(np.eye(algorithms), (count, algorithms, algorithms)),
        ],
        axis=2,
    )


def _logits(cases: Cases, merits: Floats, log_sharpness: Floats) -> Floats:
    sharpness = np.exp(log_sharpness[0] + _case_terms(cases) @ log_sharpness[1:])
    return np.asarray(merits * sharpness[:, None])


def _fit_sharpness(scored: ScoredCases, merits: Floats) -> Floats:
    """The softmax that best predicts the winner; tied winners share a win."""
    wins = scored.best / scored.best.sum(axis=1, keepdims=True)

    def cross_entropy(log_sharpness: Floats) -> float:
        log_chances = log_softmax(_logits(scored.cases, merits, log_sharpness), axis=1)
        penalty = _PENALTY * np.square(log_sharpness[1:]).sum()
        return float(penalty - (wins * log_chances).sum(axis=1).mean())

    start = np.zeros(1 + _case_terms(scored.cases).shape[1])
    bounds = [(-5, 5), *[(-2, 2)] * (len(start) - 1)]
    return np.asarray(minimize(cross_entropy, start, method="L-BFGS-B", bounds=bounds).x)
