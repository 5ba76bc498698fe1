"""Logistic and ridge regression that find their own penalty."""

import math
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, ridge_regression

from samo.catalogue.learner import Classifier, Deadline, Regressor, both_sides
from samo.catalogue.rows import Rows, Singles

_PATH_STEP = 5
_PATH_LENGTH = 6
_ABSENT = -30
_RIDGES = np.geomspace(3000, 0.003, 13)
_SPARSE_RIDGES = (10, 1, 0.1)


@dataclass(eq=False, repr=False, kw_only=True)
class Linear(Classifier):
    """Weakens the penalty from `first_c` on, while the held-out loss falls. Takes sparse rows."""

    first_c: float = 0.04

    def _train(self, rows: Rows, held: Rows, deadline: Deadline) -> None:
        self.coefficients_: Singles
        self.intercepts_: Singles
        model, least = self._model(rows), math.inf
        for step in range(_PATH_LENGTH):
            self._solve(model.set_params(C=self.first_c * _PATH_STEP**step), rows)
            loss = held.loss(self._outputs(held.X))
            if step and loss > 0.998 * least:
                break
            least, best = loss, (model.C, self.coefficients_, self.intercepts_)
            if deadline.passed:
                break
        self.c_, self.coefficients_, self.intercepts_ = best

    def _retrain(self, rows: Rows) -> None:
        model = self._model(rows)
        self._solve(model.set_params(C=self.c_, max_iter=2 * model.max_iter), rows)

    def _model(self, rows: Rows) -> LogisticRegression:
        outputs = rows.free_outputs
        per_cell = 0.001 * (outputs + 2) if hasattr(rows.X, "tocsr") else 0.0001 * (outputs + 6)
        microseconds = 200 + rows.X.size * per_cell
        microseconds += outputs * (0.03 * len(rows) + 0.1 * rows.X.shape[1])
        iterations = int(np.clip(self._budget(rows) / microseconds / 3, 15, 100))
        return LogisticRegression(max_iter=iterations, tol=2e-4, warm_start=True)

    def _solve(self, model: LogisticRegression, rows: Rows) -> None:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(rows.X, rows.y, rows.weights)
        # A class whose rows all weigh nothing is unknown to the solver.
        self.coefficients_ = np.zeros((rows.X.shape[1], rows.outputs), np.float32)
        self.intercepts_ = np.full(rows.outputs, _ABSENT, np.float32)
        self.coefficients_[:, model.classes_] = both_sides(model.coef_.T)
        self.intercepts_[model.classes_] = both_sides(model.intercept_[None])[0]

    def _outputs(self, X: Any) -> NDArray[Any]:
        return np.asarray(X @ self.coefficients_ + self.intercepts_)


class LinearRegressor(Regressor):
    """Takes the penalty with the least held-out loss. One decomposition serves all of them."""

    def _train(self, rows: Rows, held: Rows, deadline: Deadline) -> None:
        ridges = _SPARSE_RIDGES if hasattr(rows.X, "tocsr") else _RIDGES
        fits = list(_ridge_path(rows, ridges))
        best = int(np.argmin([held.loss(held.X @ slopes + level) for slopes, level in fits]))
        self.ridge_, (self.coefficients_, self.intercept_) = ridges[best], fits[best]

    def _retrain(self, rows: Rows) -> None:
        [(self.coefficients_, self.intercept_)] = _ridge_path(rows, [self.ridge_])

    def _outputs(self, X: Any) -> NDArray[Any]:
        return np.asarray(X @ self.coefficients_ + self.intercept_)[:, None]


def _ridge_path(rows: Rows, ridges: Any) -> Iterator[tuple[Singles, float]]:
    level, shares = rows.prior[0], (rows.weights / rows.weights.sum()).astype(np.float32)
    means, target = rows.X.T @ shares, rows.y - np.float32(level)
    if hasattr(rows.X, "tocsr"):
        settings = {"sample_weight": rows.weights, "solver": "lsqr", "max_iter": 30}
        path = [ridge_regression(rows.X, target, ridge, **settings) for ridge in ridges]
    else:
        roots = np.sqrt(rows.weights, dtype=np.float32)
        centred = (rows.X - means) * roots[:, None]
        sizes, axes = np.linalg.eigh((centred.T @ centred).astype(np.float64))
        moments = axes.T @ (centred.T @ (target * roots))
        # Single precision leaves noise in the directions in which nothing varies.
        floor = 1e-6 * sizes.max()
        path = [axes @ (moments / (sizes.clip(min=floor) + ridge)) for ridge in ridges]
    return ((slopes.astype(np.float32), float(level - means @ slopes)) for slopes in path)
