"""A decision rule in front of a classifier, for pipelines that leave samo."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone


class Tilted(ClassifierMixin, BaseEstimator):
    """Picks the class whose probability, over its share to the power `tilt`, is highest."""

    def __init__(self, estimator: BaseEstimator, tilt: float = 1) -> None:
        self.estimator = estimator
        self.tilt = tilt

    def fit(self, X: Any, y: Any) -> Self:
        self.estimator_ = clone(self.estimator).fit(X, y)
        self.classes_, counts = np.unique(y, return_counts=True)
        self.priors_ = counts / counts.sum()
        return self

    def predict_proba(self, X: Any) -> Any:
        return self.estimator_.predict_proba(X)

    def predict(self, X: Any) -> Any:
        return self.classes_[(self.predict_proba(X) / self.priors_**self.tilt).argmax(axis=1)]
