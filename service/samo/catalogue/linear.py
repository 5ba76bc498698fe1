"""Logistic regression that finds its own penalty."""

import math
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from samo.catalogue.learner import Deadline, Learner, Rows, Singles, both_sides

_PATH_STEP = 5
_PATH_LENGTH = 6
_ABSENT = -30


@dataclass(eq=False, repr=False, kw_only=True)
class Linear(Learner):
    """Weakens the penalty from `first_c` on, while the held-out loss falls. Takes sparse rows."""

    first_c: float = 0.04

    def _train(self, rows: Rows, held: Rows, deadline: Deadline) -> None:
        self.coefficients_: Singles
        self.intercepts_: Singles
        model, least = self._model(rows), math.inf
        for step in range(_PATH_LENGTH):
            self._solve(model.set_params(C=self.first_c * _PATH_STEP**step), rows)
            loss = held.loss(self._logits(held.X))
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
        outputs = 1 if rows.classes == 2 else rows.classes
        per_cell = 0.001 * (outputs + 2) if hasattr(rows.X, "tocsr") else 0.0001 * (outputs + 6)
        microseconds = 200 + rows.X.size * per_cell
        microseconds += outputs * (0.03 * len(rows) + 0.1 * rows.X.shape[1])
        iterations = int(np.clip(self._budget(rows) / microseconds / 3, 15, 100))
        return LogisticRegression(max_iter=iterations, tol=2e-4, warm_start=True)

    def _solve(self, model: LogisticRegression, rows: Rows) -> None:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(rows.X, rows.y, rows.weights)
        # A class whose rows all weigh nothing is unknown to the solver.
        self.coefficients_ = np.zeros((rows.X.shape[1], rows.classes), np.float32)
        self.intercepts_ = np.full(rows.classes, _ABSENT, np.float32)
        self.coefficients_[:, model.classes_] = both_sides(model.coef_.T)
        self.intercepts_[model.classes_] = both_sides(model.intercept_[None])[0]

    def _logits(self, X: Any) -> NDArray[Any]:
        return np.asarray(X @ self.coefficients_ + self.intercepts_)
