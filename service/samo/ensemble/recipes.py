"""All that differs between the recipes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import softmax

from samo.arrays import Floats
from samo.ensemble.cases import Cases, ScoredCases, centred
from samo.ensemble.selection import MemberSpec, RecipeName

Baseline = Callable[[Cases], Floats]

NETWORK_TRAINING: dict[str, Any] = {
    "width": 32,
    "dropout": 0.2,
    "learning_rate": 0.001,
    "weight_decay": 0.01,
    "max_epochs": 30,
    "patience": 5,
}
"""For fusion networks on a few hundred cases."""

_BASELINE_PENALTY = 10.0
_OWN_SLOPE_SCALE = 0.3
_SOFTNESS = 0.15
_KERNELS = ((0.2, 0.25), (0.4, 0.4), (0.8, 0.6))


@dataclass(frozen=True)
class Recipe:
    pool: Callable[[int], list[MemberSpec]]
    """The members, for a seed."""
    fit_baseline: Callable[[ScoredCases], Baseline]
    """The merits to which the members' weighted mean is added."""
    loss: Callable[[Floats, ScoredCases], float]
    """The search's first objective, for these merits."""
    averaged: int
    """How many of the front's ensembles, lowest loss first, the model averages."""
    bold: bool = False
    """Whether the search breeds bold ants, and not cautious ones."""


def _score_predictors(_: int) -> list[MemberSpec]:
    """Trees add nothing to these on held-out families, and would take most of each start."""
    return [
        *(MemberSpec(kind="knn", parameters={"neighbours": count}) for count in (20, 40)),
        *(
            MemberSpec(kind="kernel_ridge", parameters={"gamma": gamma, "alpha": alpha})
            for gamma, alpha in _KERNELS
        ),
        *(
            MemberSpec(kind="kernel_ridge", parameters={"gamma": gamma, "alpha": alpha}, sees="key")
            for gamma, alpha in _KERNELS[::2]
        ),
    ]


def _trees(seed: int) -> list[MemberSpec]:
    forest = {"n_estimators": 24, "min_samples_leaf": 4, "max_features": 0.15, "random_state": seed}
    boosting = {"n_estimators": 60, "learning_rate": 0.08, "max_bin": 32, "random_state": seed}
    return [
        MemberSpec(kind="extra_trees", parameters=forest, sees="all"),
        MemberSpec(kind="extra_trees", parameters=forest, sees="key"),
        MemberSpec(
            kind="lightgbm",
            parameters=boosting
            | {"num_leaves": 16, "colsample_bytree": 0.5, "extra_trees": "true"},
            sees="key",
            shared=True,
        ),
        MemberSpec(
            kind="xgboost",
            parameters=boosting | {"max_depth": 4, "colsample_bynode": 0.3, "min_child_weight": 20},
            sees="key",
            shared=True,
        ),
    ]


def _with_networks(seed: int) -> list[MemberSpec]:
    training = NETWORK_TRAINING | {"random_state": seed}
    return [
        *_score_predictors(seed),
        *_trees(seed),
        MemberSpec(kind="mgf", parameters=training, sees="all"),
        MemberSpec(kind="embrace", parameters=training, sees="all"),
        # The last group is the most telling: the probe, or without it the contrasts.
        MemberSpec(kind="coadmu", parameters=training | {"primary": -1}, sees="all"),
    ]


def _linear_baseline(scored: ScoredCases) -> Baseline:
    """A ridge on the evidence: slopes that all algorithms share, and small departures for each."""
    cases, algorithms = scored.scores.shape
    scale = scored.cases.evidence.std(axis=(0, 1)) + 1e-9
    clues = scored.cases.evidence / scale
    own = np.concatenate([np.ones((cases, algorithms, 1)), _OWN_SLOPE_SCALE * clues], axis=2)

    # Merits are centred within a case. The normal equations allow for that by its mean terms,
    # and so need no dense row for each case and algorithm.
    by_algorithm = sparse.block_diag(own.swapaxes(0, 1))
    terms = sparse.hstack([by_algorithm, clues.swapaxes(0, 1).reshape(cases * algorithms, -1)])
    weighted = terms.T @ sparse.diags(np.tile(scored.weights, algorithms))
    means = np.hstack([own.reshape(cases, -1) / algorithms, clues.mean(axis=1)])
    gram = (weighted @ terms).toarray() - algorithms * (means.T * scored.weights) @ means
    gram += _BASELINE_PENALTY * np.eye(len(gram))
    departures, shared = np.split(
        np.linalg.solve(gram, weighted @ scored.merit.T.ravel()), [own[0].size]
    )
    departures = departures.reshape(algorithms, -1)
    slopes = (shared + _OWN_SLOPE_SCALE * departures[:, 1:]) / scale
    return lambda new: centred(departures[:, 0] + (new.evidence * slopes).sum(axis=2))


def _smooth_regret(merits: Floats, scored: ScoredCases) -> float:
    """Root regret under a softmax of the merits, as a share of a random pick's.

    Unlike the regret of the top pick it moves with every case, so one lucky flip cannot win.
    """
    root_regret = np.sqrt(scored.regret)
    chances = softmax(merits / (_SOFTNESS * scored.merit.std() or 1), axis=1)
    loss = scored.weights @ (chances * root_regret).sum(axis=1)
    return float(loss / (scored.weights @ root_regret.mean(axis=1) or 1))


def bootstrapped_voters(seed: int, size: int = 30) -> list[MemberSpec]:
    seeds = iter(np.random.default_rng(seed).integers(2**31, size=size).tolist())
    kinds = (
        MemberSpec(kind="knn_vote", parameters={"neighbours": 5}),
        MemberSpec(kind="svm_vote", parameters={"C": 1.0}),
        # Trying every feature at each split doubles the search's time, and errs no less.
        MemberSpec(kind="cart_vote", parameters={"max_features": "sqrt"}),
    )
    return [
        MemberSpec(kind=spec.kind, parameters=spec.parameters | {"random_state": next(seeds)})
        for spec in kinds
        for _ in range(size // len(kinds))
    ]


def _tie_breaker(scored: ScoredCases) -> Baseline:
    """Too small to outvote anything: a tied vote goes to the more frequent winner."""
    nudge = 1e-9 * scored.best.mean(axis=0)
    return lambda cases: np.tile(nudge, (len(cases), 1))


def _error_rate(merits: Floats, scored: ScoredCases) -> float:
    return float(1 - scored.best[np.arange(len(merits)), merits.argmax(axis=1)].mean())


RECIPES: dict[RecipeName, Recipe] = {
    "default": Recipe(_score_predictors, _linear_baseline, _smooth_regret, averaged=5),
    "paper": Recipe(bootstrapped_voters, _tie_breaker, _error_rate, averaged=1, bold=True),
    "fusion": Recipe(_with_networks, _linear_baseline, _smooth_regret, averaged=5),
}
