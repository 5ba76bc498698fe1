"""The classifiers' networks, for targets that are not labels."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.utils import Tags, check_array
from sklearn.utils.validation import check_is_fitted

from samo.arrays import Floats
from samo.errors import InputError
from samo.fusion.base import NetworkClassifier, probabilities
from samo.fusion.targets import Targets, row_weights

LOSSES = ("squared_error", "cross_entropy")


@dataclass(eq=False, repr=False)
class FusionRegressor(RegressorMixin, BaseEstimator):
    """Trains the network of a fusion classifier, with its settings, on one or more numbers a row.

    With `loss="cross_entropy"` the rows of y are soft labels, which sum to one as the predictions
    do. Where a method needs classes, a row's class is its largest output, or with one output the
    side of the mean that it lies on.
    """

    estimator: NetworkClassifier
    loss: str = "squared_error"

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.target_tags.multi_output = True
        return tags

    @property
    def n_features_in_(self) -> int:
        return int(self.estimator_.n_features_in_)

    @property
    def feature_names_in_(self) -> np.ndarray:
        return np.asarray(self.estimator_.feature_names_in_)

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        if not isinstance(self.estimator, NetworkClassifier):
            raise InputError(f"estimator must be one fusion network. Got {self.estimator!r}.")
        if self.loss not in LOSSES:
            raise InputError(f"There is no loss {self.loss!r}. Use {' or '.join(LOSSES)}.")
        if y is None:
            raise InputError("FusionRegressor requires y to be passed, but the target y is None.")
        given = check_array(y, dtype=np.float64, ensure_2d=False, input_name="y")
        values, weights = given.reshape(len(given), -1), row_weights(sample_weight, len(given))
        mean = np.average(values, axis=0, weights=weights)
        classes = values.argmax(axis=1) if len(mean) > 1 else (values[:, 0] > mean).astype(int)
        soft = self.loss == "cross_entropy"
        if soft and (values.min() < 0 or not np.allclose(values.sum(axis=1), 1, atol=1e-3)):
            raise InputError(
                "With cross_entropy, each row of y must be probabilities that sum to 1."
            )
        # One scale for all the outputs leaves their shares of the loss as they were.
        variance = np.average(np.square(values - mean).mean(axis=1), weights=weights)
        self.mean_, self.scale_ = mean.reshape(given.shape[1:]), np.sqrt(variance)
        if not soft:
            values = (values - mean) / (self.scale_ or 1)
        targets = Targets(values, soft, classes, weights)
        self.estimator_: NetworkClassifier = clone(self.estimator)._fit_targets(X, targets)
        return self

    def predict(self, X: Any) -> Floats:
        check_is_fitted(self, "estimator_")
        outputs = self.estimator_._outputs(X)
        if self.estimator_.network_.probabilities:
            return probabilities(outputs)
        return np.asarray(outputs.reshape(-1, *self.mean_.shape) * self.scale_ + self.mean_)
