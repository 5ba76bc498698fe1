"""From clean rows to the numbers that an estimator takes."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from samo.arrays import Floats, Ints
from samo.tables.inputs import Inputs

MAX_LEVELS = 32


class Standard(TransformerMixin, BaseEstimator):
    """The nine's: imputed and standardised numbers, and one-hot categories.

    The CNN reads neighbouring columns together, so they keep the table's order.
    """

    def fit(self, X: Inputs, y: Any = None) -> Self:
        numbers, levels = X.cells[:, ~X.categorical], X.cells[:, X.categorical]
        self.medians_ = medians_of(numbers)
        self.scaler_ = self.one_hot_ = None
        sources = np.flatnonzero(~X.categorical).tolist()
        if numbers.size:
            self.scaler_ = StandardScaler().fit(filled(numbers, self.medians_))
        if levels.size:
            self.one_hot_ = OneHotEncoder(
                min_frequency=2,
                max_categories=MAX_LEVELS,
                handle_unknown="infrequent_if_exist",
                sparse_output=False,
            ).fit(levels)
            names = self.one_hot_.get_feature_names_out(np.flatnonzero(X.categorical).astype(str))
            sources += [int(name.partition("_")[0]) for name in names]
        self.order_ = np.argsort(sources, kind="stable")
        return self

    def transform(self, X: Inputs) -> Floats:
        blocks = []
        if self.scaler_:
            blocks.append(self.scaler_.transform(filled(X.cells[:, ~X.categorical], self.medians_)))
        if self.one_hot_:
            blocks.append(self.one_hot_.transform(X.cells[:, X.categorical]))
        return np.hstack(blocks).take(self.order_, axis=1)


def medians_of(numbers: Floats) -> Floats:
    """Of each column's known values; 0 for one that has none."""
    # Halved, since the two middle values may overflow when added.
    known = (column[~np.isnan(column)] / 2 for column in numbers.T)
    return np.array([2 * np.median(values) if len(values) else 0.0 for values in known])


def filled(numbers: Floats, medians: Floats | None = None) -> Floats:
    """Gaps get their column's median: by default that of these very rows."""
    gaps = np.isnan(numbers)
    if medians is None:
        medians, gappy = np.zeros(numbers.shape[1]), gaps.any(axis=0)
        medians[gappy] = medians_of(numbers[:, gappy])
    return np.where(gaps, medians, numbers)


def commonest(codes: Ints, count: int) -> Ints:
    return np.argsort(-np.bincount(codes), kind="stable")[:count]
