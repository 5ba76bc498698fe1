"""What the modern candidates share: the target, held-out rows and a budget of work."""

import math
import time
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.multiclass import check_classification_targets

from samo.arrays import Bools, Floats, Target
from samo.catalogue.rows import AmountRows, ClassRows, Loss, Rows, softmax

_HOLD_OUT_EVERY = 6
_MOST_HELD_ROWS = 20_000
_DOUBT_IN_ROWS = 0.2


@dataclass(eq=False, repr=False, kw_only=True)
class Learner(BaseEstimator):
    """A model of encoded rows that sizes itself by the table's shape, never by the clock.

    `effort` multiplies its budget of work. `max_seconds` cuts training short and leaves a usable
    model. Subclasses are dataclasses, whose fields are scikit-learn's parameters. Each
    becomes a `Classifier` and a `Regressor`, which differ in the `Rows` that they hand it.
    """

    effort: float = 1.0
    max_seconds: float | None = None
    n_jobs: int = 1
    random_state: int = 0

    validates: ClassVar[bool] = True
    """It chooses something by held-out rows: `X_val`, or else a sixth of its own."""
    allowance: ClassVar[float] = 1
    """Its share of the usual budget."""

    def fit(
        self,
        X: Any,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        X_val: Any = None,
        y_val: ArrayLike | None = None,
        sample_weight_val: ArrayLike | None = None,
    ) -> Self:
        allowed = math.inf if self.max_seconds is None else self.max_seconds
        deadline = Deadline(time.monotonic(), allowed)
        self._meet(np.asarray(y))
        rows = self._rows(X, y, sample_weight)
        if not len(rows):
            raise ValueError("At least one row must have a weight above zero.")
        self.n_features_in_ = rows.X.shape[1]
        self.doubt_ = _DOUBT_IN_ROWS / len(rows)
        self.constant_ = rows.prior if np.ptp(rows.y) == 0 else None
        if self.constant_ is not None:
            return self
        held = None if y_val is None else self._rows(X_val, y_val, sample_weight_val)
        if held:
            self._train(rows, held.sample(_MOST_HELD_ROWS, self.random_state), deadline)
        elif self.validates and (out := _held_out(rows, self.random_state)).any():
            self._train(rows[~out], rows[out], deadline)
            if not deadline.passed:
                self._retrain(rows)
        else:
            self._train(rows, rows, deadline)
        return self

    def _ready(self, X: Any) -> Any:
        if not hasattr(self, "constant_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet.")
        X = _matrix(X)
        if X.shape[1] != self.n_features_in_:
            raise ValueError(f"Expected {self.n_features_in_} columns, but got {X.shape[1]}.")
        return X

    def _meet(self, y: Target) -> None:
        """Learns what it needs to encode the target."""
        raise NotImplementedError

    def _knows(self, y: Target) -> Bools:
        raise NotImplementedError

    def _encoded(self, X: Any, y: Target, weights: Floats) -> Rows:
        raise NotImplementedError

    def _train(self, rows: Rows, held: Rows, deadline: "Deadline") -> None:
        raise NotImplementedError

    def _retrain(self, rows: Rows) -> None:
        """Where that is cheap, learns from the held-out rows too, with the settings they chose."""

    def _outputs(self, X: Any) -> NDArray[Any]:
        """A logit for each class, or one column of amounts."""
        raise NotImplementedError

    def _budget(self, rows: Rows) -> float:
        usual = usual_microseconds(len(rows), rows.X.shape[1], rows.outputs)
        return self.effort * self.allowance * usual

    def _rows(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None) -> Rows:
        """Without those that weigh nothing or are of an unknown class."""
        X, labels = _matrix(X), np.asarray(y)
        weights = np.ones(len(labels)) if sample_weight is None else np.asarray(sample_weight)
        if not X.shape[0] == len(labels) == len(weights):
            raise ValueError("The rows, their labels and their weights must be equally many.")
        used = self._knows(labels) & (weights > 0)
        if not used.all():
            X, labels, weights = X[used], labels[used], weights[used]
        weights = weights / (weights.mean() if len(weights) else 1)
        return self._encoded(X, labels, weights)


