"""The meta-learners. Each gives one number for each algorithm: a vote, or a correction."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.linalg import solve
from sklearn.ensemble import ExtraTreesRegressor

from samo.ensemble.scaling import Member, MemberTraining, nearest
from samo.ensemble.selection import MemberKind, MemberSpec
from samo.ensemble.voters import fit_voter


def fit_member(spec: MemberSpec, training: MemberTraining) -> Member:
    return _FITTERS[spec.kind](spec, training)


def _knn(spec: MemberSpec, training: MemberTraining) -> Member:
    residuals, neighbours = training.residuals, int(spec.parameters["neighbours"])
    return lambda view: residuals[nearest(view.distances, neighbours)].mean(axis=1)


def _kernel_ridge(spec: MemberSpec, training: MemberTraining) -> Member:
    gamma, alpha = float(spec.parameters["gamma"]), float(spec.parameters["alpha"])
    system = np.exp(-gamma * training.view.distances) + np.diag(alpha / training.scored.weights)
    dual = solve(system, training.residuals, assume_a="pos", check_finite=False, overwrite_a=True)
    return lambda view: np.exp(-gamma * view.distances) @ dual


def _trees(spec: MemberSpec, training: MemberTraining) -> Member:
    model, weights = _tree_model(spec), training.scored.weights
    if not spec.shared:
        model.fit(training.view.selected, training.residuals, sample_weight=weights)
        return lambda view: model.predict(view.selected)
    weights = np.repeat(weights, training.residuals.shape[1])
    model.fit(training.view.by_algorithm, training.residuals.ravel(), sample_weight=weights)
    return lambda view: model.predict(view.by_algorithm).reshape(view.baseline.shape)


def _tree_model(spec: MemberSpec) -> Any:
    parameters: dict[str, Any] = {**spec.parameters, "n_jobs": 1}
    match spec.kind:
        case "xgboost":
            from xgboost import XGBRegressor

            return XGBRegressor(**parameters)
        case "lightgbm":
            from lightgbm import LGBMRegressor

            return LGBMRegressor(**parameters, verbose=-1, force_col_wise=True)
        case _:
            return ExtraTreesRegressor(**parameters)


def _network(spec: MemberSpec, training: MemberTraining) -> Member:
    from samo.ensemble.networks import fit_network

    return fit_network(spec, training)


_FITTERS: dict[MemberKind, Callable[[MemberSpec, MemberTraining], Member]] = {
    "knn_vote": fit_voter,
    "svm_vote": fit_voter,
    "cart_vote": fit_voter,
    "knn": _knn,
    "kernel_ridge": _kernel_ridge,
    "extra_trees": _trees,
    "xgboost": _trees,
    "lightgbm": _trees,
    "mgf": _network,
    "embrace": _network,
    "coadmu": _network,
}
