"""The meta-learners. Each gives one number for each algorithm: a vote, or a correction."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import solve
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from samo.arrays import Floats, Ints
from samo.ensemble.blueprint import MemberKind, MemberSpec
from samo.ensemble.experience import Experience
from samo.ensemble.views import View

Member = Callable[[View], Floats]


@dataclass(frozen=True, eq=False)
class Lesson:
    """The training cases, as one member sees them."""

    experience: Experience
    view: View

    @property
    def residuals(self) -> Floats:
        return self.experience.merit - self.view.baseline


def fit_member(spec: MemberSpec, lesson: Lesson) -> Member:
    return _FITTERS[spec.kind](spec, lesson)


def _nearest(distances: Floats, count: int) -> Ints:
    count = min(count, distances.shape[1])
    return np.argpartition(distances, count - 1, axis=1)[:, :count]


def _knn(spec: MemberSpec, lesson: Lesson) -> Member:
    residuals, neighbours = lesson.residuals, int(spec.parameters["neighbours"])
    return lambda view: residuals[_nearest(view.distances, neighbours)].mean(axis=1)


def _kernel_ridge(spec: MemberSpec, lesson: Lesson) -> Member:
    gamma, alpha = float(spec.parameters["gamma"]), float(spec.parameters["alpha"])
    system = np.exp(-gamma * lesson.view.distances) + np.diag(alpha / lesson.experience.weights)
    dual = solve(system, lesson.residuals, assume_a="pos", check_finite=False, overwrite_a=True)
    return lambda view: np.exp(-gamma * view.distances) @ dual


def _trees(spec: MemberSpec, lesson: Lesson) -> Member:
    model, weights = _tree_model(spec), lesson.experience.weights
    if not spec.shared:
        model.fit(lesson.view.selected, lesson.residuals, sample_weight=weights)
        return lambda view: model.predict(view.selected)
    weights = np.repeat(weights, lesson.residuals.shape[1])
    model.fit(lesson.view.by_algorithm, lesson.residuals.ravel(), sample_weight=weights)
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


def _voter(spec: MemberSpec, lesson: Lesson) -> Member:
    """Learns to name the winner from a bootstrap sample of the cases."""
    cases, algorithms = lesson.experience.scores.shape
    seed = int(spec.parameters["random_state"])
    drawn = np.random.default_rng(seed).integers(cases, size=cases)
    winners, ballots = lesson.experience.best.argmax(axis=1), np.eye(algorithms)

    if spec.kind == "knn_vote" or len(set(winners[drawn])) == 1:
        neighbours, votes = int(spec.parameters.get("neighbours", 1)), ballots[winners[drawn]]
        return lambda view: ballots[
            votes[_nearest(view.distances[:, drawn], neighbours)].sum(axis=1).argmax(axis=1)
        ]

    rows, times = np.unique(drawn, return_counts=True)
    if spec.kind == "svm_vote":
        model = SVC(kernel="precomputed", C=spec.parameters["C"])
        model.fit(np.exp(-lesson.view.distances[np.ix_(rows, rows)]), winners[rows], times)
        return lambda view: ballots[model.predict(np.exp(-view.distances[:, rows]))]
    model = DecisionTreeClassifier(**spec.parameters)
    model.fit(lesson.view.selected[rows], winners[rows], times)
    return lambda view: ballots[model.predict(view.selected)]


_FITTERS: dict[MemberKind, Callable[[MemberSpec, Lesson], Member]] = {
    "knn_vote": _voter,
    "svm_vote": _voter,
    "cart_vote": _voter,
    "knn": _knn,
    "kernel_ridge": _kernel_ridge,
    "extra_trees": _trees,
    "xgboost": _trees,
    "lightgbm": _trees,
}