class Classifier(ClassifierMixin, Learner):
    def predict_proba(self, X: Any) -> Floats:
        X = self._ready(X)
        if self.constant_ is not None:
            return np.tile(self.constant_, (X.shape[0], 1))
        chances = softmax(self._outputs(X).astype(np.float64))
        # So many rows cannot show that a class is impossible.
        return np.asarray(chances * (1 - self.doubt_) + self.doubt_ / len(self.classes_))

    def predict(self, X: Any) -> NDArray[Any]:
        most_likely = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[most_likely])

    def _meet(self, y: Target) -> None:
        check_classification_targets(y)
        self.classes_ = np.unique(y)

    def _knows(self, y: Target) -> Bools:
        return np.isin(y, self.classes_)

    def _encoded(self, X: Any, y: Target, weights: Floats) -> Rows:
        return ClassRows(X, self.classes_.searchsorted(y), weights, len(self.classes_))


class Regressor(RegressorMixin, Learner):
    """Learns the target in standard units, so its scale and its origin change nothing."""

    loss: Loss = "squared"

    def predict(self, X: Any) -> Floats:
        X = self._ready(X)
        if self.constant_ is not None:
            return np.full(X.shape[0], self.origin_ + self.unit_ * self.constant_[0])
        return np.asarray(self.origin_ + self.unit_ * self._outputs(X)[:, 0].astype(np.float64))

    def _meet(self, y: Target) -> None:
        y = y.astype(np.float64)
        if not np.isfinite(y).all():
            raise ValueError("The target must be finite numbers.")
        self.origin_, self.unit_ = y.mean(), y.std() or 1.0
        if self.loss == "absolute":
            self.origin_ = np.median(y)
            self.unit_ = np.abs(y - self.origin_).mean() or 1.0
        elif self.loss == "poisson":
            self.origin_, self.unit_ = y.min(), (y - y.min()).mean() or 1.0

    def _knows(self, y: Target) -> Bools:
        return np.ones(len(y), bool)

    def _encoded(self, X: Any, y: Target, weights: Floats) -> Rows:
        standard = ((y - self.origin_) / self.unit_).astype(np.float32)
        return AmountRows(X, standard, weights, 1, self.loss)


@dataclass(frozen=True)
class Deadline:
    started: float
    seconds: float

    @property
    def spent(self) -> float:
        """The share of the time that is gone: always 0 without a limit."""
        return (time.monotonic() - self.started) / max(self.seconds, 1e-9)

    @property
    def passed(self) -> bool:
        return self.spent >= 1


def usual_microseconds(rows: int, width: int, classes: int) -> float:
    """About what one core may spend on a fit. Wide and many-class tables get more."""
    breadth = max(1, width / 30) ** 0.2 * max(1, classes / 2) ** 0.25
    return float(900 * max(rows, 300) ** 0.68 * breadth)


def both_sides(margins: NDArray[Any]) -> NDArray[Any]:
    """Logits for every class, where a library gives two classes a single column."""
    margins = margins.reshape(len(margins), -1)
    return margins * np.array([0, 1]) if margins.shape[1] == 1 else margins


def _matrix(X: Any) -> Any:
    return X if hasattr(X, "tocsr") else np.asanyarray(X, np.float32)


def _held_out(rows: Rows, seed: int) -> Bools:
    """Evenly along the target, and never a class's first row."""
    y = rows.y
    order = np.random.default_rng(seed).permutation(len(y))
    order = order[np.argsort(y[order], kind="stable")]
    spare = order[1:][(np.diff(y[order]) == 0) | isinstance(rows, AmountRows)]
    out = np.zeros(len(y), bool)
    out[spare[:: max(_HOLD_OUT_EVERY, len(y) // _MOST_HELD_ROWS)]] = True
    return out
